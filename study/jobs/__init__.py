"""A study sends these jobs to its worker processes."""
