"""Hypothesis strategies for inputs on which implementations tend to part ways."""
