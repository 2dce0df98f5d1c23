"""Checkpoint to model bundle, with a parity check. Needs the `train` extra."""
