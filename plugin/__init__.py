"""Chairside's library: records, text preparation, inference and the OpenReview adapter.

Only `plugin.api` is public, beside the command, the HTTP API and the file formats.
"""
