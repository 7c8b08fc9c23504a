"""The papers' tables, and our results beside them."""
