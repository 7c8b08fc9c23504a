"""Wrappers: searches guided by the cross-validated accuracy of a learner."""
