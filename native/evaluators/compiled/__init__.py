"""Kernels for the evaluators that fit one file."""
