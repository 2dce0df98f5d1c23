"""Measurements of speed. docs/performance.md has their results."""
