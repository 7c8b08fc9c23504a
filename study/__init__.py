"""This package runs the scalability study. Names are imported on first use, so a worker loads only what it needs."""

from fsparity.plumbing.lazy import exports

__getattr__, __dir__, __all__ = exports(__name__, __file__)
