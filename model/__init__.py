"""This package defines the kinds of part that a method is made of. All are plain data, and load no NumPy."""
