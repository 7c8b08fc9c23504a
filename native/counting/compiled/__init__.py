"""These kernels compute the same counts as the NumPy code, but from dense codes."""
