"""This module makes a `Blocked` matrix of a Dask array or frame, which never comes together in one process.

With a Dask client, the blocks stay on its workers. Without one, they are computed here and kept in a temporary file.
"""

from collections.abc import Sequence, Set
from functools import partial
from typing import Any

import numpy as np

from fsparity.blocks.base import Job, Site
from fsparity.blocks.cluster import Cluster
from fsparity.blocks.kept import KeptColumns
from fsparity.blocks.machine import ThisMachine
from fsparity.blocks.matrix import READING, Blocked
from fsparity.blocks.spill import DenseSpill
from fsparity.plumbing.progress import counting
from fsparity.source.encoding import encode_column
from fsparity.source.model import Kind, Levels


def blocked_features(
    X: Any, names: Sequence[str] | None, listed: Set[int] | None, n_rows: int
) -> tuple[Any, dict[int, Kind], dict[int, Levels]]:
    """Return the values, and the kind and the words of each column that is not plain numbers."""
    site, n_columns = _current_site(), X.shape[1]
    dtypes = [X.dtype] * n_columns if names is None else list(X.dtypes)
    is_plain = np.array([isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in dtypes], bool)
    is_plain[list(listed or ())] = False
    plain, typed = np.flatnonzero(is_plain).tolist(), np.flatnonzero(~is_plain).tolist()
    jobs, widths = _numbers(_columns(X, plain), n_rows, site) if plain else ([], [])
    described = [(names[at] if names else f"x{at}", None if listed is None else at in listed) for at in typed]
    loading = [job._replace(detail=own) for job, own in zip(_one_by_one(X, typed, site), described, strict=True)]
    kept = site.keep(_encoded, loading, "Reading text", 8 * n_rows * len(typed)) if typed else []
    store = KeptColumns.side_by_side([*jobs, *(job for job, _ in kept)], [*widths, *[1] * len(typed)], n_rows)
    types = {at: own for at, (_, own) in zip(typed, kept, strict=True)}
    return (
        Blocked(store, site, np.argsort([*plain, *typed])),
        {at: kind for at, (kind, _) in types.items() if kind != "numbers"},
        {at: words for at, (_, words) in types.items() if words},
    )


def _current_site() -> Site:
    try:
        from distributed import get_client

        return Cluster(get_client())
    except (ImportError, ValueError):
        return ThisMachine()


def _columns(X: Any, columns: list[int]) -> Any:
    return X if len(columns) == X.shape[1] else X.iloc[:, columns] if hasattr(X, "iloc") else X[:, columns]


def _numbers(X: Any, n_rows: int, site: Site) -> tuple[list[Job], list[int]]:
    """Return the jobs that load the numbers as blocks of columns, and the blocks' widths."""
    n_columns, is_frame = X.shape[1], hasattr(X, "iloc")
    width = min(n_columns, max(1, site.plan(n_rows, READING)[0] // n_rows))
    spans = [(start, min(start + width, n_columns)) for start in range(0, n_columns, width)]
    widths = [stop - start for start, stop in spans]
    if isinstance(site, Cluster):
        array = (X.astype(np.float64).to_dask_array(lengths=True) if is_frame else X).rechunk({0: -1, 1: width})
        jobs = [Job(_as_numbers, (block,)) for block in array.to_delayed().ravel()]
        return [job for job, _ in site.keep(lambda block, _: (block, None), jobs, "Reading columns", 0)], widths
    spill, parts = DenseSpill(site, n_columns, n_rows * n_columns), (X if is_frame else X.rechunk({1: -1})).partitions
    for number in counting("Reading rows", range(X.npartitions if is_frame else X.numblocks[0]), X.npartitions):
        spill.append(_as_numbers(parts[number].compute()))
    if isinstance(values := spill.finished(), Blocked):
        return [spill.job(np.arange(*span), n_rows) for span in spans], widths
    return [Job(lambda: values)], [n_columns]


def _as_numbers(block: Any) -> Any:
    return np.asfortranarray(
        block.toarray() if hasattr(block, "toarray") else np.ma.filled(block.astype(float), np.nan)
    )


def _one_by_one(X: Any, columns: list[int], site: Site) -> list[Job]:
    """Return a job for each column, which loads it as a pandas series or an array."""
    from dask import delayed

    if not isinstance(site, Cluster) or not columns:
        return [Job(partial(_computed, X, column)) for column in columns]
    chosen = _columns(X, columns)
    parts = chosen.to_delayed() if hasattr(X, "iloc") else chosen.rechunk({1: -1}).to_delayed().ravel()
    return [Job(_joined, tuple(delayed(_column_of)(part, at) for part in parts)) for at in range(len(columns))]


def _computed(X: Any, column: int) -> Any:
    return _column_of(_columns(X, [column]).compute(), 0)


def _column_of(part: Any, column: int) -> Any:
    return part.iloc[:, column] if hasattr(part, "iloc") else part[:, column]


def _joined(*parts: Any) -> Any:
    if not hasattr(parts[0], "iloc"):
        return np.concatenate(parts)
    from dask.dataframe.dispatch import concat  # it unites the parts' categories

    return concat(list(parts))


def _encoded(cells: Any, described: tuple[str, bool | None]) -> tuple[Any, tuple[Kind, Levels]]:
    column = encode_column(cells, *described)
    return np.asarray(column.values, np.float64)[:, None], (column.kind, column.words)
