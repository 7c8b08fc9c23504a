"""This package holds `select` and the selectors, and chooses the implementation that runs them."""
