"""This module writes a study's runs.csv, its summary.csv and the names of its features."""

from collections.abc import Callable, Sequence
from pathlib import Path

from fsparity.measures.scalars import SCALARS_2012, SCALARS_2018
from fsparity.reporting.spreadsheets import Row, csv_text, write_csv
from fsparity.study.analysis.series import VOLUMES, SeriesResult
from fsparity.study.records import FitRecord, SeriesRecord

_SCALARS = tuple(dict.fromkeys((*SCALARS_2018, *SCALARS_2012)))
_LEADING = ("method", "backend", "dataset")
_TRAILING = ("setting", "experiment", "version", "evidence")
_RUN = ("n_features", "n_samples", "repetition", "status", "seconds", "selection")
_RUN_DETAILS = ("svm_error", "machine", "reason")
_SUMMARY_DETAILS = (
    "fits_planned",
    "fits_finished",
    *(f"{volume}_{end}" for volume in VOLUMES.values() for end in ("low", "high")),
    "empty_share",
    "nogueira",
    "nogueira_low",
    "nogueira_high",
    "kuncheva",
    "n_exponent",
    "m_exponent",
)


def write_runs(
    path: Path, all_series: Sequence[SeriesRecord], read_fits: Callable[[SeriesRecord], Sequence[FitRecord]]
) -> None:
    rows = (_run_row(series, fit) for series in all_series for fit in read_fits(series))
    write_csv(path, [*_LEADING, *_RUN, *_TRAILING, *_RUN_DETAILS], rows)


def write_summary(path: Path, results: Sequence[SeriesResult]) -> None:
    write_csv(path, [*_LEADING, *_SCALARS, *_TRAILING, *_SUMMARY_DETAILS], map(_summary_row, results))


def feature_names_csv(all_series: Sequence[SeriesRecord]) -> str:
    """List the name behind each number in selections on real data, whose columns a study puts in a seeded order."""
    names = {(s.experiment, s.dataset.id, s.setting.id): s.feature_names for s in all_series if s.feature_names}
    rows = ([*key, number, name] for key, features in names.items() for number, name in enumerate(features))
    return csv_text(["experiment", "dataset", "setting", "feature", "name"], rows)


def _run_row(series: SeriesRecord, fit: FitRecord) -> Row:
    selection = None if fit.selection is None else " ".join(map(str, fit.selection.tolist()))
    run = [fit.n_features, fit.n_samples, fit.repetition, fit.status, fit.seconds, selection]
    return [*_around(series, run), fit.svm_error, fit.machine, fit.reason]


def _summary_row(result: SeriesResult) -> Row:
    return [
        *_around(result.series, [result.scalars[name] for name in _SCALARS]),
        result.n_planned,
        result.n_finished,
        *(end for interval in result.intervals.values() for end in (interval.low, interval.high)),
        result.empty_share,
        *result.nogueira,
        result.kuncheva,
        *result.exponents,
    ]


def _around(series: SeriesRecord, middle: Row) -> Row:
    leading = series.setting.method, series.backend, series.dataset.id
    return [*leading, *middle, series.setting.id, series.experiment, series.version, series.evidence]
