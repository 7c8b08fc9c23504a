"""This package holds all that is needed to open what an earlier release stored."""
