"""The lists and figures that chairs work from, for the pages and the terminal alike."""
