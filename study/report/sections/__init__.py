"""This package decides what each part of the report says."""
