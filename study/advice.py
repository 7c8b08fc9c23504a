"""This module offers `compare` under its second documented name, `fsparity.study.compare`."""

from fsparity.advice.comparison import compare

__all__ = ["compare"]
