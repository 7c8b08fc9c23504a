"""This is the worker's side of the Weka backend."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from fsparity.bridge.fitted import checked_columns
from fsparity.bridge.jvm.settings import AuthorsClass, JavaSettings
from fsparity.bridge.jvm.start import start_jvm
from fsparity.bridge.tools import on_clock
from fsparity.bridge.weka.failures import translating
from fsparity.bridge.weka.plan import Plan
from fsparity.bridge.weka.table import ArffFile, CodedTable
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import BackendUnavailableError, RefusedError
from fsparity.processes.wire import Send
from fsparity.selections.selection import Selection
from fsparity.weka_syntax.writing import Scheme

_WARM_UP_LABELS = np.arange(10) % 2
_WARM_UP_TABLE = CodedTable(
    np.column_stack([_WARM_UP_LABELS] * 2), _WARM_UP_LABELS, np.array([0, 2, 2]), 2, np.zeros(10, bool), np.ones(10)
)


class WekaService:
    def __init__(self, send: Send, settings: JavaSettings) -> None:
        start_jvm(settings)

        import jpype

        self._jpype = jpype
        self._send, self._line = send, settings.library
        self._authors = settings.authors
        self._loaded: set[str] = set()
        if self._authors is not None:
            self._require(self._authors)

    def version(self) -> str:
        return f"Weka {str(self._jpype.JClass('weka.core.Version').VERSION).strip()}"

    def java_version(self) -> str:
        return f"Java {self._jpype.JClass('java.lang.System').getProperty('java.version')}"

    def fit(self, table: CodedTable | ArffFile, plan: Plan, time_limit: float | None) -> tuple[Selection, float]:
        """Return the selection, and the seconds spent afterwards on computing its scores or merit."""
        began = time.perf_counter()
        if self._authors is None:
            self._warm_up(plan)
        warm_up_seconds = time.perf_counter() - began
        selection, untimed_seconds = self._fit(table, plan, time_limit)
        return replace(selection, startup_seconds=warm_up_seconds), untimed_seconds

    def merits(self, table: CodedTable | ArffFile, plan: Plan, subsets: Sequence[Indices]) -> Floats:
        with translating():
            runner = self._runner(table, plan)
            runner.build()
            return np.array([runner.merit(self._ints(subset)) for subset in subsets], np.float64)

    def report(self, file: ArffFile, plan: Plan, folds: int | None, seed: int) -> str:
        """Return what Weka's command line prints for this file."""
        with translating():
            utils, evaluator = self._jpype.JClass("weka.core.Utils"), self._words(plan.evaluator)
            options = ["-i", str(file.path), "-c", str(file.target_attribute + 1)]
            options += ["-s", str(utils.joinOptions(self._words(plan.search)))]
            options += [] if folds is None else ["-x", str(folds), "-n", str(seed)]
            selection = self._jpype.JClass("weka.attributeSelection.AttributeSelection")
            return str(selection.SelectAttributes(self._jpype.JClass(evaluator[0])(), options + evaluator[1:]))

    def _warm_up(self, plan: Plan) -> None:
        """Load the plan's classes before the timing starts."""
        if not plan.classes <= self._loaded:
            self._loaded |= plan.classes
            with suppress(RefusedError):
                self._fit(_WARM_UP_TABLE, plan, None)

    def _fit(self, table: CodedTable | ArffFile, plan: Plan, time_limit: float | None) -> tuple[Selection, float]:
        with translating():
            runner, search = self._runner(table, plan), self._create(plan.search, "ASSearch")
            with on_clock(time_limit, self._send):
                found = runner.rank(search) if "scores" in plan.fills else runner.select(search)
            columns = checked_columns(np.array(found, ndmin=1), runner.featureCount(), str(plan.search).split()[0])
            began = time.perf_counter()
            selection = replace(self._describe(runner, plan, columns), seconds=float(runner.seconds()))
            return selection, time.perf_counter() - began

    def _describe(self, runner: Any, plan: Plan, columns: Indices) -> Selection:
        fields: dict[str, Callable[[], Any]] = {
            "ranking": lambda: columns,
            "order": lambda: columns,
            "subset": lambda: np.sort(columns),
            "scores": lambda: np.array(runner.scores()),
            "merit": lambda: float(runner.merit(self._ints(columns))),
            "search_merit": lambda: float(runner.searchMerit()),
        }
        filled: list[str] = [field for field in plan.fills if field != "merit"]
        filled += ["merit", "search_merit"] if "merit" in plan.fills and runner.givesMerits() else []
        return Selection(**{field: fields[field]() for field in filled})

    def _runner(self, table: CodedTable | ArffFile, plan: Plan) -> Any:
        if isinstance(table, ArffFile):
            data = self._read(table)
        else:
            builder = self._jpype.JClass("fsparity.Table")
            data = builder.empty(self._ints(table.kinds), table.target_attribute)
            for attribute, names in table.value_names.items():
                for code, name in enumerate(names):
                    data.renameAttributeValue(attribute, code, name)
            for block in table.blocks():
                builder.append(data, *map(self._jpype.JArray.of, block))
        return self._jpype.JClass("fsparity.Runner")(data, self._create(plan.evaluator, "ASEvaluation"))

    def _words(self, scheme: Scheme | str) -> list[str]:
        if isinstance(scheme, Scheme):
            return [scheme.class_name, *scheme.options]
        from weka.core.classes import split_options

        return list(map(str, split_options(scheme)))

    def _read(self, file: ArffFile) -> Any:
        if self._line == "weka36":  # python-weka-wrapper3's classes need a later Weka
            data = self._jpype.JClass("weka.core.converters.ConverterUtils$DataSource").read(str(file.path))
        else:
            from weka.core.converters import Loader

            data = Loader("weka.core.converters.ArffLoader").load_file(str(file.path)).jobject
        data.setClassIndex(file.target_attribute)
        return data

    def _create(self, scheme: Scheme | str, kind: str) -> Any:
        class_name, *options = self._words(scheme)
        base = self._jpype.JClass(f"weka.attributeSelection.{kind}")
        # Weka's command line sets no options on a search that is typed without any, and its defaults may then differ.
        is_bare = isinstance(scheme, str) and kind == "ASSearch" and not options
        created = self._jpype.JClass("fsparity.Runner").create(base, class_name, None if is_bare else options)
        for parameter, flag, value in scheme.setters if isinstance(scheme, Scheme) else ():
            if not hasattr(created, str(flag.setter)):
                raise RefusedError(
                    f"This {class_name} has no {flag.setter}, so it cannot take a {parameter}. "
                    f"Leave the {parameter} at its default, or use backend 'native'."
                )
            getattr(created, str(flag.setter))(value)
        return created

    def _ints(self, numbers: Indices) -> Any:
        return self._jpype.JArray(self._jpype.JInt)(np.asarray(numbers).tolist())

    def _require(self, authors: AuthorsClass) -> None:
        with translating():
            try:
                self._create(Scheme(authors.name), "ASSearch")
            except self._jpype.JClass("java.lang.ClassNotFoundException"):
                raise BackendUnavailableError(
                    f"{authors.variable} is {str(authors.path)!r}, which has no class {authors.name}. Name the folder "
                    f"that holds {authors.name.replace('.', '/')}.class or its jar, or unset the variable."
                ) from None
