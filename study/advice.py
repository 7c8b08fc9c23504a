"""This module offers `compare` under its second documented name, `fsparity.study.compare`."""

from fsparity.evaluation.compare import compare

__all__ = ["compare"]
