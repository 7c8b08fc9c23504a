"""This module describes what a method's fit is expected to cost."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class Law(NamedTuple):
    """A fit of n rows and m features takes fixed + unit x (n / 1000)^rows x (m / 100)^columns seconds."""

    fixed: float
    unit: float
    rows: float = 1.0
    columns: float = 1.0

    def seconds(self, n_features: int, n_samples: float) -> float:
        return float(self.fixed + self.unit * (n_samples / 1000) ** self.rows * (n_features / 100) ** self.columns)


_UNKNOWN = Law(5e-3, 0.05)


@dataclass(frozen=True)
class Cost:
    """A `Cost` holds the laws by which batches of work are sized.

    The laws are rough. They were measured on one AMD EPYC core over the presets' grids, with transfer included.
    """

    stated: str = "not stated"
    """This is the complexity that Bolon-Canedo et al. (2018) state, for n rows and m features."""
    native: Law = _UNKNOWN
    original: Law = _UNKNOWN
    numpy: Law = _UNKNOWN
    """The native fit follows this law without kernels."""
    compiling: float | None = 8.0
    """Its kernels take about this many seconds to compile. The field is None if they would not speed it up."""
    native_with: tuple[tuple[Mapping[str, Any], Law], ...] = ()
    """Each pair is a setting and the law that replaces `native` for it."""

    def native_law(self, params: Mapping[str, Any]) -> Law:
        return next((law for setting, law in self.native_with if setting.items() <= params.items()), self.native)

    @property
    def original_is_slow(self) -> bool:
        """Return whether the original needs over ten seconds for 1,000 rows of 100 features."""
        return self.original.unit > 10
