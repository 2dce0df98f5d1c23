"""What an annotation says and who may read it. Everything here is a pure function."""
