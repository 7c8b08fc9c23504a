"""Kernels that count the same from dense codes."""
