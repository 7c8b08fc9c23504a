"""Checks what `evaluate` was asked, and settles what it was not told."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from fsparity.api import dispatch
from fsparity.api.doors import door_for
from fsparity.catalogue import find_method
from fsparity.evaluation.scoring import for_scoring
from fsparity.evaluation.splits import Entrant
from fsparity.fitting.admission import refuse_other_numbers, with_target_as_taken
from fsparity.model.method import AS_ORIGINAL
from fsparity.model.parameters import Parameter, Params
from fsparity.model.references import Splits
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.scikit.splits import Split, most_folds, splits_of
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_DEFAULT_FOLDS = 10
_SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 300)
_FEW_FEATURES = 15
_CV = Splits("cv", int, None, "The folds")
_REPEATS = Parameter("repeats", int, 1, "Repeats", minimum=1, maximum=1000)
_SIZE = Parameter("sizes", int, None, "A number of features", minimum=1)


def entrants_of(method: Any, shared: Params, backend: str, has_groups: bool) -> list[Entrant]:
    is_one = isinstance(method, str) or not isinstance(method, Iterable) or _is_pair(method)
    pairs: list[Any] = [each if _is_pair(each) else (each, {}) for each in ([method] if is_one else method)]
    if method is None or not pairs:
        raise InputError("No method was named. Call evaluate(X, y, 'infogain'), or evaluate(table, method='cfs').")
    methods, entrants = [find_method(name) for name, _ in pairs], []
    for name in sorted(shared.keys() - {AS_ORIGINAL.name}):
        next((each for each in methods if name in each.defaults), methods[0]).parameter(name)
    for found, (_, own) in zip(methods, pairs, strict=True):
        params = found.resolve({name: value for name, value in shared.items() if name in found.defaults} | dict(own))
        params = found.with_groups(params) if has_groups else params
        dispatch.implementation(found, backend, params)
        if isinstance(params.get("cv"), list):
            raise InputError("A wrapper's own cv cannot list rows here, as each fold has others. Give it a splitter.")
        if (entrant := Entrant(found, params, backend, door=door_for(found, {**shared, **own}))) not in entrants:
            entrants.append(entrant)
    return entrants


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], Mapping)


def tables_of(whole: Table, entrants: Sequence[Entrant], positive_class: Any) -> tuple[Table, Table]:
    """The labelled rows for the methods and for the model. Codes are numbers only if every method takes them so."""
    taken = [with_target_as_taken(whole, entrant.method, entrant.params) for entrant in entrants]
    scored = replace(max(taken, key=lambda table: table.n_classes).labelled())
    refuse_other_numbers(scored, "below 1e150", "evaluate's model")
    if not scored.classes and positive_class is not None:
        raise InputError("positive_class is for two classes, and the target is numeric. Leave it out.")
    return replace(whole.labelled()), for_scoring(scored, positive_class) if scored.classes else scored


def repeated_splits(whole: Table, scored: Table, cv: Any, repeats: int, seed: int) -> list[list[Split]]:
    cv, repeats = _CV.check(cv), _REPEATS.check(repeats)
    if most_folds(scored) < 2:
        raise InputError(f"There is one {'row' if scored.groups is None else 'group'}, so none to hold out. Give more.")
    cv = min(_DEFAULT_FOLDS, most_folds(scored)) if cv is None else cv
    if repeats > 1 and not isinstance(cv, int):
        raise InputError("repeats is for a number of folds, and cv makes its own splits. Give only one of them.")
    if not isinstance(cv, list):
        return [splits_of(scored, cv, seed + repeat) for repeat in range(repeats)]
    is_labelled = whole.is_labelled  # listed rows count the unlabelled ones too
    among_labelled = is_labelled.cumsum() - 1
    return [[Split(*(among_labelled[rows[is_labelled[rows]]] for rows in split)) for split in splits_of(whole, cv)]]


def _has_curve(entrant: Entrant) -> bool:
    return entrant.method.output(entrant.params) == "ranking" and not entrant.method.cuts_ranking(entrant.params)


def checked_sizes(sizes: Any, entrants: Sequence[Entrant], n_features: int) -> list[int]:
    if sizes is None:
        return [*(range(1, n_features) if n_features <= _FEW_FEATURES else _SIZES), n_features]
    if not any(map(_has_curve, entrants)):
        raise InputError("sizes is for a whole ranking, and no method here gives one. Leave it out.")
    checked = [*map(_SIZE.check, sizes if isinstance(sizes, Iterable) else [sizes])]
    if not checked or max(checked) > n_features:
        raise InputError(f"sizes={quoted(sizes)} is not valid. Give numbers from 1 to {n_features:,}.")
    return checked


def with_sizes(entrant: Entrant, selection: Selection, sizes: Sequence[int]) -> Entrant:
    within = sorted({min(size, len(selection.columns)) for size in sizes})
    return entrant._replace(sizes=within) if _has_curve(entrant) else entrant
