"""Decides what each part of the report says."""
