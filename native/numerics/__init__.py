"""This package holds arithmetic that must match Java's in every bit."""
