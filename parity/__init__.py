"""This package compares the native methods with the original tools."""

from fsparity.plumbing.lazy import exports

__getattr__, __dir__, __all__ = exports(__name__, __file__)
