"""Kernels for the other preparations."""
