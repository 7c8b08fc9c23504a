"""Searches through the subsets of the features."""
