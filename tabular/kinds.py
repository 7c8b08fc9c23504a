"""This module names the kinds of column and of target. Declarations use them too, so it loads no NumPy."""

from typing import Literal, get_args

TargetType = Literal["classes", "numeric"]
FeatureKind = Literal["numeric", "nominal", "date"]

FEATURE_KINDS: tuple[FeatureKind, ...] = get_args(FeatureKind)
