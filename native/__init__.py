"""The methods in Python and NumPy, with hot loops that Numba compiles."""
