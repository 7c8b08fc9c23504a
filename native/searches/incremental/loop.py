"""This is the greedy loop that every criterion shares.

The most relevant feature comes first. At each later step, estimates rule out most candidates, and the original's own
arithmetic decides among the rest.
"""

from typing import Literal, NamedTuple

import numpy as np

from fsparity.native.evaluators.pairs.measures import Arithmetic, Measures
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.incremental.criterion import Criterion
from fsparity.native.searches.incremental.exact import ExactMerits
from fsparity.native.searches.incremental.tally import new_tally
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats, Indices

IfWorthless = Literal["go on", "stop", "take the first column"]


class Original(NamedTuple):
    """An `Original` declares the details in which the programs for one criterion differ."""

    arithmetic: Arithmetic | None = None
    """Without this, the measures are taken to be exact."""
    ties: Literal["first column", "more relevant"] = "first column"
    if_worthless: IfWorthless = "go on"
    """This is done when no merit is above 0. The first column is taken with a merit of 0, even if it is chosen."""
    pool: int | None = None
    """Only this many most relevant features compete."""
    gives_merits: bool = False
    """If this is true, the merits that are returned are the original's, and not estimates."""


class Choices(NamedTuple):
    """Each array is in the order of choice."""

    ranking: Indices
    merits: Floats
    totals: Floats
    """A choice's total is the sum, or the least, of its estimated terms."""


def choose(measures: Measures, criterion: Criterion, original: Original, wanted: int, workers: Workers) -> Choices:
    relevance, n_features = measures.relevance, len(measures.relevance)
    pool = np.argsort(-relevance, kind="stable")[: original.pool] if original.pool else np.arange(n_features)
    ranking = np.zeros(min(wanted, len(pool)), np.int64)
    tally = new_tally(measures, criterion, len(ranking) / len(pool), workers)
    totals, is_worthless = tally.totals, np.zeros(len(ranking), bool)
    exact = ExactMerits(original.arithmetic, criterion, totals, ranking) if original.arithmetic else None
    floor = -np.inf if original.if_worthless == "go on" else 0.0

    def best_of(columns: Indices, count: int) -> int | None:
        if len(columns) > 1:
            columns = np.sort(columns)
            if original.ties == "more relevant":
                columns = columns[np.argsort(-relevance[columns], kind="stable")]
        first = int(columns[0])
        if len(columns) == 1 and floor < 0:
            return first
        is_worthy = criterion.merit(relevance[first], totals.total[first], count, -totals.doubt) > floor
        if exact is None or (len(columns) == 1 and is_worthy):
            return first if is_worthy else None
        return exact.best(columns, count, floor)

    ranking[0] = most_relevant(measures, original.arithmetic, 1)[0]
    candidates = tally.arranged(pool[pool != ranking[0]])
    for count in range(1, len(ranking)):
        places = tally.contenders(candidates, ranking[:count])
        best = best_of(candidates[places], count)
        if best is None and original.if_worthless == "stop":
            ranking, is_worthless = ranking[:count], is_worthless[:count]
            break
        if best is None:
            is_worthless[count], candidates = True, candidates[candidates != 0]
        else:
            place = places[0] if len(places) == 1 else (candidates == best).argmax()
            ranking[count], candidates[place:-1], candidates = best, candidates[place + 1 :], candidates[:-1]
        progress.advance("Ranking", count + 1, len(ranking))

    merits, steps = np.zeros(len(ranking)), np.flatnonzero(~is_worthless)[1:]
    if exact is not None and original.gives_merits:
        merits[0], merits[steps] = exact.relevance(ranking[:1])[0], exact.of(ranking[steps], steps)
    else:
        later = ranking[steps]
        merits[0], merits[steps] = relevance[ranking[0]], criterion.merit(relevance[later], totals.total[later], steps)
    return Choices(ranking, merits, totals.total[ranking])


def most_relevant(measures: Measures, arithmetic: Arithmetic | None, wanted: int) -> Indices:
    """Return the most relevant columns in order, with the first of equal ones first."""
    relevance = measures.relevance
    columns = np.flatnonzero(relevance >= np.partition(relevance, -wanted)[-wanted] - 2 * measures.doubt)
    if arithmetic is None or len(columns) == 1:
        return columns[np.argsort(-relevance[columns], kind="stable")[:wanted]]
    columns = arithmetic.distinct(columns) if wanted == 1 else columns
    return columns[np.argsort(-arithmetic.relevance(columns), kind="stable")[:wanted]]
