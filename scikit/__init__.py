"""This package adapts scikit-learn's splitters, scorers and fitted models."""
