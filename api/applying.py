"""`apply` reduces another table to the features of a selection."""

import os
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from fsparity.blocks.sites import site_for
from fsparity.files.read import as_words, opened_source
from fsparity.files.reduce import check_positions, reduced, write_reduced
from fsparity.files.request import Request
from fsparity.files.write import check_destination
from fsparity.migrations.matlab_names import features_as_called
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.suggest import choose_from
from fsparity.selections.saved import Saved, as_json, from_json, read_saved
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_SETTLED_BY_THE_SELECTION = ("categorical", "drop", "groups", "saved", "site", "target_type", "use")


def apply(selection: Any, data: Any, output: str | os.PathLike[str] | None = None, **reading: Any) -> Any:
    """Reduce a test table, or new unlabelled data, to the features of a selection.

    Columns match by name, in any order, and come out in the selection's order. No row is dropped, and the
    cells are the table's own.

    Parameters
    ----------
    selection : Selection, Evaluation, fitted selector, path or dict
        A path or a dict holds what `save` wrote, or what `select`, `evaluate` or `compare` printed with `--json`.
    data : path, pandas or Polars frame, pyarrow.Table, Table, or array
        A file may lack the target. An array has no names, so it needs all of the training table's features, in order.
    output : path, optional
        Where to write a reduced file. An ARFF file gets the header of the reduced training file, so that Weka takes
        the two together. There, a value that the training table lacked becomes missing, with a warning.
    **reading
        For a file, the arguments of `read_table` that say how it is laid out, and `memory_limit` and `temp_dir`.

    Returns
    -------
    Table for a file, and otherwise the kind of `data`

    Raises
    ------
    InputError
        If a selected column is lacking, or has changed its type.

    Examples
    --------
    >>> import fsparity, pandas
    >>> train = pandas.DataFrame({"noise": ["a", "b", "a", "b"], "signal": ["u", "u", "v", "v"]})
    >>> selection = fsparity.select(train, [0, 0, 1, 1], "cfs")
    >>> fsparity.apply(selection, pandas.DataFrame({"signal": ["v"], "other": [7]})).columns.tolist()
    ['signal']
    """
    saved = _saved(selection)
    if isinstance(data, str | os.PathLike):
        return _apply_to_file(saved, Path(data), None if output is None else Path(output).expanduser(), reading)
    if output is not None or reading:
        raise InputError("output and the reader's arguments are for a file. Give its path, or leave them out.")
    if isinstance(data, Table):
        whole = data.with_unlabelled or data
        return whole.take_columns(saved.positions_in(features_as_called(whole, saved.features)))
    if hasattr(data, "column_names"):
        return data.select(saved.positions_in(data.column_names))
    if hasattr(data, "columns"):
        positions = saved.positions_in([*map(str, data.columns)])
        return data.iloc[:, positions] if hasattr(data, "iloc") else data[:, positions]
    if getattr(data, "shape", ())[1:] != (len(saved.features),):
        raise InputError(f"Give a file, a frame, or an array with all {len(saved.features):,} features in their order.")
    return (data.tocsr() if hasattr(data, "tocsr") else data)[:, saved.positions_in(saved.features)]


def _saved(selection: Any) -> Saved:
    selection = getattr(selection, "selection_", getattr(selection, "selection", selection))
    if isinstance(selection, Selection | Mapping):
        return from_json(as_json(selection) if isinstance(selection, Selection) else selection)
    if not isinstance(selection, str | os.PathLike):
        raise InputError(f"{quoted(selection)} is no selection. Give a result, a fitted selector or a path.")
    return read_saved(selection)


def _apply_to_file(saved: Saved, path: Path, output: Path | None, reading: dict[str, Any]) -> Table:
    site = site_for(reading.pop("memory_limit", None), None, reading.pop("temp_dir", None))
    known = [field.name for field in fields(Request) if field.name not in _SETTLED_BY_THE_SELECTION]
    for name in reading.keys() - known:
        raise InputError(f"apply has no argument {name!r}. {choose_from(name, known)}")
    if output is not None:
        check_destination(output, path)
    words: dict[str, Any] = {name: as_words(reading.get(name, ())) for name in ("missing", "not_missing")}
    request = Request(**reading | words, saved=saved, site=site)
    with opened_source(path, request) as (contents, source):
        check_positions(contents, saved)
        table = reduced(source, saved)
    if output is not None:
        write_reduced(table, saved, output)
    assert table.origin is not None
    return table if table.origin.is_data.all() else table.take_rows(table.origin.is_data)
