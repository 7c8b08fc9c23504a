"""The plain door mends a table before any backend sees it, and says in the result what it did."""

from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fsparity.api import dispatch
from fsparity.api.doors.balanced import OnBalancedSamples
from fsparity.api.doors.evidence import ByEvidence
from fsparity.fitting.implementation import Implementation
from fsparity.mending.handover import Handover, has_rare_class
from fsparity.mending.rules import hand_over, mended_table, with_columns_used
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.references import ColumnList
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import some_of
from fsparity.selections.selection import Selection
from fsparity.source.model import Source
from fsparity.tabular.mend import Mend
from fsparity.tabular.table import Table


class _Setting(NamedTuple):
    """A `_Setting` holds all that a backend is given."""

    table: Table
    backend: Implementation
    params: Params
    columns: Indices | None
    """These are the positions of `table`'s features in the user's table. The field is None if none was left out."""
    defaults: Params
    mended: tuple[Mend, ...]


class PlainDoor:
    def read(self, source: Source, use: Set[int]) -> Table:
        return mended_table(source, use)

    def reread(self, table: Table, use: Set[int]) -> Table:
        """Mend a table that has not been mended, such as one that was made by hand."""
        if table.mended is not None:
            return with_columns_used(table, use)
        if table.origin is None:
            return replace(mended_table(Source.of_table(table), use), dropped_rows=table.dropped_rows)
        source, columns, _ = table.origin
        whole = mended_table(source, {columns[column] for column in use})
        return whole if isinstance(columns, range) else whole.take_columns(columns)

    def training_rows(self, table: Table) -> Table:
        """Return the rows that are dealt into folds, which are those that have a label."""
        return replace(table.labelled())

    def fit(
        self,
        table: Table,
        method: Method,
        backend: dispatch.Backend,
        params: Params,
        *,
        n_jobs: int | None = 1,
        time_limit: float | None = None,
    ) -> Selection:
        table = table.with_unlabelled or table
        given = setting_for(table, method, backend, params)
        selection = dispatch.run(given.table, method, given.backend, given.params, n_jobs=n_jobs, time_limit=time_limit)
        widened = {} if given.columns is None else _among_all_columns(selection, given.columns, table.n_features)
        return selection._replace(params=params | given.defaults, header=table.header, mended=given.mended, **widened)

    def merits(
        self, table: Table, method: Method, backend: dispatch.Backend, params: Params, subsets: Sequence[Indices]
    ) -> Floats:
        """Return the merit of each subset. A column that is left out adds nothing to a subset."""
        given = setting_for(table.with_unlabelled or table, method, backend, params)
        if given.columns is not None:
            subsets = [np.flatnonzero(np.isin(given.columns, subset)) for subset in subsets]
        return dispatch.merits(given.table, method, given.backend, given.params, subsets)


def setting_for(table: Table, method: Method, backend: dispatch.Backend, params: Params) -> _Setting:
    """Apply the rules and defaults that depend on the method to a mended table with all its rows."""
    implementation, columns = dispatch.implementation(method, backend, params), None
    if table.left_out:
        table, params, columns = _without_left_out(table, method, params)
    handover = Handover(table, method, params)
    mended = (*(table.mended or ()), *hand_over(handover))
    defaults = {
        default.parameter: default.value
        for part in (*method.chosen_parts(params), method.evaluator.preparation)
        for default in (part.plain_defaults if part else ())
        if params[default.parameter] == method.defaults[default.parameter]
        and (not default.if_rare_class or has_rare_class(handover.table))
    }
    if handover.samples:
        implementation = OnBalancedSamples(implementation, handover.samples)
    return _Setting(handover.table, ByEvidence(implementation), handover.params | defaults, columns, defaults, mended)


def usable_part(table: Table) -> Table:
    """Return the table without the columns that are left out."""
    if len(table.left_out) == table.n_features:
        raise InputError(
            f"No feature is left, as every column only names the rows: {some_of(table.features)}. "
            "Give other columns, or keep these with --use (in Python, use=)."
        )
    return table.take_columns(table.usable_columns) if table.left_out else table


def _without_left_out(table: Table, method: Method, params: Params) -> tuple[Table, Params, Indices]:
    """Return the usable columns, the parameters with their columns renumbered, and the columns' old positions."""
    listed = {one.name: one.bound(params[one.name], table) for one in method.parameters if isinstance(one, ColumnList)}
    table = with_columns_used(table, {*(listed.get("keep") or ())})
    usable, columns = usable_part(table), table.usable_columns
    renumbered: Params = {
        name: tuple(np.flatnonzero(np.isin(columns, positions)).tolist()) or (() if name == "start" else None)
        for name, positions in listed.items()
        if positions is not None
    }
    if len(columns) < (params.get("n_features_to_select") or 0) <= table.n_features:
        renumbered["n_features_to_select"] = len(columns)
    return replace(usable, mended=table.mended).coming_from(usable.origin), params | renumbered, columns


def _among_all_columns(selection: Selection, columns: Indices, n_features: int) -> dict[str, Any]:
    """Return the fields that name columns, numbered as in the user's table. A column left out has no score."""

    def renumbered(members: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(columns[list(members)].tolist())

    listing = {name: getattr(selection, name) for name in ("subset", "ranking", "order", "filler")}
    fields: dict[str, Any] = {name: columns[listed] for name, listed in listing.items() if listed is not None}
    if selection.scores is not None:
        fields["scores"] = np.full(n_features, np.nan)
        fields["scores"][columns] = selection.scores
    if selection.path is not None:
        steps = (
            step._replace(added=renumbered(step.added), removed=renumbered(step.removed)) for step in selection.path
        )
        fields["path"] = tuple(steps)
    return fields
