"""Which method suits a user's table, found out within a time budget."""

from fsparity.study.advice.comparison import Advice, Assessment, compare

__all__ = ["Advice", "Assessment", "compare"]
