"""This package holds the readers and writers of each file format."""
