"""The same weights through other runtimes and through ours, side by side."""
