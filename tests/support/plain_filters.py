"""Slow, obvious twins of the native filters. They share no code with them and need neither Java nor Octave."""

import math
from collections import Counter, defaultdict
from decimal import Decimal
from functools import cache

import numpy as np

LN2 = math.log(2)


@cache
def ln(x):
    return float(Decimal(float(x)).ln())


def f(x):
    return x * ln(x) if x > 0 else 0.0


def total(terms):
    """Left to right; the built-in sum compensates for rounding in newer Pythons."""
    result = 0.0
    for term in terms:
        result += term
    return result


def entropy(counts):
    return (f(total(counts)) - total(map(f, counts))) / (total(counts) * LN2)


def conditional_entropy(table):
    terms = [term for row in table for term in (*map(f, row), -f(total(row)))]
    return -total(terms) / (total(map(total, table)) * LN2)


def quicksorted(scores):
    order = list(range(len(scores)))

    def exchange(a, b):
        order[a], order[b] = order[b], order[a]

    def sort(low, high):
        middle = (low + high) // 2
        for a, b in [(low, high)] if high - low == 1 else [(low, middle), (low, high), (middle, high)]:
            if high > low and scores[order[a]] > scores[order[b]]:
                exchange(a, b)
        if high - low < 3:
            return
        exchange(middle, high - 1)
        pivot, i, j = scores[order[high - 1]], low, high - 1
        while True:
            i = next(at for at in range(i + 1, high + 1) if scores[order[at]] >= pivot)
            j = next(at for at in range(j - 1, low - 1, -1) if scores[order[at]] <= pivot)
            if i >= j:
                break
            exchange(i, j)
        exchange(i, high - 1)
        sort(low, i - 1)
        sort(i + 1, high)

    sort(0, len(order) - 1)
    return order


def mdl_cuts(pairs, n_classes):
    """`pairs` are (value, label), sorted."""

    def counts(part):
        return [sum(label == wanted for _, label in part) for wanted in range(n_classes)]

    def split_entropy(at):
        return conditional_entropy([counts(pairs[:at]), counts(pairs[at:])])

    def price(part):
        return np.count_nonzero(counts(part)) * entropy(counts(part))

    gaps = [at for at in range(1, len(pairs)) if pairs[at - 1][0] < pairs[at][0]]
    if not gaps:
        return []
    at = min(gaps, key=split_entropy)
    gain = entropy(counts(pairs)) - split_entropy(at)
    delta = ln(3 ** np.count_nonzero(counts(pairs)) - 2) / LN2 - (price(pairs) - price(pairs[at:]) - price(pairs[:at]))
    if gain <= 0 or gain <= (ln(len(gaps)) / LN2 + delta) / len(pairs):
        return []
    return [*mdl_cuts(pairs[:at], n_classes), (pairs[at - 1][0] + pairs[at][0]) / 2, *mdl_cuts(pairs[at:], n_classes)]


def variables(table):
    """Each column, then the class, as (codes, number of levels); missing is the code after the last level."""
    result = []
    for column, values in enumerate(table.values.T.tolist()):
        known = sorted(pair for pair in zip(values, table.labels, strict=True) if not math.isnan(pair[0]))
        cuts = None if column in table.levels else mdl_cuts(known, table.n_classes)
        count = len(table.levels[column]) if cuts is None else len(cuts) + 1
        codes = [count if math.isnan(x) else int(x) if cuts is None else sum(cut < x for cut in cuts) for x in values]
        result.append((codes, count))
    return [*result, (table.labels.tolist(), table.n_classes)]


def contingency(down, across, separate=False):
    raw = np.zeros((down[1] + 1, across[1] + 1))
    np.add.at(raw, (down[0], across[0]), 1)
    rows, columns, real = raw.sum(axis=1)[:-1], raw.sum(axis=0)[:-1], raw[:-1, :-1]
    if separate or not rows.any() or not columns.any():
        return raw.tolist()
    spread = np.zeros_like(raw)
    spread[:-1, :-1] = (
        real + np.outer(rows / rows.sum(), raw[-1, :-1]) + np.outer(raw[:-1, -1], columns / columns.sum())
    )
    if real.any():
        spread[:-1, :-1] += real / real.sum() * raw[-1, -1]
    else:
        spread[-1, -1] = raw[-1, -1]
    return spread.tolist()


def column_totals(table):
    return [total(column) for column in zip(*table, strict=True)]


def uncertainty(down, across, separate=False):
    table = contingency(down, across, separate)
    rows, cells = total(f(total(row)) for row in table), total(f(cell) for row in table for cell in row)
    whole = f(total(column_totals(table)))
    a, d = total(map(f, column_totals(table))) - whole, rows - whole
    return 0.0 if min(abs(a), abs(d)) < 1e-6 else 2 * ((a - (cells - rows)) / (a + d))


def infogain(table, separate):
    *features, target = variables(table)
    tables = [contingency(feature, target, separate) for feature in features]
    return [entropy(column_totals(counts)) - conditional_entropy(counts) for counts in tables]


def symuncert(table, separate):
    *features, target = variables(table)
    return [uncertainty(feature, target, separate) for feature in features]


def gainratio(table, separate):
    def ratio(counts):
        rows, cells = total(f(total(row)) for row in counts), total(f(cell) for row in counts for cell in row)
        whole = f(total(column_totals(counts)))
        gain, split = total(map(f, column_totals(counts))) - whole - (cells - rows), rows - whole
        return 0.0 if abs(split) < 1e-6 else gain / split

    *features, target = variables(table)
    return [ratio(contingency(feature, target, separate)) for feature in features]


def chi2(table, separate):
    def statistic(counts):
        whole, columns = total(cell for row in counts for cell in row), column_totals(counts)
        pairs = [
            (cell, column * total(row) / whole) for row in counts for cell, column in zip(row, columns, strict=True)
        ]
        return total((seen - expected) * (seen - expected) / expected for seen, expected in pairs if expected >= 1e-6)

    *features, target = variables(table)
    return [statistic(contingency(feature, target, separate)) for feature in features]


def cfs_merit(table, separate):
    columns = variables(table)

    @cache
    def correlation(a, b):
        value = uncertainty(columns[a], columns[b], separate)
        return float(np.float32(value)) if abs(value) >= 1e-6 else float(b != -1)

    def merit(subset):
        terms = [term for a in subset for term in (1, *(2 * correlation(a, b) for b in subset if b < a))]
        return total(correlation(a, -1) for a in subset) / math.sqrt(total(terms)) if terms else 0.0

    return merit


def inconsistency(columns, subset):
    groups = defaultdict(Counter)
    for row, label in enumerate(columns[-1][0]):
        groups[tuple(columns[column][0][row] for column in subset)][label] += 1
    n_samples = len(columns[-1][0])
    return (n_samples - sum(max(classes.values()) for classes in groups.values())) / n_samples


def fcbf(table):
    *features, target = variables(table)
    relevance = [uncertainty(feature, target) for feature in features]
    selected = []
    for q in reversed(quicksorted(relevance)):
        overlaps = [uncertainty(features[p], features[q]) for p in selected]
        if not any(overlap > relevance[q] or abs(overlap - relevance[q]) < 1e-8 for overlap in overlaps):
            selected.append(q)
    return selected


def interact(table, threshold):
    columns = variables(table)
    kept = set(range(table.n_features))
    for column in quicksorted([uncertainty(feature, columns[-1]) for feature in columns[:-1]]):
        if inconsistency(columns, kept - {column}) - inconsistency(columns, kept) < threshold:
            kept.remove(column)
    return sorted(kept)


def mutual_information(a, b):
    shares = {cell: count / len(a) for cell, count in sorted(Counter(zip(b, a, strict=True)).items())}
    of_b, of_a = defaultdict(float), defaultdict(float)
    for (j, i), share in shares.items():
        of_b[j] += share
        of_a[i] += share
    return total(share * math.log(share / of_a[i] / of_b[j]) for (j, i), share in shares.items()) / LN2


def mrmr(columns, labels, scheme):
    relevance = [mutual_information(column, labels) for column in columns]
    first, *rest = sorted(range(len(columns)), key=lambda column: -relevance[column])
    selected = [first]

    @cache
    def redundancy(other, column):
        return mutual_information(columns[other], columns[column])

    def score(column):
        mean = total(redundancy(other, column) for other in selected) / len(selected)
        return relevance[column] - mean if scheme == "mid" else relevance[column] / (mean + 0.01)

    while rest:
        selected.append(max(rest, key=score))
        rest.remove(selected[-1])
    return selected


def relieff(table, k, queries):
    values, labels = table.as_float64(), table.labels
    low, span = np.fmin.reduce(values), np.fmax.reduce(values) - np.fmin.reduce(values)
    z = (values - np.nan_to_num(low)) / np.where(span >= 1e-6, span, np.inf)
    nominal, priors = table.n_levels > 0, np.bincount(labels, minlength=table.n_classes) / len(labels)
    weights = np.zeros(table.n_features)
    for query in queries:
        known, either_missing = np.fmax(z, z[query]), np.isnan(z + z[query])
        as_numbers = np.where(either_missing, np.nan_to_num(np.maximum(known, 1 - known), nan=1), abs(z - z[query]))
        as_levels = np.where(either_missing, 1 - 1 / np.maximum(table.n_levels, 1), values != values[query])
        differences = np.where(nominal, as_levels, as_numbers)
        distances, slots = differences.cumsum(axis=1)[:, -1].tolist(), defaultdict(list)
        for row, label in enumerate(labels.tolist()):
            held = slots[label]
            if row != query and len(held) < k:
                held.append(row)
            elif row != query and distances[row] < distances[farthest := max(held, key=distances.__getitem__)]:
                held[held.index(farthest)] = row
        own = labels[query]
        for row in slots[own]:
            weights -= differences[row] / len(slots[own])
        for label in sorted(slots.keys() - {own}):
            for row in slots[label]:
                factor = 1.0 if table.n_classes == 2 else priors[label] / (1 - priors[own])
                weights += factor * (differences[row] / len(slots[label]))
    return weights * (1 / len(queries))


def best_first(merit, n_features, direction, limit):
    best = tuple(range(n_features)) if direction == "backward" else ()
    open_list, stale = [best], 0
    while stale < limit and open_list:
        parent, stale = open_list.pop(0), stale + 1
        added = [tuple(sorted((*parent, column))) for column in range(n_features) if column not in parent]
        removed = [tuple(other for other in parent if other != column) for column in parent]
        for child in {"forward": added, "backward": removed, "bidirectional": added + removed}[direction]:
            gain = merit(child) - merit(best)
            if gain > 1e-5 if len(child) > len(parent) else gain > 0 or (gain == 0 and len(child) < len(best)):
                best, stale = child, 0
            open_list = sorted([*open_list, child], key=lambda subset: -merit(subset))[:limit]
    return list(best)
