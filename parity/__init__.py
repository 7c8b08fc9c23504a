"""Comparison of the native methods with the original tools."""
