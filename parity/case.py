"""A `Case` is one input on which implementations are compared."""

import hashlib
from dataclasses import dataclass

from fsparity.api.doors import LITERAL, PLAIN, Door
from fsparity.api.doors.plain import setting_for
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.tabular.table import Table


@dataclass(frozen=True)
class Typing:
    evaluator: str | None
    search: str | None
    style: int = 0
    """This seeds the spelling of the ARFF text."""
    folds: int | None = None
    """If this is set, Weka's cross-validation mode runs with this many folds, and its printed table is compared too."""


@dataclass(frozen=True, eq=False)
class Case:
    table: Table
    method: Method
    params: Params
    """The parameters are resolved, so each has its value."""
    typing: "Typing | None" = None
    """If this is set, each side gets the table as ARFF text and the parameters as option strings."""
    door: Door = LITERAL

    def fingerprint(self) -> bytes:
        table = self.table
        kinds = table.n_classes, table.n_levels.tolist(), table.target_position, sorted(table.dates)
        header = repr((table.values.shape, kinds, sorted(self.params.items()), self.typing))
        return hashlib.sha256(
            header.encode() + table.as_float64().tobytes() + table.labels.tobytes() + table.row_weights.tobytes()
        ).digest()


def fitted_to(table: Table, method: Method, params: Params, typing: Typing | None = None) -> Case:
    """Return a case that adapts the parameters, which may be meant for another table, and trims the table to suit."""
    widest = method.search(params).drawn_up_to_columns
    if widest is not None and table.n_features > widest:
        table = table.take_columns(range(widest))
    nearest = {name: method.parameter(name).nearest_for(value, table) for name, value in params.items()}
    return Case(table, method, nearest, typing)


def through_plain_door(case: Case) -> Case | None:
    """Return the same input as the plain door takes it, or None if that door would hand it over unchanged."""
    table = PLAIN.reread(case.table.with_unlabelled or case.table, frozenset())
    setting = setting_for(table, case.method, "native", case.params)
    return Case(table, case.method, case.params, door=PLAIN) if setting.mended or setting.defaults else None
