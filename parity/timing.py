"""Times native code beside the original tools on one table, and checks that both select alike."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from statistics import median
from typing import Any

import numpy as np

from fsparity.api import dispatch
from fsparity.api.doors import LITERAL, PLAIN, Door, table_through
from fsparity.api.doors.plain import usable_part
from fsparity.catalogue import METHODS, find_method
from fsparity.model.method import AS_ORIGINAL, Method
from fsparity.model.parameters import Parameter, Params
from fsparity.parity.checks import start_result
from fsparity.parity.compare import compare_selections
from fsparity.parity.stopwatch import Runs, own_seconds, timed_runs
from fsparity.plumbing import progress
from fsparity.plumbing.errors import BackendUnavailableError, InputError, RefusedError, TimeLimitError
from fsparity.selections.selection import Selection
from fsparity.source.memory import Columns
from fsparity.tabular.table import Table

_FRACTION = Parameter("fractions", float, 0.5, "A share of the rows or columns", minimum=0, maximum=1, exclusive=True)


@dataclass(frozen=True)
class MethodTiming:
    """This holds one method's times on both sides. A side that gave no answer has None for its figures.

    Attributes
    ----------
    method, backend, version : str
        The method, and the tool that it was timed against.
    n_samples, n_features : int
        The size of the table.
    same : bool
        Whether both sides selected alike, as parity defines that.
    native_seconds, original_seconds : float
        The median time of a warm fit on one thread. It leaves out start-up and moving the table to the tool.
    native_range, original_range : (float, float)
        The shortest and the longest of those fits.
    native_startup_seconds, original_startup_seconds : float
        The time spent on loading or compiling kernels, and on starting the tool. An earlier method may have paid it.
    ratio : float
        The original's time over the native one.
    stopped : bool
        Whether the original reached the time limit. Its time and the ratio are then lower bounds.
    note : str
        How the selections differ, or why a side gave no answer.
    growth : tuple of MethodTiming
        The same on each fraction of the rows, and then on each fraction of the columns.
    """

    method: str
    n_samples: int
    n_features: int
    backend: str = ""
    version: str = ""
    same: bool | None = None
    native_seconds: float | None = None
    native_range: tuple[float, float] | None = None
    native_startup_seconds: float | None = None
    original_seconds: float | None = None
    original_range: tuple[float, float] | None = None
    original_startup_seconds: float | None = None
    ratio: float | None = None
    stopped: bool = False
    note: str = ""
    growth: tuple["MethodTiming", ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def time_methods(
    X: Any,
    y: Any = None,
    methods: Any = None,
    *,
    backend: dispatch.Backends = "original",
    time_limit: float | None = 60.0,
    fractions: Iterable[float] = (),
    categorical: Columns = "auto",
    target_type: str = "auto",
    use: Columns | None = None,
    as_original: bool = False,
) -> list[MethodTiming]:
    """Time each method natively and in its original tool, and check that both select alike.

    Parameters
    ----------
    X, y, categorical, target_type, use, as_original
        As for `select`.
    methods : list of str or (str, dict), optional
        Ids, or ids with their parameters. By default, all that take the target; one whose tool is missing gets a note.
    backend : str or dict
        The other side, for all methods or for each id, as in `{"mrmr": "tribuo"}`.
    time_limit : float, optional
        The seconds after which one fit is stopped.
    fractions : list of float
        Also time these shares of the rows, and then of the columns, to show how the time grows.

    Returns
    -------
    list of MethodTiming
    """
    backends = backend if isinstance(backend, str) else {dispatch.ALL_OTHERS: "original", **backend}
    named = [methods] if isinstance(methods, str) else list(methods or ())
    pairs: list[tuple[str, Params]] = [(each, {}) if isinstance(each, str) else each for each in named]
    is_literal = AS_ORIGINAL.check(as_original) or any(given.get(AS_ORIGINAL.name) for _, given in pairs)
    door, shares = LITERAL if is_literal else PLAIN, sorted(map(_FRACTION.check, fractions))
    settings = [(found := find_method(name), found.resolve(given)) for name, given in pairs]
    starting = {}
    for method, params in settings:  # a missing tool should stop the run now, not after the other methods
        started = time.perf_counter()
        start_result(method, dispatch.backend_of(method, backends), params)
        starting[method.id] = time.perf_counter() - started
    table = table_through(door, X, y, categorical, target_type, use)
    timings = []
    for method, params in progress.counting("Timing", settings := settings or _suited(table, backends), len(settings)):
        race = _Race(door, method, params, dispatch.backend_of(method, backends), time_limit)
        try:
            whole = race.on(table)
            if (startup := whole.original_startup_seconds) is not None:
                whole = replace(whole, original_startup_seconds=startup + starting.pop(method.id, 0.0))
            timings.append(replace(whole, growth=tuple(map(race.on, _parts(table, shares)))))
        except (BackendUnavailableError, InputError) as error:
            if named:
                raise
            timings.append(MethodTiming(method.id, table.n_samples, table.n_features, note=str(error)))
    return timings


def _suited(table: Table, backends: dispatch.Backends) -> list[tuple[Method, Params]]:
    return [
        (method, dict(method.defaults))
        for method in METHODS.values()
        if not method.runs_only_if_named
        and dispatch.runs_on(method, dispatch.backend_of(method, backends))
        and (table.target_type == "classes" or "numeric" in method.targets(method.defaults))
    ]


def _parts(table: Table, shares: list[float]) -> Iterator[Table]:
    """Yield nested random shares of the rows, and then of the columns."""
    if not shares:
        return
    table, rng = replace(usable_part(table).labelled()), np.random.default_rng(0)
    rows, columns = rng.permutation(table.n_samples), rng.permutation(table.n_features)
    yield from (table.take_rows(np.sort(rows[: max(2, round(share * len(rows)))])) for share in shares)
    yield from (table.take_columns(np.sort(columns[: max(1, round(share * len(columns)))])) for share in shares)


@dataclass(frozen=True)
class _Race:
    door: Door
    method: Method
    params: Params
    backend: str
    time_limit: float | None

    def on(self, table: Table) -> MethodTiming:
        result = MethodTiming(self.method.id, int(table.is_labelled.sum()), len(table.usable_columns))
        try:
            native = self._side(table, "native")
        except TimeLimitError:
            return replace(result, note="The native fit reached the time limit.")
        result = replace(result, **_figures("native", native))
        try:
            original = self._side(table, self.backend)
        except RefusedError as refusal:
            result = replace(result, note=str(refusal))
        except TimeLimitError:
            result = replace(result, original_seconds=self.time_limit, stopped=True)
        else:
            verdict = compare_selections(native.first, original.first)
            same = verdict.outcome != "mismatch"
            result = replace(result, same=same, note=verdict.detail, **_figures("original", original))
        tool = dispatch.provenance(self.method, self.backend, self.params)
        ratio = result.original_seconds and result.native_seconds and result.original_seconds / result.native_seconds
        return replace(result, backend=tool.backend, version=tool.version, ratio=ratio)

    def _side(self, table: Table, backend: str) -> Runs[Selection]:
        def fit() -> tuple[Selection, float | None]:
            selection = self.door.fit(table, self.method, backend, self.params, time_limit=self.time_limit)
            return selection, own_seconds(selection)

        return timed_runs(fit)


def _figures(name: str, side: Runs[Selection]) -> dict[str, Any]:
    return {
        f"{name}_seconds": median(side.times),
        f"{name}_range": (min(side.times), max(side.times)),
        f"{name}_startup_seconds": side.first.startup_seconds,
    }
