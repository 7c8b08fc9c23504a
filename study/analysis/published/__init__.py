"""This package holds the papers' tables, and sets our results beside them."""
