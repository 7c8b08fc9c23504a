"""Kernels that find the same neighbours and weights. Start at `neighbours`."""
