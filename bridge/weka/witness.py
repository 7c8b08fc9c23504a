"""Weka serves here as an independent witness: it reads the ARFF file itself, and splits the options as typed."""

from dataclasses import dataclass, replace
from pathlib import Path

from fsparity.bridge import tools
from fsparity.bridge.jvm.settings import JavaSettings, read_settings
from fsparity.bridge.weka.implementation import Weka, tool_for
from fsparity.bridge.weka.plan import Plan
from fsparity.bridge.weka.table import ArffFile, CodedTable
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.typed_scheme import with_package
from fsparity.tabular.table import Table


@dataclass
class Witness(Weka):
    """A `Witness` falls back on our table if it has no file, and on the options that we write if it has no strings."""

    file: Path | None = None
    evaluator: str | None = None
    search: str | None = None

    def report(self, table: Table, method: Method, params: Params, folds: int | None, seed: int) -> str:
        """Return what Weka's command line prints."""
        settings = read_settings(method, params)
        return str(
            tools.call(tool_for(settings), "report", *self._request(table, method, params, settings), folds, seed).value
        )

    def _request(
        self, table: Table, method: Method, params: Params, settings: JavaSettings
    ) -> tuple[CodedTable | ArffFile, Plan]:
        source, plan = super()._request(table, method, params, settings)
        weka = method.search(params).weka
        if self.evaluator is not None:
            plan = replace(plan, evaluator=with_package(self.evaluator))
        if self.search is not None and weka is not None and weka.stand_in is None:
            plan = replace(plan, search=with_package(self.search))
        return source if self.file is None else ArffFile(self.file.absolute(), table.target_attribute), plan
