"""What a method's fit is expected to cost."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class Law(NamedTuple):
    """Seconds = fixed + unit x (n / 1000)^rows x (m / 100)^columns, for n rows and m features."""

    fixed: float
    unit: float
    rows: float = 1.0
    columns: float = 1.0

    def seconds(self, n_features: int, n_samples: float) -> float:
        return float(self.fixed + self.unit * (n_samples / 1000) ** self.rows * (n_features / 100) ** self.columns)


_UNKNOWN = Law(5e-3, 0.05)


@dataclass(frozen=True)
class Cost:
    """The laws are rough: one AMD EPYC core over the presets' grids, transfer included. They size batches of work."""

    stated: str = "not stated"
    """As in Bolon-Canedo et al. (2018), in n rows and m features."""
    native: Law = _UNKNOWN
    original: Law = _UNKNOWN
    numpy: Law | None = None
    """Of the native fit without kernels; None if it has no vectorised form."""
    native_with: tuple[tuple[Mapping[str, Any], Law], ...] = ()
    """Settings that follow another law."""

    def native_law(self, params: Mapping[str, Any]) -> Law:
        return next((law for setting, law in self.native_with if setting.items() <= params.items()), self.native)

    @property
    def is_quadratic_in_rows(self) -> bool:
        return self.original.rows > 1.5

    @property
    def original_is_slow(self) -> bool:
        """Whether the original needs over ten seconds for 1,000 rows of 100 features."""
        return self.original.unit > 10
