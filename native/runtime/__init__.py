"""This package compiles and runs the kernels."""
