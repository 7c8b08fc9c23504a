"""This version of naive Bayes runs through the trials in a kernel."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsparity.native.learners.columns import Columns
from fsparity.native.learners.compiled import CompiledLearner
from fsparity.native.learners.folds import Folds, fold_of, labelled_only, list_training_rows
from fsparity.native.learners.learner import NO_CLASS
from fsparity.native.learners.nb import compiled_siblings, learner
from fsparity.native.learners.nb.compiled_factors import bound_factors, replay_factors, sort_as_weka
from fsparity.native.learners.nb.factors import FLOOR
from fsparity.native.learners.nb.learner import too_large
from fsparity.native.learners.patterns import Patterns
from fsparity.native.learners.trials import N_PATTERNS, TRIAL, Batch, begin_trial, end_trial
from fsparity.native.runtime.jit import kernel, routine, step
from fsparity.plumbing.arrays import Floats, Indices, Mask

_CACHED_FACTORS = 2**24
_UNKNOWN = -1
_FIRST, _SECOND = range(2)


class _Memory(NamedTuple):
    least: Floats
    """The factors' lower bounds are held by page, entry and class. Trials share pages if there are too few pages."""
    most: Floats
    """The factors' upper bounds are laid out like `least`."""
    owners: Indices
    """For each page and column, this names the trial whose factors are stored there."""
    exact: Mask
    """For each page and column, this says whether the two bounds are equal."""
    replayed: Floats
    """These are the factors as Weka rounds them for the current subset, as entries by classes."""
    priors: Floats
    """The shape is trials by classes."""
    low_products: Floats
    """Each class has here its product of the lower bounds."""
    high_products: Floats
    predictions: Indices
    """Each pattern's prediction is kept here during one trial."""
    undefined: Mask
    """This single flag is set once a product has been NaN, which makes Weka stop."""


@learner.naive_bayes.twin
class NaiveBayes(CompiledLearner[_Memory]):
    def mean_errors(self, parent: Indices, flips: Indices, n_members: int) -> Floats:
        if not compiled_siblings.apply_to(self.columns, self.folds, parent, flips):
            return super().mean_errors(parent, flips, n_members)
        means = self._siblings.mean_errors(parent, flips, n_members > len(parent), self.params["threshold"])
        if (in_doubt := np.isnan(means)).any():
            means[in_doubt] = super().mean_errors(parent, flips[in_doubt], n_members)
        return means

    @cached_property
    def _siblings(self) -> compiled_siblings.Siblings:
        return compiled_siblings.Siblings(self.columns, self.folds, self._priors(), self._workers)

    def _priors(self) -> Floats:
        """Return the priors as trials by classes."""
        columns, folds = self.columns, self.folds
        n_classes, n_trials = columns.n_classes, len(folds.states)
        trials, rows = np.repeat(np.arange(n_trials), np.diff(folds.bounds)), folds.rows[: folds.bounds[-1]]
        held_out = np.bincount(trials * n_classes + columns.labels[rows], columns.labelled[rows], n_trials * n_classes)
        smoothed = np.bincount(columns.labels, columns.labelled, n_classes) - held_out.reshape(n_trials, n_classes) + 1
        return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True))

    def _new_memory(self) -> _Memory:
        columns, folds = self.columns, self.folds
        n_classes, n_trials = columns.n_classes, len(folds.states)
        page = len(columns.values), n_classes
        n_pages = min(n_trials, max(1, _CACHED_FACTORS // math.prod(page)))
        return _Memory(
            least=np.empty((n_pages, *page)),
            most=np.empty((n_pages, *page)),
            owners=np.full((n_pages, len(columns.codes)), -1, np.int64),
            exact=np.empty((n_pages, len(columns.codes)), bool),
            replayed=np.empty(page),
            priors=self._priors(),
            low_products=np.empty(n_classes),
            high_products=np.empty(n_classes),
            predictions=np.empty(len(columns.labels), np.int64),
            undefined=np.zeros(1, bool),
        )

    def _advance(self, batch: Batch, patterns: Patterns, memory: _Memory) -> _Memory:
        _run_trials(self.columns, self.folds, batch, patterns, memory)
        if memory.undefined[0]:
            raise too_large()
        return memory


@step
def _multiply(priors: Floats, factors: Floats, entries: Indices, values: Floats, products: Floats) -> int:
    """Fill in each class's product, kept from underflow as in Weka. Return how often the products were scaled up."""
    if len(priors) == 2:  # in registers, which is several times faster
        first, second, scalings = priors[_FIRST], priors[_SECOND], 0
        for entry in entries:
            first, second = first * factors[entry, _FIRST], second * factors[entry, _SECOND]
            if 0 < max(first, second) < FLOOR and not math.isnan(values[entry]):
                first, second, scalings = first * 1e75, second * 1e75, scalings + 1
        products[_FIRST], products[_SECOND] = first, second
        return scalings
    scalings = 0
    for label in range(len(priors)):
        products[label] = priors[label]
    for entry in entries:
        all_small = True
        for label in range(len(priors)):
            products[label] *= factors[entry, label]
            all_small &= products[label] < FLOOR
        if all_small and not math.isnan(values[entry]):
            scalings += 1
            for label in range(len(priors)):
                products[label] *= 1e75
    return scalings


@step
def _total(products: Floats) -> float:
    total = 0.0
    for product in products:
        total += product
    return total


@step
def _likeliest(products: Floats) -> int:
    """Return the first maximum after normalising, whose rounding can make a tie, or `NO_CLASS` on overflow."""
    total, best, best_share = _total(products), NO_CLASS, 0.0
    for label in range(len(products)):
        share = products[label] / total
        if share > best_share:
            best, best_share = label, share
    return best


@step
def _beyond_doubt(best: int, least: Floats, most: Floats) -> bool:
    clear = best != NO_CLASS and math.isfinite(_total(most))
    for label in range(len(least)):
        clear &= label == best or least[best] > most[label] * (1 + 1e-12)
    return clear


@step
def _predict(
    columns: Columns,
    held_out: Indices,
    batch: Batch,
    patterns: Patterns,
    memory: _Memory,
    bounds: tuple[Floats, Floats],
    exact: bool,
) -> bool:
    """Write the held-out rows' outputs into the batch. Return False if the factors' `bounds` leave one in doubt."""
    with_probabilities = len(batch.probabilities) > 0
    if with_probabilities and not exact:
        return False
    priors, least, most = memory.priors[batch.cursor[TRIAL]], memory.low_products, memory.high_products
    low_factors, high_factors = bounds
    memory.predictions[: batch.cursor[N_PATTERNS]] = _UNKNOWN
    for row in held_out:
        if columns.halt[0]:
            break
        pattern = np.uint64(patterns.of_row[np.uint64(row)])
        if with_probabilities or memory.predictions[pattern] == _UNKNOWN:
            entries = patterns.entries[pattern]
            scalings = _multiply(priors, low_factors, entries, columns.values, least)
            best = memory.predictions[pattern] = _likeliest(least)
            if not exact and not (
                _multiply(priors, high_factors, entries, columns.values, most) == scalings
                and _beyond_doubt(best, least, most)
            ):
                return False
            memory.undefined[0] |= math.isnan(_total(least))
            if with_probabilities:
                total = _total(least)
                for label in range(len(least)):
                    batch.probabilities[row, label] = least[label] / total
        batch.predictions[np.uint64(row)] = memory.predictions[pattern]
    return True


@step
def _look_up(columns: Columns, members: Indices, trial: int, held_out: Indices, memory: _Memory) -> bool:
    """Make sure that the trial's page holds the members' bounds, and return whether they are exact."""
    page, exact = trial % len(memory.owners), True
    for column in members:
        if memory.owners[page, column] != trial and not columns.halt[0]:
            memory.owners[page, column] = trial
            memory.exact[page, column] = bound_factors(columns, column, held_out, memory.least[page], memory.most[page])
        exact &= memory.exact[page, column]
    return exact


@routine
def _replay(columns: Columns, folds: Folds, members: Indices, trial: int, factors: Floats, priors: Floats) -> None:
    """Fill in the factors and the priors as Weka rounds them."""
    training = list_training_rows(folds, trial)
    training = training[: labelled_only(training, columns.labelled)]
    overlooks, held_out = sort_as_weka(columns, members, training), folds.rows[fold_of(folds, trial)]
    for place in range(len(members)):
        replay_factors(columns, members[place], overlooks[place], training, held_out, factors)
    total = float(len(priors))
    priors[:] = 1.0
    for row in training:
        priors[columns.labels[row]] += columns.weights[row]
        total += columns.weights[row]
    for label in range(len(priors)):
        priors[label] /= total


@step
def _run_trial(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, memory: _Memory) -> None:
    trial = batch.cursor[TRIAL]
    held_out, page = folds.rows[fold_of(folds, trial)], trial % len(memory.owners)
    has_bounds = not columns.is_weighted  # they rest on whole counts
    exact = has_bounds and _look_up(columns, batch.members, trial, held_out, memory)
    bounds = memory.least[page], memory.most[page]
    while not (columns.halt[0] or (has_bounds and _predict(columns, held_out, batch, patterns, memory, bounds, exact))):
        _replay(columns, folds, batch.members, trial, memory.replayed, memory.priors[trial])
        bounds, exact, has_bounds = (memory.replayed, memory.replayed), True, True


@kernel
def _run_trials(columns: Columns, folds: Folds, batch: Batch, patterns: Patterns, memory: _Memory) -> None:
    while begin_trial(columns, folds, batch, patterns):
        _run_trial(columns, folds, batch, patterns, memory)
        end_trial(columns, folds, batch, patterns)
