"""Adapters to scikit-learn's splitters, scorers and fitted models."""
