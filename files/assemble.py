"""This module splits a file's columns into the features and the target of a source."""

from dataclasses import replace

import numpy as np

from fsparity.blocks.matrix import with_columns
from fsparity.files.contents import Contents
from fsparity.files.request import Request
from fsparity.source.encoding import encode_column, encode_sparse_columns
from fsparity.source.model import Column, Kind, Source
from fsparity.tabular.table import Table


def assemble(contents: Contents, request: Request) -> Source:
    """Build a source from a file. A file without a target, given to `apply`, gets one that is missing in every row."""
    contents = _with_declared_nominal(contents)
    names, roles = contents.names, contents.roles
    whole = Table(contents.values, np.empty(0), (), names=tuple(names), target_position=roles.target)
    aside = roles.dropped | {roles.target, roles.groups}
    kept = [column for column in range(len(names)) if column not in aside]
    features = whole.take_columns(kept)

    def kind_of(column: int) -> Kind:
        if not contents.levels.get(column):
            return "times" if column in contents.dates else "numbers"
        return "categorical" if column in roles.nominal else "text" if column in contents.text else "levels"

    def whole_column(column: int) -> Column:
        values = whole.column_block(column, column + 1)[:, 0].copy()
        return Column(names[column], values, kind_of(column), contents.levels.get(column, ()))

    typed = {new: old for new, old in enumerate(kept) if contents.levels.get(old) or old in contents.dates}
    return Source(
        features.values,
        Column("class", np.full(whole.n_samples, np.nan)) if roles.target is None else whole_column(roles.target),
        features.names,
        kinds={new: kind_of(old) for new, old in typed.items()},
        words={new: words for new, old in typed.items() if (words := contents.levels.get(old))},
        groups=None if roles.groups is None else whole_column(roles.groups),
        weights=contents.weights,
        target_type=request.target_type,
        target_position=features.target_position,
        target_is_named=roles.target_is_named,
        arff=contents.arff,
        sorts_words=contents.sorts_words,
        decimal=contents.decimal,
        day_first=request.day_first
        if request.saved is None or request.day_first is not None
        else request.saved.day_first,
        missing_words=request.missing,
        not_missing=request.real_words,
        ends_mid_line=contents.ends_mid_line and roles.target == len(names) - 1,
        ambiguity=contents.ambiguity,
        objection=contents.objection,
        is_file=True,
        is_matrix=contents.is_matrix,
        cells=contents.cells,
        positions=[*kept, roles.target],
    )


def _with_declared_nominal(contents: Contents) -> Contents:
    """Make levels of the numbers in the columns that the caller declared nominal."""
    columns, names = contents.roles.nominal - contents.levels.keys(), contents.names
    if not columns:
        return contents
    whole = Table(contents.values, np.empty(0), (), arff=contents.arff)
    if whole.blocked is not None:
        values, levels = contents.values, dict(contents.levels)
        for column in columns:
            _, codes, _, levels[column] = encode_column(
                whole.column_block(column, column + 1)[:, 0], names[column], True
            )
            values = with_columns(values, {column: codes})
        return replace(contents, values=values, levels=levels)
    if whole.is_sparse and (encoded := encode_sparse_columns(whole.values, {at: names[at] for at in columns})):
        return replace(contents, values=encoded[0], levels=contents.levels | encoded[1])
    values, levels = whole.dense().values, dict(contents.levels)
    for column in columns:
        _, values[:, column], _, levels[column] = encode_column(values[:, column], names[column], nominal=True)
    return replace(contents, values=values, levels=levels)
