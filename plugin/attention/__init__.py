"""Which reviews and submissions a chair should look at. Everything here is a pure function."""
