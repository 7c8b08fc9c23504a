"""Counts and groups of rows, over columns that are small integers."""
