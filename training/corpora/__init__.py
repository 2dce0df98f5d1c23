"""Readers for the public corpora, from a folder that the user names."""
