"""The sentence tagger."""
