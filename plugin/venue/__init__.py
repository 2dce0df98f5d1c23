"""A venue as plain records: its names, forms, papers and reviews."""
