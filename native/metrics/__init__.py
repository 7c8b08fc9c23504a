"""Reductions of a cross-validation's predictions to one number."""
