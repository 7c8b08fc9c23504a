"""An entrant is one way to select that an evaluation tries: a method with its setting, or a selector from elsewhere."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from fsparity.api import dispatch
from fsparity.api.doors import LITERAL, PLAIN, Door, door_for
from fsparity.api.doors.plain import setting_for, usable_part
from fsparity.api.estimators.base import Selector
from fsparity.catalogue import find_method
from fsparity.catalogue.metrics import SCORERS_OF_ONE_CLASS
from fsparity.fitting.admission import with_target_as_taken
from fsparity.model.cost import Cost, Law
from fsparity.model.method import AS_ORIGINAL, Method
from fsparity.model.parameters import Params
from fsparity.native.paths import as_one_fit
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import first_line
from fsparity.scikit.as_given import own_features, own_labels
from fsparity.scikit.scorers import usual_positive_class
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


@dataclass(frozen=True)
class MethodEntrant:
    method: Method
    params: Params
    backend: str
    door: Door
    reading: Params = field(default_factory=dict, compare=False)
    """A selector object may say how to read the table, by `categorical`, `target_type` and `use`."""

    @property
    def id(self) -> str:
        return self.method.id

    @property
    def changes(self) -> Params:
        return self.method.changed(self.params)

    @property
    def has_curve(self) -> bool:
        """Return whether it gives a whole ranking, which is tried at several sizes."""
        return self.method.output(self.params) == "ranking" and not self.method.cuts_ranking(self.params)

    @property
    def law(self) -> Law:
        return self.method.cost.native_law(self.params) if self.backend == "native" else self.method.cost.original

    def target_as_taken(self, table: Table) -> Table:
        return with_target_as_taken(table, self.method, self.params)

    def suited_to(self, table: Table, positive_class: str | None) -> "MethodEntrant":
        """Settle on the whole table what must not vary by fold, and raise now if the method cannot take the table."""
        params = self.params
        if table.groups is not None and self.backend == "native":
            params = self.method.with_groups(params)
        if params.get("scoring") in SCORERS_OF_ONE_CLASS and params["positive_class"] is None:
            usual = usual_positive_class(table)
            params = params | {"positive_class": positive_class or (None if usual is None else table.classes[usual])}
        if self.door is PLAIN:
            setting_for(table, self.method, self.backend, params)
        return replace(self, params=params)

    def select(self, table: Table, time_limit: float | None) -> Selection:
        with as_one_fit():
            return self.door.fit(table, self.method, self.backend, self.params, time_limit=time_limit)


@dataclass(frozen=True)
class ForeignEntrant:
    """Any scikit-learn selector can enter. It sees the features and labels as the user gave them."""

    selector: Any
    door: Door
    has_curve = False
    law = Cost().native

    @property
    def id(self) -> str:
        return type(self.selector).__name__

    @property
    def changes(self) -> Params:
        own = self.selector.get_params(deep=False)
        return {name: value for name, value in own.items() if f"{name}=" in repr(self.selector)}

    def target_as_taken(self, table: Table) -> Table:
        return table

    def suited_to(self, table: Table, positive_class: str | None) -> "ForeignEntrant":
        return self

    def select(self, table: Table, time_limit: float | None) -> Selection:
        """Fit a copy of the selector. Code from elsewhere cannot be stopped, so the time limit does not apply."""
        usable, started = usable_part(table.labelled()), time.perf_counter()
        labels = own_labels(usable)[usable.labels] if usable.classes else usable.labels
        try:
            kept = np.flatnonzero(clone(self.selector).fit(own_features(usable), labels).get_support())
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(
                f"The selector {self.id} failed on {usable.n_samples:,} rows: {first_line(error)}. "
                "Change its settings, or give it a table that it can take."
            ) from error
        return Selection(
            subset=table.usable_columns[kept],
            seconds=time.perf_counter() - started,
            method=self.id,
            backend="scikit-learn",
            params=self.changes,
            header=table.header,
            mended=table.mended or (),
        )


Entrant = MethodEntrant | ForeignEntrant


def entrants_of(method: Any, shared: Params, backends: dispatch.Backends, has_groups: bool) -> list[Entrant]:
    """Return what the argument `method` names. Each of the `shared` parameters goes to the methods that have it."""
    is_one = isinstance(method, str) or not isinstance(method, Iterable) or _is_pair(method)
    given = [method] if is_one else list(method)
    if method is None or not given:
        raise InputError("No method was named. Call evaluate(X, y, 'infogain'), or evaluate(table, method='cfs').")
    entrants = [_entrant(each, shared, backends, has_groups) for each in given]
    methods = [entrant.method for entrant in entrants if isinstance(entrant, MethodEntrant)]
    for name in sorted(shared.keys() - {AS_ORIGINAL.name}):
        if not methods:
            raise InputError(f"{name} is no argument of evaluate. Set it on the selector itself.")
        next((each for each in methods if name in each.defaults), methods[0]).parameter(name)
    return [entrant for at, entrant in enumerate(entrants) if entrant not in entrants[:at]]


def _entrant(given: Any, shared: Params, backends: dispatch.Backends, has_groups: bool) -> Entrant:
    reading: Params = {}
    if isinstance(given, Selector):
        method, own, running = given._setting()
        own = method.changed(own) | {AS_ORIGINAL.name: True} if running[AS_ORIGINAL.name] else method.changed(own)
        backends = backends if running["backend"] == "native" else running["backend"]
        names = ("categorical", "target_type", "use")
        reading = {name: running[name] for name in names if not np.array_equal(running[name], given._defaults[name])}
    elif hasattr(given, "get_support") and not isinstance(given, type):
        return ForeignEntrant(given, LITERAL if shared.get(AS_ORIGINAL.name) else PLAIN)
    else:
        name, own = given if _is_pair(given) else (given, {})
        method = find_method(name)
    params = method.resolve({name: value for name, value in shared.items() if name in method.defaults} | dict(own))
    params, backend = method.with_groups(params) if has_groups else params, dispatch.backend_of(method, backends)
    dispatch.implementation(method, backend, params)
    if isinstance(params.get("cv"), list):
        raise InputError("A wrapper's own cv cannot list rows here, as each fold has others. Give it a splitter.")
    return MethodEntrant(method, params, backend, door_for(method, {**shared, **own}), reading)


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], Mapping)


def names_of(entrants: Sequence[Entrant]) -> list[str]:
    """Return each entrant's id. Those that share an id also get the parameters that they change."""
    ids = [entrant.id for entrant in entrants]
    names: list[str] = []
    for entrant in entrants:
        changes = entrant.changes if ids.count(entrant.id) > 1 else {}
        name = " ".join([entrant.id, *(f"{key}={getattr(value, '__name__', value)}" for key, value in changes.items())])
        names.append(f"{name} ({len(names) + 1})" if name in names else name)
    return names
