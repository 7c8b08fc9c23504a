"""The scalability study. Each name is imported on first use, so that a worker loads only what it needs."""

from fsparity.plumbing.lazy import exports

__getattr__, __dir__, __all__ = exports(__name__, __file__)
