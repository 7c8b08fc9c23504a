"""This package checks anyone's implementation for parity with the original."""
