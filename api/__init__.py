"""The choice of an implementation, `select`, and the selectors."""
