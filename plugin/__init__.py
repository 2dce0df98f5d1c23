"""Chairside's library: records, text preparation, inference and the OpenReview adapter.

The modules are internal. The command, the HTTP API and the file formats are the public surface.
"""
