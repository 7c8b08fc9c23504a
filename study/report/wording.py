"""This module words numbers, settings and backends in the same way throughout the report."""

import math
from collections.abc import Sequence

import numpy as np

from fsparity.catalogue import known_method
from fsparity.reporting.document import NO_VALUE, Cell, Tone
from fsparity.study.measures import Estimate
from fsparity.study.records import SeriesRecord, SettingRecord

NO_PARITY_CLAIM = "no parity claim"
BY = "\N{MULTIPLICATION SIGN}"

_AMOUNTS = ("Er5", "Di5", "Fs95", "Ji95")
_TIMES = ("MaxTt", "VuTt", "Time")


def significant(value: float) -> str:
    """Write the value to three significant digits, without an exponent. A large one keeps all its whole digits."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def duration(seconds: float) -> str:
    unit, size = next(((u, s) for u, s in (("s", 1.0), ("ms", 1e-3)) if seconds >= s * 0.9995), ("µs", 1e-6))
    return f"{significant(seconds / size)} {unit}"


def number(value: float, style: str = ".3f", tone: Tone = "") -> Cell:
    return Cell(NO_VALUE, math.nan, "quiet") if math.isnan(value) else Cell(format(value, style), value, tone)


def count(value: int, tone: Tone = "") -> Cell:
    return number(value, ",", tone)


def rounded(value: float, tone: Tone = "") -> Cell:
    return number(value) if math.isnan(value) else Cell(significant(value), value, tone)


def scalar_cell(name: str, value: float, tone: Tone = "") -> Cell:
    if name in _TIMES:
        return rounded(value, tone)
    return number(value, ",.0f" if name in _AMOUNTS else ".2f" if name.startswith("Vu") else ".4f", tone)


def estimate_cells(name: str, estimate: Estimate) -> list[Cell]:
    """Return cells for the value and for half the width of its interval."""
    return [scalar_cell(name, estimate.value), scalar_cell(name, estimate.value - estimate.low, "quiet")]


def plural(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" + ("" if amount == 1 else "es" if noun.endswith("ch") else "s")


def span(sizes: Sequence[int]) -> str:
    return f"{min(sizes):,}" if min(sizes) == max(sizes) else f"{min(sizes):,} to {max(sizes):,}"


def has_parity_claim(setting: SettingRecord) -> bool:
    return (method := known_method(setting.method)) is not None and method.has_counterpart(setting.params)


def backend_label(series: SeriesRecord) -> str:
    """Name the backend that ran. A tool always comes with its evidence level, so that no time stands without it."""
    if series.backend != "native":
        return f"{series.backend}, {series.evidence}"
    return "native" if has_parity_claim(series.setting) else f"native, {NO_PARITY_CLAIM}"


def contender_label(series: SeriesRecord) -> str:
    """Name the setting, and add its backend unless that is the plain native one."""
    backend = backend_label(series).removeprefix("native").removeprefix(", ")
    return f"{series.setting.id} ({backend})" if backend else series.setting.id


def parameters_text(params: dict[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in params.items()) or "defaults"


def stated_cost(setting: SettingRecord) -> str:
    return method.cost.stated if (method := known_method(setting.method)) else "not stated"
