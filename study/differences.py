"""This module finds what changed between two studies: selections, failures, and times beyond the noise."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from fsparity.plumbing.errors import InputError
from fsparity.study.records import FitRecord, SeriesRecord, StudyRecord
from fsparity.study.store import open_results
from fsparity.study.store.reader import SeriesName, series_name

Kind = Literal["selection", "failed", "slower", "faster", "fixed", "unmatched"]
Pair = tuple[FitRecord, FitRecord]

_REGRESSIONS = ("selection", "failed", "slower")
_FEWEST_TIMES = 3
# Differences that a busy machine makes by itself. One cell's fits run back to back, so one hiccup can reach them all.
_SERIES_NOISE_SECONDS = 0.0002
_CELL_NOISE_SECONDS = 0.01


@dataclass(frozen=True)
class Change:
    experiment: str
    setting: str
    dataset: str
    backend: str
    kind: Kind
    cell: tuple[int, int] | None
    """A cell is its numbers of features and rows. None stands for the whole series."""
    detail: str


@dataclass(frozen=True)
class Differences:
    compared: int
    """Both studies hold this many fits."""
    changes: tuple[Change, ...]
    notes: tuple[str, ...]

    @property
    def regressed(self) -> bool:
        """Return whether a selection changed, a fit newly failed, or anything became slower."""
        return any(change.kind in _REGRESSIONS for change in self.changes)


def diff(before: str | Path, after: str | Path, *, factor: float | None = 1.5) -> Differences:
    """Compare two runs of a study fit by fit.

    Parameters
    ----------
    before, after : str or path
        The folders of the two runs.
    factor : float or None
        A time has changed if three quarters of the fits of a series, or of a cell, moved by more than this. None leaves
        times out.

    Returns
    -------
    Differences
        With the number of fits `compared`, the `changes`, `notes`, and whether anything `regressed`.
    """
    if factor is not None and not factor > 1:
        raise InputError(f"--factor {factor} is not valid. Give a number above 1, such as 1.5.")
    changes: list[Change] = []
    compared = 0
    with open_results(before) as old, open_results(after) as new:
        _check_comparable(old.study, new.study)
        old_series, new_series = _by_name(old.study), _by_name(new.study)
        for name in old_series | new_series:
            sides = [
                results.fits(s[name]) if name in s else [] for results, s in ((old, old_series), (new, new_series))
            ]
            first, second = ({(f.n_features, f.n_samples, f.repetition): f for f in fits} for fits in sides)
            pairs = [(fit, second[draw]) for draw, fit in first.items() if draw in second]
            compared += len(pairs)
            changes += _changes(name, pairs, factor)
            for folder, fits in ((before, first), (after, second)):
                if alone := len(fits) - len(pairs):
                    changes.append(Change(*name, "unmatched", None, f"{alone:,} fits only in {folder}"))
        notes = tuple(_notes(old.study, new.study, factor))
    if not compared:
        raise InputError(f"{before} and {after} have no fit in common. Compare two runs of one study.")
    return Differences(compared, tuple(changes), notes)


def _by_name(study: StudyRecord) -> dict[SeriesName, SeriesRecord]:
    return {series_name(series): series for series in study.series}


def _check_comparable(old: StudyRecord, new: StudyRecord) -> None:
    for key in ("seed", "protocol"):
        if getattr(old, key) != getattr(new, key):
            raise InputError(
                f"The studies differ in {key} ({getattr(old, key)} and {getattr(new, key)}), so their fits saw "
                f"different tables. Run both with the same {key}."
            )
    if old.edition != new.edition:
        raise InputError(
            f"The studies follow editions {old.edition} and {new.edition} of the {old.protocol} protocol, so their "
            "fits saw different tables. Run the older one again, in a new folder."
        )


def _notes(old: StudyRecord, new: StudyRecord, factor: float | None) -> Iterator[str]:
    processors = [{machine.processor for machine in study.machines.values()} for study in (old, new)]
    if factor and processors[0] != processors[1]:
        yield "The studies ran on different processors, which moves times by itself."
    settings = {series.setting.id: series.setting for series in old.series}
    for name, setting in {series.setting.id: series.setting for series in new.series}.items():
        if settings.get(name, setting) != setting:
            yield f"{name} had the parameters {settings[name].params} and now has {setting.params}."


def _changes(name: SeriesName, pairs: Sequence[Pair], factor: float | None) -> Iterator[Change]:
    cells: dict[tuple[int, int], list[Pair]] = defaultdict(list)
    for pair in pairs:
        cells[pair[0].n_features, pair[0].n_samples].append(pair)
    overall = _time_change(pairs, factor, _SERIES_NOISE_SECONDS)
    if overall:
        yield Change(*name, overall[0], None, overall[1])
    for cell, own in cells.items():
        for kind, detail in _outcome_changes(own):
            yield Change(*name, kind, cell, detail)
        moved = _time_change(own, factor, _CELL_NOISE_SECONDS)
        if moved and not (overall and overall[0] == moved[0]):
            yield Change(*name, moved[0], cell, moved[1])


def _outcome_changes(pairs: Sequence[Pair]) -> Iterator[tuple[Kind, str]]:
    found: dict[Kind, list[str]] = defaultdict(list)
    for old, new in pairs:
        if (old.status == "ok") != (new.status == "ok"):
            kind: Kind = "fixed" if new.status == "ok" else "failed"
            found[kind].append(f"repetition {old.repetition} was {old.status}, now {new.status}")
        elif (
            old.selection is not None and new.selection is not None and not np.array_equal(old.selection, new.selection)
        ):
            found["selection"].append(
                f"repetition {old.repetition} {_parting(old.selection.tolist(), new.selection.tolist())}"
            )
    for kind, details in found.items():
        yield kind, f"{len(details)} of {len(pairs)} fits; {details[0]}"


def _parting(old: list[int], new: list[int], shown: int = 8) -> str:
    """Describe both selections. Long ones are shown from the place where they first differ."""
    first = next((place for place, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    start = first if first >= shown else 0
    was, now = (
        "["
        + "... " * (start > 0)
        + " ".join(map(str, one[start : start + shown]))
        + " ..." * (len(one) > start + shown)
        + "]"
        for one in (old, new)
    )
    return f"was {was}, now {now}"


def _time_change(pairs: Sequence[Pair], factor: float | None, noise: float) -> tuple[Kind, str] | None:
    times = np.array([(old.seconds, new.seconds) for old, new in pairs if old.seconds and new.seconds])
    if factor is None or len(times) < _FEWEST_TIMES:
        return None
    old, new = times.T
    directions: tuple[tuple[Kind, int], ...] = (("slower", 1), ("faster", -1))
    for kind, sign in directions:
        ratios = (new / old) ** sign
        if np.quantile(ratios, 0.25) > factor and np.median(sign * (new - old)) > noise:
            return kind, f"{np.median(ratios):.1f} times; median {np.median(old):.3g} s, now {np.median(new):.3g} s"
    return None
