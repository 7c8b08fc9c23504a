"""This package runs a study: first the gate, then the timed grid, then the report."""
