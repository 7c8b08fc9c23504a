"""Kernels that find the same cuts and codes. Start at `encoding`."""
