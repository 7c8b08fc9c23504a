"""The table of numbers that a method sees, and what can be told of its target and its columns."""
