"""Columns as compact codes, and counts over them."""
