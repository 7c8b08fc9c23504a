"""These kernels serve the preparations other than MDL."""
