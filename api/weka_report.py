"""This module writes Weka's report. The results and the line with the best merit match character for character."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fsparity.api import dispatch
from fsparity.api.doors import LITERAL
from fsparity.api.folds import FoldSelections, check_folds, in_folds, with_mean_ranks
from fsparity.fitting.admission import with_target_as_taken
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.native.numerics.quicksort import ascending_order
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table
from fsparity.weka_syntax.decimals import log10, padded
from fsparity.weka_syntax.writing import to_weka

_RESULTS = re.compile(r"^(?:Ranked attributes|Selected attributes):.*", re.MULTILINE | re.DOTALL)
_MERIT_LINE = re.compile(r"^\tMerit of best subset found.*", re.MULTILINE)


def result_lines(report: str) -> list[str]:
    """Return the lines of a report that must be the same in ours and in Weka's."""
    return [*_MERIT_LINE.findall(report), *"".join(_RESULTS.findall(report)).rstrip("\n").split("\n")]


def report(
    table: Table, method: Method, params: Params, n_folds: int | None = None, seed: int = 1, n_jobs: int = 1
) -> str:
    """Select natively, also in `n_folds` folds if given, and return the text that Weka's command line would print."""
    table = with_target_as_taken(table, method, params)
    writer = _Writer(table, method, params)
    if n_folds is not None:
        check_folds(table, n_folds, seed)
    text = writer.of_selection(dispatch.run(table, method, "native", params, n_jobs=n_jobs))
    if n_folds is not None:
        text += writer.of_folds(in_folds(LITERAL, table, method, "native", params, n_folds, seed, n_jobs=n_jobs), seed)
    return text


@dataclass(frozen=True)
class _Writer:
    table: Table
    """The table's target has the type that the method takes."""
    method: Method
    params: Params

    def of_selection(self, selection: Selection) -> str:
        lines = ["", "", "=== Attribute Selection on all input data ===", "", *self._settings(selection), ""]
        ranked = selection.scores is not None
        chosen = (selection.columns if selection.order is None or not ranked else selection.order).tolist()
        if selection.scores is not None:
            lines += ["Ranked attributes:", *self._ranking(chosen, selection.scores[chosen].tolist()), ""]
        numbers = ",".join(str(self.table.attribute_of(column) + 1) for column in chosen)
        lines.append(f"Selected attributes: {numbers} : {len(chosen)}" if chosen else "Selected attributes: ")
        lines += [] if ranked else [" " * 21 + self.table.features[column] for column in chosen]
        return "\n".join(lines) + "\n" * bool(chosen)

    def of_folds(self, folds: FoldSelections, seed: int) -> str:
        stratified = " (stratified)," if self.table.classes else ""
        heading = f"=== Attribute selection {len(folds.selections)} fold cross-validation{stratified} seed: {seed} ==="
        if folds.selections[0].scores is None:
            rows = self._counts(folds)
        else:
            rows = self._mean_ranks(with_mean_ranks(folds.selections, self.table.n_features))
        return "\n".join(["", "", heading, "", *rows]) + "\n"

    def _settings(self, selection: Selection) -> Iterator[str]:
        table, search = self.table, self.method.search(self.params).weka
        assert search is not None
        evaluator_scheme, search_scheme = to_weka(self.method, self.params, table)
        yield from ("Search Method:", f"\t{search.heading}", f"\t{search_scheme}")
        if search.merit_line is not None and selection.search_merit is not None:
            yield self._merit_line(abs(selection.search_merit), search.merit_line == "fitted")
        kind = "Attribute Subset Evaluator" if self.method.evaluator.gives == "merits" else "Attribute Evaluator"
        target = f"Class ({'nominal' if table.classes else 'numeric'}): {table.target_attribute + 1} {table.target}"
        yield from ("", f"{kind} (supervised, {target}):", f"\t{evaluator_scheme}")

    def _merit_line(self, merit: float, fitted: bool) -> str:
        if not fitted:
            return f"\tMerit of best subset found: {self._number(merit, 8, 3)}"
        decimals = int(abs(log10(merit % 1)) + 3) if merit % 1 > 0 else 2
        whole = int(abs(log10(merit))) + 2 if merit > 0 else 3
        return f"\tMerit of best subset found : {self._number(merit, whole + decimals, decimals)}"

    def _ranking(self, columns: list[int], scores: list[float]) -> Iterator[str]:
        decimals = max((int(abs(log10(abs(score) % 1)) + 3) for score in scores if abs(score) % 1 > 0), default=0)
        wholes = [int(log10(score)) + 1 if score >= 1 else 0 if score <= -1 else 2 for score in scores]
        for column, score in zip(columns, scores, strict=True):
            yield self._number(score, decimals + max(wholes) + 1, decimals) + self._attribute(column, extra_width=1)

    def _counts(self, folds: FoldSelections) -> Iterator[str]:
        assert folds.counts is not None
        yield "number of folds (%)  attribute"
        for column, count in enumerate(folds.counts.tolist()):
            percent = self._number(count / len(folds.selections) * 100.0, 3, 0)
            yield f"{self._number(count, 12, 0)}({percent} %)  {self._attribute(column)}"

    def _mean_ranks(self, folds: FoldSelections) -> Iterator[str]:
        yield "average merit      average rank  attribute"
        assert folds.mean_rank is not None
        figures = np.array([folds.mean_score, folds.sd_score, folds.mean_rank, folds.sd_rank]).T
        target = self.table.target_attribute
        ranks = np.insert(np.nan_to_num(folds.mean_rank), target, 0)  # Weka sorts all attributes, and prints some
        for attribute in ascending_order(ranks).tolist():
            if ranks[attribute] > 0:
                score, score_sd, rank, rank_sd = figures[column := attribute - (attribute > target)]
                yield (
                    f"{self._number(score, 6, 3)} +-{self._number(score_sd, 6, 3)}   "
                    f"{self._number(rank, self._index_width + 2, 1)} +-{self._number(rank_sd, 5, 2)}  "
                    f"{self._attribute(column)}"
                )

    @property
    def _index_width(self) -> int:
        return int(math.log(self.table.n_features + 1) + 1)

    def _attribute(self, column: int, extra_width: int = 0) -> str:
        number = self._number(self.table.attribute_of(column) + 1, self._index_width + extra_width, 0)
        return f"{number} {self.table.features[column]}"

    def _number(self, value: float, width: int, decimals: int) -> str:
        assert self.method.evaluator.weka is not None
        return padded(value, width, decimals, self.method.evaluator.weka.line)
