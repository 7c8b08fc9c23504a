"""Turns the report into files."""
