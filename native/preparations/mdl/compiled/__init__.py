"""These kernels find the same cuts and codes as the NumPy code. Start reading at `encoding`."""
