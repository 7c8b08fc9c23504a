"""Parity for anyone's implementation."""
