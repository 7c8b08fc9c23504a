"""Checks what `evaluate` or `compare` was asked, and makes the table that it is about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fsparity.api import dispatch
from fsparity.api.doors import LITERAL, PLAIN, table_through
from fsparity.evaluation.entrants import Entrant, MethodEntrant, entrants_of
from fsparity.evaluation.subjects import grouped_by_subject
from fsparity.model.parameters import Parameter, Params
from fsparity.model.references import Splits
from fsparity.plumbing.arrays import Array, Indices
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.source.encoding import encode_column
from fsparity.source.memory import Columns, as_one_column, listed_columns
from fsparity.tabular.table import Table
from fsparity.tabular.weights import refuse_weights

_SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 300)
_FEW_FEATURES = 15
_SEED = Parameter("seed", int, 0, "The seed", minimum=0)
_CV = Splits("cv", int, None, "The folds")
_REPEATS = Parameter("repeats", int, 1, "Repeats", minimum=1, maximum=1000)
_SIZE = Parameter("sizes", int, None, "A number of features", minimum=1)


class Rows(NamedTuple):
    """These are the user's rows, labelled or not, with the time of each if the folds follow time."""

    table: Table
    times: Array | None

    def take(self, rows: Indices) -> "Rows":
        return Rows(self.table.take_rows(rows), None if self.times is None else self.times[rows])


@dataclass
class Request:
    """These are the arguments of `evaluate`, which describes them."""

    params: Params
    model: Any = None
    scoring: Any = None
    cv: Any = None
    repeats: int = 1
    groups: Any = None
    time_order: Any = None
    test: Any = None
    sizes: Iterable[int] | None = None
    positive_class: Any = None
    seed: int = 0
    backend: dispatch.Backends = "native"
    categorical: Columns = "auto"
    target_type: str = "auto"
    n_jobs: int | None = 1
    use: Columns | None = None
    as_original: bool = False

    def __post_init__(self) -> None:
        self.cv, self.repeats, self.seed = _CV.check(self.cv), _REPEATS.check(self.repeats), _SEED.check(self.seed)
        self.sizes = list(self.sizes) if isinstance(self.sizes, Iterable) else self.sizes
        dispatch.n_threads(self.n_jobs)

    @property
    def has_own_splits(self) -> bool:
        return not (self.cv is None or isinstance(self.cv, int))

    def entrants(self, method: Any, X: Any) -> list[Entrant]:
        refuse_weights(self.params.pop("sample_weight", None), "an evaluation's models and scores", "Use select")
        has_groups = self.groups is not None or (isinstance(X, Table) and X.groups is not None)
        return entrants_of(method, self.params | {"as_original": self.as_original}, self.backend, has_groups)

    def rows(self, X: Any, y: Any, entrants: Sequence[Entrant]) -> Rows:
        """Read the table through the plain door, unless every entrant asks for the literal one."""
        door = PLAIN if any(entrant.door is PLAIN for entrant in entrants) else LITERAL
        table = table_through(door, X, y, groups=self.groups, **self._reading(entrants))
        refuse_weights(table.weights, "an evaluation's models and scores", "Use select")
        if self.time_order is not None and self.time_order is not False:
            return _in_time(table, self.time_order)
        return Rows(table if table.groups is not None else grouped_by_subject(table, not self.has_own_splits), None)

    def sizes_for(self, entrants: Sequence[Entrant], n_features: int) -> list[int]:
        if self.sizes is None:
            return [*(range(1, n_features) if n_features <= _FEW_FEATURES else _SIZES), n_features]
        if not any(entrant.has_curve for entrant in entrants):
            raise InputError("sizes is for a whole ranking, and no method here gives one. Leave it out.")
        checked = [*map(_SIZE.check, self.sizes if isinstance(self.sizes, Iterable) else [self.sizes])]
        if not checked or max(checked) > n_features:
            raise InputError(f"sizes={quoted(self.sizes)} is not valid. Give numbers from 1 to {n_features:,}.")
        return checked

    def _reading(self, entrants: Sequence[Entrant]) -> Params:
        """Return how to read the table. Selector objects may have their own say, but must agree."""
        own: Params = {"categorical": self.categorical, "target_type": self.target_type, "use": self.use}
        given = {name: value for name, value in own.items() if not np.array_equal(value, getattr(Request, name))}
        for entrant in entrants:
            for name, value in entrant.reading.items() if isinstance(entrant, MethodEntrant) else ():
                if not np.array_equal(given.setdefault(name, value), value):
                    raise InputError(f"The selectors differ in {name}, but share one table. Give it to evaluate alone.")
        return own | given


def _in_time(table: Table, order: Any) -> Rows:
    """Return the rows with their times. A column that gives the times is then no feature."""
    if order is True:
        return Rows(table, np.arange(table.n_samples))
    if isinstance(order, str | int):
        (column,) = listed_columns([order], "time_order", table.names, table.n_features)
        times, is_text = table.column_block(column, column + 1)[:, 0], column in table.levels
        if table.features[column] not in table.used:
            table = replace(table, left_out=table.left_out | {column}).coming_from(table.origin)
    else:
        encoded = encode_column(as_one_column(order), "time_order", None)
        times, is_text = encoded.values, bool(encoded.words)
    if is_text or len(times) != table.n_samples or np.isnan(times[table.is_labelled]).any():
        raise InputError("The time order needs a date or a number in every labelled row. Fill or drop the other rows.")
    return Rows(table, times)
