"""Runs a study: the gate, then the timed grid, then the report."""
