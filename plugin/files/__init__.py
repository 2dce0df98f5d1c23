"""Reviews and papers from files, as people save them."""
