"""A metric reduces a cross-validation's predictions to one number."""
