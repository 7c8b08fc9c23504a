"""Stored times are never pooled across versions, so raise this version with any change that affects them."""

__version__ = "0.2.0"
