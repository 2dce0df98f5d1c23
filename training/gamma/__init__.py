"""Γ-Trans, the aspect scorer."""
