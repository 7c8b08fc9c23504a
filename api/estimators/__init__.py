"""This package offers the methods as scikit-learn selectors."""
