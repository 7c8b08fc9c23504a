"""This package implements supervised discretisation by minimum description length (MDL)."""
