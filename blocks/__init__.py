"""This package holds a matrix that is too large for memory, and works on it a block of columns at a time."""
