"""This module writes Weka's printout of a selection, character for character."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fsparity.api.doors import LITERAL
from fsparity.api.folds import FoldSelections, check_folds, in_folds, with_mean_ranks
from fsparity.native.numerics.quicksort import ascending_order
from fsparity.tabular.table import Table
from fsparity.weka_command.native_run import Run, run_natively
from fsparity.weka_command.printout.evaluators import EVALUATOR_LINES
from fsparity.weka_command.printout.searches import SEARCH_LINES
from fsparity.weka_command.scheme import Scheme
from fsparity.weka_syntax.decimals import log10, padded


def report(table: Table, scheme: Scheme, n_folds: int | None, seed: int, n_jobs: int = 1) -> tuple[str, str]:
    """Select natively, also in `n_folds` folds if given. Return what Weka prints as it searches, and its report."""
    if n_folds is not None:
        check_folds(table, n_folds, seed)
    run = run_natively(table, scheme, n_jobs)
    writer = _Writer(run)
    text = writer.of_selection(scores_subsets=scheme.method.evaluator.gives == "merits")
    if n_folds is not None:
        folds = in_folds(LITERAL, run.table, scheme.method, "native", scheme.params, n_folds, seed, n_jobs=n_jobs)
        text += writer.of_folds(folds, seed)
    return run.remarks, text


@dataclass(frozen=True)
class _Writer:
    run: Run

    @property
    def table(self) -> Table:
        return self.run.table

    def of_selection(self, scores_subsets: bool) -> str:
        run, table, chosen, scores = self.run, self.table, self.run.chosen, self.run.selection.scores
        kind = "Attribute Subset Evaluator" if scores_subsets else "Attribute Evaluator"
        target = f"Class ({'nominal' if table.classes else 'numeric'}): {table.target_attribute + 1} {table.target}"
        lines = ["", "", "=== Attribute Selection on all input data ===", ""]
        lines += ["Search Method:", *SEARCH_LINES[run.search.name](run), ""]
        lines += [f"{kind} (supervised, {target}):", *EVALUATOR_LINES[run.evaluator.name](run)]
        if scores is not None:
            lines += ["Ranked attributes:", *self._ranking(chosen, scores[chosen].tolist()), ""]
        numbers = ",".join(str(table.attribute_of(column) + 1) for column in chosen)
        lines.append(f"Selected attributes: {numbers} : {len(chosen)}" if chosen else "Selected attributes: ")
        lines += [" " * 21 + table.features[column] for column in chosen if scores is None]
        return "\n".join(lines) + "\n" * bool(chosen)

    def of_folds(self, folds: FoldSelections, seed: int) -> str:
        stratified = " (stratified)," if self.table.classes else ""
        heading = f"=== Attribute selection {len(folds.selections)} fold cross-validation{stratified} seed: {seed} ==="
        if folds.selections[0].scores is None:
            rows = self._counts(folds)
        else:
            rows = self._mean_ranks(with_mean_ranks(folds.selections, self.table.n_features))
        return "\n".join(["", "", heading, "", *rows]) + "\n"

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
        return padded(value, width, decimals, self.run.evaluator.line)
