"""Text preparation, shared by training and serving."""
