"""C4.5 (Quinlan 1993), as in Weka's J48, grows a tree by gain ratio and prunes it by pessimistic error estimates.

The trees of many subsets and folds are grown side by side. Weka sorts a node's rows before it weighs them, which shows
only in the rounding of fractions. So the rows are left unsorted, and a tree is grown again from sorted rows if rounding
could change what it predicts.
"""

from functools import cache

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.learners.c45.grow import Seeds, grow
from fsparity.native.learners.c45.predict import class_scores
from fsparity.native.learners.c45.prune import collapse, options_of, prune
from fsparity.native.learners.c45.tree import Forest, Items
from fsparity.native.learners.columns import Columns, encode
from fsparity.native.learners.folds import Folds, fold_of, training_rows
from fsparity.native.learners.learner import NO_CLASS, Learner, Outputs, SideBySide
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.tabular.table import Table

ROUNDING = 1e-9
"""No order of summing moves a class's score nearly this far."""
_CELLS_A_FOREST = 1 << 19
_LIGHTEST_ROW, _HEAVIEST_TABLE = 1e-4, 1e5  # beyond these, rounding comes near Weka's tolerance


@with_twin
def c45(table: Table, folds: Folds, params: Params, workers: Workers) -> Learner:
    columns = encode(table, workers)
    weights = columns.weights[columns.weights > 0]
    is_extreme = columns.is_weighted and ((weights < _LIGHTEST_ROW).any() or weights.sum() > _HEAVIEST_TABLE)
    if is_extreme or columns.tangled.any():  # only the kernels, here as plain Python, score row by row
        return c45.load_twin()(table, folds, params, workers)
    return _Forests(columns, folds, params, workers)


class _Forests(SideBySide):
    def __init__(self, columns: Columns, folds: Folds, params: Params, workers: Workers) -> None:
        super().__init__(folds, workers)
        self._columns, self._options = columns, options_of(params)
        self._entries = columns.codes + columns.starts[:-1, None]
        self._cells = columns.values[self._entries]
        self._training, self._as_held_out = cache(self._new_training), cache(self._new_as_held_out)

    def n_at_once(self, n_members: int, n_repeats: int) -> int:
        return self._n_trees_at_once(n_members) // (n_repeats * self.folds.n_folds)

    def _n_trees_at_once(self, n_members: int) -> int:
        return _CELLS_A_FOREST // (self.folds.n_samples * (n_members + 1) * (1 + self._columns.n_classes // 4))

    def predict(self, subsets: Indices, repeats: range, with_probabilities: bool) -> Outputs:
        columns, folds = self._columns, self.folds
        scores = np.zeros((len(subsets), len(repeats), folds.n_samples, columns.n_classes))
        subset, trial = np.divmod(np.arange(scores[..., 0, 0].size * folds.n_folds), len(repeats) * folds.n_folds)
        trial += repeats.start * folds.n_folds
        members = subsets[subset]
        has_fractions = columns.incomplete[members].any(axis=1) | columns.is_weighted
        needs_order = np.asarray(has_fractions & ~columns.nominal[members].all(axis=1))
        to_sort = needs_order & with_probabilities
        for sorts_rows in False, True:
            chosen = np.flatnonzero(to_sort == sorts_rows)
            for span in spans(len(chosen), self._n_trees_at_once(subsets.shape[1])):
                trees = chosen[slice(*span)]
                owners, rows, own, is_whole = self._scores(members[trees], trial[trees], repeats, sorts_rows)
                owners = trees[owners]
                scores[subset[owners], trial[owners] // folds.n_folds - repeats.start, rows] = own
                if needs_order.any():
                    runner_up, top = np.sort(own, axis=1)[:, -2:].T
                    to_sort[owners[needs_order[owners] & ~is_whole & (top - runner_up < ROUNDING)]] = True
        predictions = np.where(scores.any(axis=-1), scores.argmax(axis=-1), NO_CLASS)
        return Outputs(predictions, scores if with_probabilities else scores[:, :, :0])

    def _scores(
        self, members: Indices, trials: Indices, repeats: range, sorts_rows: bool
    ) -> tuple[Indices, Indices, Floats, Mask]:
        """Train a tree for each row of `members`. Return each held-out row's tree, the row, and `class_scores`."""
        columns, folds = self._columns, self.folds
        has_fractions = columns.is_weighted or bool(columns.incomplete[members].any())
        forest = Forest(self._cells, columns.labels, columns.n_classes, has_fractions)
        held_out = [folds.rows[fold_of(folds, trial)] for trial in trials]
        roots, rows = _joined([self._training(trial) for trial in trials.tolist()])
        seeds = Seeds(
            members.T, folds.n_samples - np.diff(folds.bounds)[trials], Items(roots, rows, columns.weights[rows])
        )
        levels = grow(forest, seeds, columns, int(self._options.least_leaf), sorts_rows, self._workers)
        collapse(forest, levels)
        if self._options.pruned:
            prune(forest, levels, self._options, self._workers)
        roots, rows = _joined(held_out)
        cells, repeat = self._as_held_out(repeats), (trials // folds.n_folds - repeats.start)[roots]
        return roots, rows, *class_scores(forest.nodes, roots, lambda at, column: cells[repeat[at], column, rows[at]])

    def _new_training(self, trial: int) -> Indices:
        rows = training_rows(self.folds, trial)
        return rows[self._columns.labelled[rows] > 0]

    def _new_as_held_out(self, repeats: range) -> Floats:
        """Return the cells as repeats by columns by rows, with each number raised to the next one trained on.

        Weka lowers a cut from the midpoint to the largest value of a training row, labelled or not. Raising the
        held-out values has the same effect.
        """
        columns, folds = self._columns, self.folds
        cells, is_last = np.repeat(self._cells[None], len(repeats), axis=0), np.isnan(columns.values)
        numeric = np.flatnonzero(~columns.nominal)[:, None]
        for trial in range(repeats.start * folds.n_folds, repeats.stop * folds.n_folds):
            held_out, is_trained = folds.rows[fold_of(folds, trial)], is_last.copy()
            is_trained[self._entries[numeric, training_rows(folds, trial)]] = True
            trained, own = np.flatnonzero(is_trained), self._entries[numeric, held_out]
            raised = trained[trained.searchsorted(own)]
            is_beyond_all = is_last[raised] & ~is_last[own]
            cells[trial // folds.n_folds - repeats.start, numeric, held_out] = np.where(
                is_beyond_all, np.inf, columns.values[raised]
            )
        return cells


def _joined(row_lists: list[Indices]) -> tuple[Indices, Indices]:
    """Return the number of the list that each row came from, and the rows."""
    return np.arange(len(row_lists)).repeat([len(rows) for rows in row_lists]), np.concatenate(row_lists)
