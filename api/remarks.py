"""Tells the user, in a line each, where following Weka may not be what they expect."""

import warnings
from collections.abc import Iterator

from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.model.parts import Trait
from fsparity.core.table import Table
from fsparity.core.targets import is_declared_numeric


def warn_of_quirks(table: Table, method: Method, params: Params) -> None:
    for remark in _remarks(table.with_unlabelled or table, method, params):
        warnings.warn(remark, stacklevel=5)


def _remarks(table: Table, method: Method, params: Params) -> Iterator[str]:
    if is_declared_numeric(table):
        declared = f"The file declares the target {table.target!r} numeric"
        if "numeric" in method.targets(params):
            yield (
                f"{declared}, so as in Weka {method.id} takes its {table.n_classes} values as numbers. "
                "If they are classes, pass --target-type classes."
            )
        else:
            yield (
                f"{declared}, which Weka would refuse here, so each of its {table.n_classes} values counts as a class. "
                "Confirm that with --target-type classes."
            )
    for part in method.parts:
        yield from (remark for trait, remark in part.quirks.items() if _has(table, trait))


def _has(table: Table, trait: Trait) -> bool:
    if trait == "unlabelled rows":
        return not table.is_labelled.all()
    if trait == "dates":
        return bool(table.weka_dates) or (table.arff is not None and table.arff.target_kind == "date")
    return table.arff is not None and table.arff.sparse_rows is not None and len(table.levels) < table.n_features
