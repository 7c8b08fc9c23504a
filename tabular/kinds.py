"""The kinds of column and of target. Declarations name them too, so this module loads no NumPy."""

from typing import Literal, get_args

TargetType = Literal["classes", "numeric"]
FeatureKind = Literal["numeric", "nominal", "date"]

FEATURE_KINDS: tuple[FeatureKind, ...] = get_args(FeatureKind)
