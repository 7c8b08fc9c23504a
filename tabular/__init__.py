"""This package holds the table of numbers that a method sees, and works out the kinds of its target and columns."""
