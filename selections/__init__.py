"""This package holds the result of a fit, and lists, draws and saves it."""
