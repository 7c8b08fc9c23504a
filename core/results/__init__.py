"""A selection by name: listed, drawn, saved, and applied to another table."""
