"""This package holds the user's table as it was given, before any decision about it."""
