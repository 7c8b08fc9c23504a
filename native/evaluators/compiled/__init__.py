"""These kernels serve the evaluators that fit in one file."""
