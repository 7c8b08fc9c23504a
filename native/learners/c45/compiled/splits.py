"""This module chooses a node's test by gain ratio, from one histogram of its rows over the subset's entries."""

import math
from typing import NamedTuple

import numpy as np

from fsparity.native.learners.c45.compiled.memo import (
    ABOVE_CUT,
    BELOW_CUT,
    GAIN,
    IS_SCORED,
    NO_RECORD,
    RATIO,
    Memo,
    empty_memo,
    record_of,
)
from fsparity.native.learners.c45.compiled.nodes import (
    BRANCH_TAKEN,
    LABEL,
    PATTERN,
    START,
    STOP,
    TEST_ABOVE,
    Tree,
    total_of,
)
from fsparity.native.learners.c45.splits import LEAST_GAP, UNUSABLE
from fsparity.native.learners.c45.tree import EPSILON
from fsparity.native.learners.columns import Columns
from fsparity.native.numerics.logarithm import LN2, xlogx_table
from fsparity.native.runtime.instructions import lowest_bit
from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Array, Floats, Indices

NO_SPLIT = -1
_LEAST_TO_REMEMBER = 8  # a lighter node is scored sooner than looked up
BELOW, ABOVE = range(2)
_KNOWN, _LEFT = range(2)


class Scores(NamedTuple):
    histogram: Floats
    """The node's weights are held as entries by classes. They are all 0 between nodes."""
    marks: Array
    """There is a bit for each of a column's entries. All are 0 between uses."""
    occupied: Indices
    """This lists in ascending order the entries of one column that the node's rows have, except that for missing."""
    sides: Floats
    """The two rows hold the class weights of the `_KNOWN` rows, and of those `_LEFT` of a cut."""
    whole_sides: Indices
    gains: Floats
    """This and `ratios` have a place for each member. The gain is `UNUSABLE` if the member allows no test."""
    ratios: Floats
    around_cut: Indices
    """Each numeric member has here the occupied entries just BELOW and ABOVE its best cut."""
    xlogx: Floats
    least_leaf: float
    unscored: Indices
    """This lists the places of the members that the memo does not know at the node in hand."""
    memo: Memo


def empty_scores(columns: Columns, least_leaf: float) -> Scores:
    widest, n_features = int(np.diff(columns.starts).max()), len(columns.codes)
    return Scores(
        histogram=np.zeros((len(columns.values), columns.n_classes)),
        marks=np.zeros(widest // 64 + 1, np.uint64),
        occupied=np.empty(widest, np.int64),
        sides=np.empty((2, columns.n_classes)),
        whole_sides=np.empty((2, columns.n_classes), np.int64),
        gains=np.zeros(n_features),
        ratios=np.zeros(n_features),
        around_cut=np.empty((n_features, 2), np.int64),
        xlogx=xlogx_table(len(columns.labels) + 1),
        least_leaf=least_leaf,
        unscored=np.empty(n_features, np.int64),
        memo=empty_memo(len(columns.labels), n_features),
    )


@step
def _xlogx(scores: Scores, weight: float) -> float:
    whole = int(weight)
    if whole == weight:
        return float(scores.xlogx[whole])
    return 0.0 if weight < EPSILON else weight * math.log(weight)


@step
def _list_occupied(
    tree: Tree, entries: Indices, node: int, place: int, first: int, missing: int, scores: Scores
) -> int:
    """Fill in `occupied`, by looking at every entry if they are few, and else by marking those of the rows."""
    start, stop, count = tree.nodes[node, START], tree.nodes[node, STOP], 0
    if missing - first <= stop - start:
        for entry in range(first, missing):
            weight = 0.0
            for label in range(scores.histogram.shape[1]):
                weight += scores.histogram[np.uint64(entry), label]
            scores.occupied[np.uint64(count)] = entry
            count += int(weight > 0)
        return count
    for item in range(start, stop):
        code = entries[np.uint64(tree.items[np.uint64(item), PATTERN]), place] - first
        scores.marks[np.uint64(code >> 6)] |= np.uint64(1) << np.uint64(code & 63)
    for index in range(((missing - first) >> 6) + 1):
        word, scores.marks[index] = scores.marks[index], 0
        while word:
            scores.occupied[np.uint64(count)] = entry = first + 64 * index + lowest_bit(word)
            count += int(entry != missing)
            word &= word - np.uint64(1)
    return count


@step
def _weigh_known(scores: Scores, count: int) -> tuple[float, float]:
    """Return the weight of the rows whose value is known, and their entropy times that weight."""
    known = terms = 0.0
    for label in range(scores.sides.shape[1]):
        weight = 0.0
        for index in range(count):
            weight += scores.histogram[scores.occupied[index], label]
        scores.sides[_KNOWN, label], scores.sides[_LEFT, label] = weight, 0.0
        known, terms = known + weight, terms + _xlogx(scores, weight)
    return known, (_xlogx(scores, known) - terms) / LN2


@step
def gain_of(before: float, terms: float, known: float, total: float) -> float:
    """Return the gain in bits per known row. `terms` is minus the entropy after the test, in nats times weight."""
    gain = before + terms / LN2
    if known != total:
        gain *= 1 - (total - known) / total
    return 0.0 if abs(gain) < EPSILON else gain / known


@step
def _ratio(scores: Scores, gain: float, branch_terms: float, known: float, total: float) -> float:
    spread = (branch_terms - _xlogx(scores, total - known) + _xlogx(scores, total)) / LN2
    return 0.0 if abs(spread) < EPSILON else gain / (spread / total)


@step
def _score_nominal(scores: Scores, count: int, total: float) -> tuple[float, float]:
    known, before = _weigh_known(scores, count)
    terms = branch_terms = 0.0
    large_branches = 0
    for index in range(count):
        branch = 0.0
        for label in range(scores.sides.shape[1]):
            weight = scores.histogram[scores.occupied[index], label]
            branch, terms = branch + weight, terms + _xlogx(scores, weight)
        term = _xlogx(scores, branch)
        terms, branch_terms = terms - term, branch_terms - term
        large_branches += int(scores.least_leaf - branch < EPSILON)
    if large_branches < 2:
        return UNUSABLE, 0.0
    gain = gain_of(before, terms, known, total)
    return gain, _ratio(scores, gain, branch_terms, known, total)


@step
def _cut_terms(scores: Scores, left: float, right: float) -> float:
    terms = 0.0
    for label in range(scores.sides.shape[1]):
        terms += _xlogx(scores, scores.sides[_LEFT, label])
    terms -= _xlogx(scores, left)
    for label in range(scores.sides.shape[1]):
        terms += _xlogx(scores, scores.sides[_KNOWN, label] - scores.sides[_LEFT, label])
    return terms - _xlogx(scores, right)


@step
def _chord(scores: Scores, weight: float) -> float:
    """Interpolate x ln x between whole numbers. This is never too low, and too high by at most 1 / (8 (x - 1))."""
    whole = int(weight)
    below = scores.xlogx[np.uint64(whole)]
    return float(below + (weight - whole) * (scores.xlogx[np.uint64(whole + 1)] - below))


@step
def _cut_terms_at_most(scores: Scores, left: float, right: float) -> float:
    """Return an upper bound on `_cut_terms` that needs no logarithm and rules out most cuts."""
    terms = 0.25 / (min(left, right) - 1) - _chord(scores, left) - _chord(scores, right)
    for label in range(scores.sides.shape[1]):
        terms += _chord(scores, scores.sides[_LEFT, label]) + _chord(
            scores, scores.sides[_KNOWN, label] - scores.sides[_LEFT, label]
        )
    return terms


@step
def least_side(known: float, n_classes: int, least_leaf: float) -> float:
    """Return the least weight that a numeric cut may leave on either side."""
    least = 0.1 * known / n_classes
    return least_leaf if least - least_leaf < EPSILON else 25.0 if least - 25 > EPSILON else least


@step
def _score_numeric(scores: Scores, count: int, total: float, values: Floats, place: int) -> tuple[float, float]:
    known, before = _weigh_known(scores, count)
    least = least_side(known, scores.sides.shape[1], scores.least_leaf)
    left = best = best_left = 0.0
    candidates, best_terms = 0, -before * LN2
    for index in range(count - 1):
        entry, following = scores.occupied[index], scores.occupied[index + 1]
        for label in range(scores.sides.shape[1]):
            scores.sides[_LEFT, label] += scores.histogram[entry, label]
            left += scores.histogram[entry, label]
        if values[entry] + LEAST_GAP < values[following] and least - min(left, known - left) < EPSILON:
            candidates += 1
            if min(left, known - left) > 1.5 and _cut_terms_at_most(scores, left, known - left) < best_terms:
                continue
            terms = _cut_terms(scores, left, known - left)
            gain = gain_of(before, terms, known, total)
            if gain - best > EPSILON:
                best, best_left, best_terms = gain, left, terms
                scores.around_cut[place, BELOW], scores.around_cut[place, ABOVE] = entry, following
    if candidates > 1:
        best -= math.log(candidates) / LN2 / total
    if best < EPSILON:
        return UNUSABLE, 0.0
    return best, _ratio(scores, best, -_xlogx(scores, best_left) - _xlogx(scores, known - best_left), known, total)


@step
def _score_whole(scores: Scores, count: int, weights: Floats, values: Floats, place: int) -> tuple[float, float]:
    """Compute `_score_numeric` where no member misses a value, so that every weight is a whole number."""
    xlogx, sides, n_classes = scores.xlogx, scores.whole_sides, len(weights) - 1
    total, terms = int(weights[n_classes]), 0.0
    for label in range(n_classes):
        sides[_KNOWN, label], sides[_LEFT, label] = int(weights[label]), 0
        terms += xlogx[np.uint64(sides[_KNOWN, label])]
    before, least = (xlogx[total] - terms) / LN2, least_side(weights[n_classes], n_classes, scores.least_leaf)
    left = best_left = candidates = 0
    best, best_terms = 0.0, -before * LN2
    for index in range(count - 1):
        entry, following = np.uint64(scores.occupied[index]), np.uint64(scores.occupied[index + 1])
        on_left = on_right = 0.0
        for label in range(n_classes):
            moved = int(scores.histogram[entry, label])
            sides[_LEFT, label] = own = sides[_LEFT, label] + moved
            left += moved
            on_left += xlogx[np.uint64(own)]
            on_right += xlogx[np.uint64(sides[_KNOWN, label] - own)]
        counts = (values[entry] + LEAST_GAP < values[following]) & (least - min(left, total - left) < EPSILON)
        candidates += counts
        terms = (on_left - xlogx[np.uint64(left)]) + (on_right - xlogx[np.uint64(total - left)])
        if counts & (terms > best_terms):
            terms = on_left - xlogx[left]
            for label in range(n_classes):
                terms += xlogx[sides[_KNOWN, label] - sides[_LEFT, label]]
            terms -= xlogx[total - left]
            gain = gain_of(before, terms, weights[n_classes], weights[n_classes])
            if gain - best > EPSILON:
                best, best_left, best_terms = gain, left, terms
                scores.around_cut[place, BELOW], scores.around_cut[place, ABOVE] = entry, following
    if candidates > 1:
        best -= math.log(candidates) / LN2 / total
    if best < EPSILON:
        return UNUSABLE, 0.0
    return best, _ratio(
        scores, best, -xlogx[best_left] - xlogx[total - best_left], weights[n_classes], weights[n_classes]
    )


@step
def _recall(members: Indices, test: int, branch: int, scores: Scores) -> int:
    """Copy the scores that the memo has, list the other members in `unscored`, and return how many those are."""
    memo, n_unscored = scores.memo, 0
    for place in range(len(members)):
        memo.of_members[place] = record = record_of(memo, test, branch, members[place])
        if record != NO_RECORD and memo.records[record, IS_SCORED]:
            scores.gains[place], scores.ratios[place] = memo.floats[record, GAIN], memo.floats[record, RATIO]
            scores.around_cut[place, BELOW] = memo.records[record, BELOW_CUT]
            scores.around_cut[place, ABOVE] = memo.records[record, ABOVE_CUT]
        else:
            scores.unscored[n_unscored] = place
            n_unscored += 1
    return n_unscored


@step
def _remember(place: int, scores: Scores) -> None:
    memo, record = scores.memo, scores.memo.of_members[place]
    if record != NO_RECORD:
        memo.floats[record, GAIN], memo.floats[record, RATIO] = scores.gains[place], scores.ratios[place]
        memo.records[record, BELOW_CUT] = scores.around_cut[place, BELOW]
        memo.records[record, ABOVE_CUT], memo.records[record, IS_SCORED] = scores.around_cut[place, ABOVE], 1


@step
def _fill_histogram(entries: Indices, places: Indices, tree: Tree, node: int, scores: Scores) -> None:
    for item in range(tree.nodes[node, START], tree.nodes[node, STOP]):
        pattern, label, weight = np.uint64(tree.items[item, PATTERN]), tree.items[item, LABEL], tree.weights[item]
        for place in places:
            scores.histogram[np.uint64(entries[pattern, np.uint64(place)]), np.uint64(label)] += weight


@step
def score_members(columns: Columns, members: Indices, entries: Indices, tree: Tree, node: int, scores: Scores) -> None:
    """Fill in each member's gain and gain ratio at this node, from the memo or from a histogram."""
    total, is_whole = total_of(tree.classes, node), True
    for column in members:
        is_whole &= not columns.incomplete[column]
    test = tree.nodes[node, TEST_ABOVE] if total >= _LEAST_TO_REMEMBER else NO_RECORD
    places = scores.unscored[: _recall(members, test, tree.nodes[node, BRANCH_TAKEN], scores)]
    if len(places):
        _fill_histogram(entries, places, tree, node, scores)
    for place in places:
        if columns.halt[0]:
            return
        first, missing = columns.starts[members[place]], columns.starts[members[place] + 1] - 1
        count = _list_occupied(tree, entries, node, place, first, missing, scores)
        if count < 2:
            scores.gains[place] = UNUSABLE
        elif columns.nominal[members[place]]:
            scores.gains[place], scores.ratios[place] = _score_nominal(scores, count, total)
        elif is_whole:
            scores.gains[place], scores.ratios[place] = _score_whole(
                scores, count, tree.classes[node], columns.values, place
            )
        else:
            scores.gains[place], scores.ratios[place] = _score_numeric(scores, count, total, columns.values, place)
        _remember(place, scores)
        scores.occupied[count] = missing
        for label in range(columns.n_classes):
            for index in range(count + 1):
                scores.histogram[np.uint64(scores.occupied[index]), label] = 0.0


@step
def _many_valued(columns: Columns, column: int, n_training: int) -> bool:
    n_levels = columns.starts[column + 1] - columns.starts[column] - 1
    return bool(columns.nominal[column] and not 0.3 * n_training - n_levels > EPSILON)


@step
def best_place(columns: Columns, members: Indices, scores: Scores, n_training: int) -> int:
    """Return the place of the member with the best ratio among those of at least average gain, or `NO_SPLIT`."""
    all_many_valued = True
    for column in members:
        all_many_valued &= _many_valued(columns, column, n_training)
    total, averaged = 0.0, 0
    for place in range(len(members)):
        if scores.gains[place] != UNUSABLE and (
            all_many_valued or not _many_valued(columns, members[place], n_training)
        ):
            total, averaged = total + scores.gains[place], averaged + 1
    return best_ratio(scores, len(members), total / averaged) if averaged else NO_SPLIT


@step
def best_ratio(scores: Scores, n_members: int, average_gain: float) -> int:
    best, highest = NO_SPLIT, 0.0
    for place in range(n_members):
        better = (scores.gains[place] >= average_gain - 1e-3) & (scores.ratios[place] - highest > EPSILON)
        best, highest = place if better else best, scores.ratios[place] if better else highest
    return best
