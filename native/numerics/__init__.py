"""Arithmetic whose every bit has to equal that of Java."""
