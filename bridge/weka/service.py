"""The worker's side of the Weka backend."""

import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from fsparity.bridge.fitted import checked_columns
from fsparity.bridge.weka.failures import translating
from fsparity.bridge.weka.jvm import start_jvm
from fsparity.bridge.weka.schemes import AUTHORS_INTERACT, Plan, Scheme
from fsparity.bridge.weka.settings import JavaSettings
from fsparity.bridge.weka.table import CodedTable
from fsparity.bridge.worker.tool import OnClock
from fsparity.core.arrays import Floats, Indices
from fsparity.core.errors import BackendUnavailableError, RefusedError
from fsparity.core.selection import Selection

_WARM_UP_LABELS = np.arange(10) % 2
_WARM_UP_TABLE = CodedTable(np.column_stack([_WARM_UP_LABELS] * 2), _WARM_UP_LABELS, np.array([0, 2, 2]))


class WekaService:
    def __init__(self, on_clock: OnClock, settings: JavaSettings) -> None:
        start_jvm(settings)

        import jpype

        self._jpype = jpype
        self._on_clock = on_clock
        self._authors_interact = settings.authors_interact
        self._loaded: set[str] = set()
        if self._authors_interact is not None:
            self._require_authors_interact()

    def version(self) -> str:
        return f"Weka {str(self._jpype.JClass('weka.core.Version').VERSION).strip()}"

    def java_version(self) -> str:
        return f"Java {self._jpype.JClass('java.lang.System').getProperty('java.version')}"

    def fit(self, table: CodedTable, plan: Plan) -> tuple[Selection, float]:
        """The selection, and the seconds that its scores or merit took afterwards."""
        began = time.perf_counter()
        if self._authors_interact is None:
            self._warm_up(plan)
        else:
            plan = replace(plan, search=Scheme(AUTHORS_INTERACT))
        warm_up_seconds = time.perf_counter() - began
        selection, untimed_seconds = self._fit(table, plan, self._on_clock)
        return replace(selection, startup_seconds=warm_up_seconds), untimed_seconds

    def merits(self, table: CodedTable, plan: Plan, subsets: Sequence[Indices]) -> Floats:
        with translating():
            runner = self._runner(table, plan)
            runner.build()
            return np.array([runner.merit(self._ints(subset)) for subset in subsets], np.float64)

    def _warm_up(self, plan: Plan) -> None:
        """Load the plan's classes off the clock."""
        if not plan.classes <= self._loaded:
            self._loaded |= plan.classes
            with suppress(RefusedError):
                self._fit(_WARM_UP_TABLE, plan, nullcontext)

    def _fit(self, table: CodedTable, plan: Plan, on_clock: OnClock) -> tuple[Selection, float]:
        with translating():
            runner, search = self._runner(table, plan), self._search(plan)
            with on_clock():
                found = runner.rank(search) if plan.kind in ("ranking", "fcbf") else runner.select(search)
            columns = checked_columns(np.array(found, ndmin=1), table.values.shape[1], plan.search.class_name)
            began = time.perf_counter()
            selection = replace(self._describe(runner, plan, columns), seconds=float(runner.seconds()))
            return selection, time.perf_counter() - began

    def _describe(self, runner: Any, plan: Plan, columns: Indices) -> Selection:
        match plan.kind:
            case "ranking":
                return Selection(ranking=columns, scores=np.array(runner.scores()))
            case "search":
                return Selection(subset=np.sort(columns), merit=float(runner.merit(self._ints(columns))))
            case "fcbf":
                return Selection(subset=np.sort(columns), order=columns, scores=np.array(runner.scores()))
            case "interact":
                return Selection(subset=np.sort(columns), order=columns)

    def _runner(self, table: CodedTable, plan: Plan) -> Any:
        builder = self._jpype.JClass("fsparity.Table")
        data = builder.empty(self._ints(table.level_counts))
        for block in table.blocks():
            builder.append(data, self._jpype.JArray.of(block))
        return self._jpype.JClass("fsparity.Runner")(data, self._create(plan.evaluator))

    def _search(self, plan: Plan) -> Any:
        search = self._create(plan.search)
        if plan.interact_threshold is not None:
            if not hasattr(search, "setThreshold"):
                raise RefusedError(
                    "The INTERACT in FSPARITY_INTERACT_PATH has no setThreshold(double), so it cannot take a "
                    "threshold. Leave the threshold at its default, or use backend 'native'."
                )
            search.setThreshold(plan.interact_threshold)
        return search

    def _create(self, scheme: Scheme) -> Any:
        return self._jpype.JClass("fsparity.Runner").create(scheme.class_name, list(scheme.options))

    def _ints(self, numbers: Indices) -> Any:
        return self._jpype.JArray(self._jpype.JInt)(np.asarray(numbers).tolist())

    def _require_authors_interact(self) -> None:
        with translating():
            try:
                self._create(Scheme(AUTHORS_INTERACT))
            except self._jpype.JClass("java.lang.ClassNotFoundException"):
                raise BackendUnavailableError(
                    f"FSPARITY_INTERACT_PATH is {str(self._authors_interact)!r}, which has no class "
                    f"{AUTHORS_INTERACT}. Name the folder that holds weka/attributeSelection/INTERACT.class "
                    "or its jar, or unset the variable."
                ) from None
