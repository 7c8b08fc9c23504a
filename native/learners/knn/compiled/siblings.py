"""With complete, two-valued columns, the nearest neighbour is found for all children of a subset at once.

One more column adds 0 or 1 to a distance. So a child's nearest rows are the parent's nearest that agree in that column;
or, if none does, all of those, and the rows that were one bit farther and agree.
"""

import numpy as np

from fsparity.native.learners.columns import Columns
from fsparity.native.learners.folds import MAX_REPEATS, Folds, fold_of, mean_if_settled
from fsparity.native.runtime.instructions import bits_below, lowest_bit, popcount
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Array, Floats, Indices

_MOST_MEMBERS, _FEWEST_CHILDREN, _FEWEST_ROWS = 62, 4, 128
# Where more rows share a pattern, or there are fewer children for each such twin, merging the twins is faster.
_MOST_TWINS, _CHILDREN_A_TWIN = 8, 14
_STEPS_A_CALL = 1 << 28
_NEAREST, _NEXT = range(2)


def apply_to(columns: Columns, parent: Indices, added: Indices) -> bool:
    fits = len(parent) <= _MOST_MEMBERS and len(added) >= _FEWEST_CHILDREN
    most_twins = min(_MOST_TWINS, len(added) / _CHILDREN_A_TWIN)
    pays = fits and _FEWEST_ROWS <= len(columns.labels) <= min(most_twins * 2 ** len(parent), 2 * columns.n_labelled)
    return bool(pays and columns.two_valued[parent].all() and columns.two_valued[added].all())


def mean_errors(
    columns: Columns, folds: Folds, parent: Indices, added: Indices, threshold: float, workers: Workers
) -> Floats:
    words = (columns.codes[parent].astype(np.int64) << np.arange(len(parent))[:, None]).sum(axis=0)
    bits = np.ascontiguousarray(columns.codes[added].T, np.uint8)

    def mistakes_in(trial: int) -> Indices:
        held_out = folds.rows[fold_of(folds, trial)]
        is_training = columns.labelled > 0
        is_training[held_out] = False
        held_out, training = held_out[columns.labelled[held_out] > 0], is_training.nonzero()[0]
        mistakes = np.zeros(len(added), np.int64)
        for span in spans(len(held_out), _STEPS_A_CALL // (folds.n_samples + columns.n_classes * len(added))):
            _add_mistakes(words, bits, columns.labels, columns.n_classes, training, held_out[slice(*span)], mistakes)
            workers.checkpoint()
        return mistakes

    errors, means = np.empty((len(added), MAX_REPEATS)), np.empty(len(added))
    unsettled = list(range(len(added)))
    for repeat in range(MAX_REPEATS):
        trials = range(repeat * folds.n_folds, (repeat + 1) * folds.n_folds)
        errors[:, repeat] = np.sum(workers.map(mistakes_in, trials), axis=0) / columns.n_labelled
        for child in unsettled.copy():
            means[child], is_settled = mean_if_settled(errors[child, : repeat + 1], threshold)
            if is_settled:
                unsettled.remove(child)
        if not unsettled:
            break
    return means


@kernel
def _add_mistakes(
    words: Indices,
    bits: Array,
    labels: Indices,
    n_classes: int,
    training: Indices,
    held_out: Indices,
    mistakes: Indices,
) -> None:
    """Add each child's mistakes. `words` has each row's bits in the parent, and `bits` is rows by added columns."""
    trained, distances = np.empty(len(training), np.int64), np.full(len(training) + 64, 255, np.uint8)
    for place in range(len(training)):
        trained[place] = words[training[place]]
    agreeing, nearest = np.empty((2, n_classes, len(mistakes)), np.int32), np.empty(n_classes, np.int32)
    for row in held_out:
        own, least = words[row], np.uint8(_MOST_MEMBERS)
        for place in range(len(trained)):
            distances[place] = popcount(np.uint64(own ^ trained[place]))
        for place in range(len(trained)):
            least = min(least, distances[place])
        agreeing[:], nearest[:] = 0, 0
        for start in range(0, len(trained), 64):
            close = bits_below(distances, start, least + 2.0)
            while close:
                place = start + lowest_bit(close)
                close &= close - np.uint64(1)
                other, ring = training[place], distances[place] - least
                counts, mine, theirs = agreeing[ring, labels[other]], bits[row], bits[other]
                nearest[labels[other]] += ring == _NEAREST
                for child in range(len(counts)):
                    counts[child] += mine[child] == theirs[child]
        for child in range(len(mistakes)):
            mistakes[child] += _winner(agreeing, nearest, child) != labels[row]


@step
def _winner(agreeing: Array, nearest: Array, child: int) -> int:
    any_agrees, best, most = False, 0, 0
    for label in range(len(nearest)):
        any_agrees |= agreeing[_NEAREST, label, child] > 0
    for label in range(len(nearest)):
        votes = agreeing[_NEAREST, label, child] if any_agrees else nearest[label] + agreeing[_NEXT, label, child]
        best, most = label if votes > most else best, max(most, votes)
    return best
