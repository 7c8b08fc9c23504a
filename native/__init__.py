"""This package implements the methods in Python and NumPy, with hot loops that Numba compiles."""
