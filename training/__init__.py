"""Corpora, training and evaluation. Needs the `train` extra."""
