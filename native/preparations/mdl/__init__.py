"""Supervised discretisation by minimum description length."""
