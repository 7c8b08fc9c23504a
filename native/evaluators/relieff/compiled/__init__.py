"""These kernels find the same neighbours and weights as the NumPy code. Start reading at `neighbours`."""
