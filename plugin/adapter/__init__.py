"""The only package that knows openreview-py. It speaks in the records of `plugin.venue`."""
