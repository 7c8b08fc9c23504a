"""The wrapper around naive Bayes, as Weka's NaiveBayes computes it (John and Langley, 1995)."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.core.arrays import Floats, Indices, Mask
from fsparity.core.parameters import Params
from fsparity.core.selection import Selection
from fsparity.core.table import Table
from fsparity.native.runtime.steps import driver, phase, routine, step
from fsparity.native.runtime.workers import Workers
from fsparity.native.wrappers.bayes.factors import FLOOR, bound_factors, replay_factors, sort_as_weka
from fsparity.native.wrappers.columns import Columns
from fsparity.native.wrappers.evaluator import CrossValidation, Learner, best_subset
from fsparity.native.wrappers.folds import Folds, fold_of, training_rows
from fsparity.native.wrappers.patterns import Patterns
from fsparity.native.wrappers.trials import N_PATTERNS, TRIAL, Batch, begin_trial, end_trial

_CACHED_FACTORS = 2**24
_UNKNOWN, _IN_DOUBT = -1, -2


def fit(table: Table, params: Params, workers: Workers) -> Selection:
    return best_subset(evaluator(table, params, workers), params)


def evaluator(table: Table, params: Params, workers: Workers) -> CrossValidation:
    return CrossValidation(table, params, workers, _NaiveBayes)


class _Memory(NamedTuple):
    least: Floats
    """Lower bounds of the factors, by page, slot and class. Trials share pages if there are too few."""
    most: Floats
    owners: Indices
    """The trial whose factors each page holds for each column."""
    exact: Mask
    """Whether those bounds are equal."""
    replayed: Floats
    priors: Floats
    """By trial and class."""
    products: Floats
    """One row for each bound."""
    predictions: Indices


class _NaiveBayes(Learner):
    def __init__(self, columns: Columns, folds: Folds) -> None:
        super().__init__(columns, folds)
        n_classes, n_trials = columns.n_classes, len(folds.states)
        page = len(columns.values), n_classes
        n_pages = min(n_trials, max(1, _CACHED_FACTORS // math.prod(page)))
        trials = np.repeat(np.arange(n_trials), np.diff(folds.bounds))
        held_out = np.bincount(trials * n_classes + columns.labels[folds.rows], minlength=n_trials * n_classes)
        smoothed = np.bincount(columns.labels, minlength=n_classes) - held_out.reshape(n_trials, n_classes) + 1
        self._memory = _Memory(
            least=np.empty((n_pages, *page)),
            most=np.empty((n_pages, *page)),
            owners=np.full((n_pages, len(columns.codes)), -1, np.int64),
            exact=np.empty((n_pages, len(columns.codes)), bool),
            replayed=np.empty(page),
            priors=smoothed / smoothed.sum(axis=1, keepdims=True),
            products=np.empty((2, n_classes)),
            predictions=np.empty(len(columns.labels), np.int64),
        )

    def advance(self, batch: Batch, patterns: Patterns) -> None:
        _run_trials(self.columns, self.folds, batch, patterns, self._memory)


@step
def _multiply(priors: Floats, factors: Floats, slots: Indices, values: Floats, products: Floats) -> int:
    """Each class's product, kept from underflow as in Weka. Return how often it was scaled up."""
    if len(priors) == 2:  # in registers, which is several times faster
        first, second, scalings = priors[0], priors[1], 0
        for slot in slots:
            first, second = first * factors[slot, 0], second * factors[slot, 1]
            if 0 < max(first, second) < FLOOR and not math.isnan(values[slot]):
                first, second, scalings = first * 1e75, second * 1e75, scalings + 1
        products[0], products[1] = first, second
        return scalings
    scalings = 0
    for label in range(len(priors)):
        products[label] = priors[label]
    for slot in slots:
        all_small = True
        for label in range(len(priors)):
            products[label] *= factors[slot, label]
            all_small &= products[label] < FLOOR
        if all_small and not math.isnan(values[slot]):
            scalings += 1
            for label in range(len(priors)):
                products[label] *= 1e75
    return scalings


@step
def _likeliest(products: Floats) -> int:
    """The first maximum after normalising, whose rounding can make a tie."""
    total, best, best_share = 0.0, 0, 0.0
    for product in products:
        total += product
    for label in range(len(products)):
        share = products[label] / total
        if share > best_share:
            best, best_share = label, share
    return best


@step
def _beyond_doubt(best: int, least: Floats, most: Floats) -> bool:
    clear = math.isfinite(most[best])
    for label in range(len(least)):
        clear &= label == best or least[best] > most[label] * (1 + 1e-12)
    return clear


@step
def _mistakes(
    columns: Columns,
    held_out: Indices,
    batch: Batch,
    patterns: Patterns,
    memory: _Memory,
    bounds: tuple[Floats, Floats],
    exact: bool,
) -> int:
    """The wrong predictions, or `_IN_DOUBT` if the bounds of the factors leave one open."""
    priors, least, most = memory.priors[batch.cursor[TRIAL]], memory.products[0], memory.products[1]
    memory.predictions[: batch.cursor[N_PATTERNS]] = _UNKNOWN
    mistakes = 0
    for row in held_out:
        pattern = patterns.of_row[row]
        if memory.predictions[pattern] == _UNKNOWN:
            slots = patterns.slots[pattern]
            scalings = _multiply(priors, bounds[0], slots, columns.values, least)
            best = memory.predictions[pattern] = _likeliest(least)
            if not exact and not (
                _multiply(priors, bounds[1], slots, columns.values, most) == scalings
                and _beyond_doubt(best, least, most)
            ):
                return _IN_DOUBT
        mistakes += int(memory.predictions[pattern] != columns.labels[row])
    return mistakes


@phase
def _look_up(columns: Columns, members: Indices, trial: int, held_out: Indices, memory: _Memory) -> bool:
    """See that the trial's page holds the members' bounds, and say whether they are exact."""
    page, exact = trial % len(memory.owners), True
    for column in members:
        if memory.owners[page, column] != trial:
            memory.owners[page, column] = trial
            memory.exact[page, column] = bound_factors(columns, column, held_out, memory.least[page], memory.most[page])
        exact &= memory.exact[page, column]
    return exact


@routine
def _replay(columns: Columns, folds: Folds, members: Indices, trial: int, factors: Floats) -> None:
    training = training_rows(folds, trial)
    sort_as_weka(columns, members, training)
    for column in members:
        replay_factors(columns, column, training, folds.rows[fold_of(folds, trial)], factors)


@phase
def _run_trial(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, memory: _Memory) -> int:
    trial = batch.cursor[TRIAL]
    held_out, page = folds.rows[fold_of(folds, trial)], trial % len(memory.owners)
    exact = _look_up(columns, batch.members, trial, held_out, memory)
    bounds = memory.least[page], memory.most[page]
    mistakes = _mistakes(columns, held_out, batch, patterns, memory, bounds, exact)
    if mistakes == _IN_DOUBT:
        _replay(columns, folds, batch.members, trial, memory.replayed)
        bounds, exact = (memory.replayed, memory.replayed), True
        mistakes = _mistakes(columns, held_out, batch, patterns, memory, bounds, exact)
    return mistakes


@driver
def _run_trials(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, memory: _Memory) -> None:
    while begin_trial(columns, folds, batch, patterns):
        mistakes = _run_trial(columns, folds, batch, patterns, memory)
        end_trial(columns, folds, batch, patterns, mistakes)
