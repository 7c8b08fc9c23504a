"""This module gives the lines in which each of Weka's searches describes itself and its run."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from fsparity.model.weka import NO_THRESHOLD
from fsparity.native.numerics.quicksort import descending_order
from fsparity.native.searches.enumeration import n_random_subsets
from fsparity.native.searches.trace import Expansion, Generation, InnerRanking, Redundancy
from fsparity.weka_command.echo import echo, inner_ranker, n_candidates, report_frequency, search_percent, start_set
from fsparity.weka_command.native_run import Run
from fsparity.weka_command.printout.evaluations import n_evaluations
from fsparity.weka_syntax.decimals import as_java_double, log10, padded

_GREEDY_RANKING = {
    "forward": """
\tRanking is the order that attributes were added, starting\x20
\twith no attributes. The merit scores in the left column
\tare the goodness of the subset after the adding the
\tcorresponding attribute in the right column to the subset.""",
    "backward": """
\tRanking is the order that attributes were removed, starting\x20
\twith all attributes. The merit scores in the left
\tcolumn are the goodness of the remaining attributes in the
\tsubset after removing the corresponding in the right column
\tattribute from the subset.""",
}


def _start(run: Run, otherwise: str = "no attributes") -> str:
    return f"\tStart set: {start_set(run.search) if run.search.text('-P') else otherwise}"


def _size_of_merit(run: Run) -> float:
    assert run.selection.search_merit is not None
    return abs(run.selection.search_merit)


def _merit(run: Run) -> str:
    return f"\tMerit of best subset found: {padded(_size_of_merit(run), 8, 3, run.search.line)}"


def _threshold(run: Run) -> Iterator[str]:
    if (threshold := run.search.real("-T", NO_THRESHOLD)) != NO_THRESHOLD:
        yield f"\tThreshold for discarding attributes: {padded(threshold, 8, 4, run.search.line)}"


def _evaluated(run: Run, others: int, counts_start: bool = False) -> str:
    expansions = [event for event in run.events if isinstance(event, Expansion)]
    capacity = run.search.whole("-S", 1) * (run.table.n_features + 1)
    count = n_evaluations(expansions, run.table.n_features, capacity, counts_start) + others
    return f"\tTotal number of subsets evaluated: {count}"


def _ranker(run: Run) -> Iterator[str]:
    yield "\tAttribute ranking."
    if run.search.text("-P"):
        yield f"\tIgnored attributes: {start_set(run.search)}"
    yield from _threshold(run)


def _best_first(run: Run) -> Iterator[str]:
    direction = run.params["direction"]
    yield "\tBest first."
    yield _start(run, start_set(run.search) or "no attributes")
    yield f"\tSearch direction: {direction.replace('bidi', 'bi-di')}"
    yield f"\tStale search after {run.params['stale_limit']} node expansions"
    yield _evaluated(run, others=run.params["start"] is not None or direction == "backward")
    yield _merit(run)


def _greedy(run: Run) -> Iterator[str]:
    direction = run.params["direction"]
    yield f"\tGreedy Stepwise ({direction}s)."
    yield _start(run, "all attributes" if direction == "backward" else "no attributes")
    if run.params["full_ranking"]:
        yield from (_GREEDY_RANKING[direction], *_threshold(run))
    else:
        yield _merit(run)


def _genetic(run: Run) -> Iterator[str]:
    params, line, frequency = run.params, run.search.line, report_frequency(run.search)
    yield from ("\tGenetic search.", _start(run))
    yield f"\tPopulation size: {params['population_size']}"
    yield f"\tNumber of generations: {params['generations']}"
    yield f"\tProbability of crossover: {padded(params['crossover'], 6, 3, line)}"
    yield f"\tProbability of mutation: {padded(params['mutation'], 6, 3, line)}"
    yield f"\tReport frequency: {frequency}"
    yield f"\tRandom number seed: {params['search_seed']}"
    generations = [event for event in run.events if isinstance(event, Generation)]
    for number, generation in enumerate(generations):
        if number == len(generations) - 1 or number % (frequency or len(generations)) == 0:
            yield from ("", f"Generation: {number}" if number else "Initial population", "merit   \tscaled  \tsubset")
            for subset, merit, fitness in zip(*generation, strict=True):
                members = "".join(
                    f"{run.table.attribute_of(column) + 1} " for column in np.flatnonzero(subset).tolist()
                )
                yield f"{padded(abs(merit), 8, 5, line)}\t{padded(fitness, 8, 5, line)}\t{members}"


def _linear_forward(run: Run) -> Iterator[str]:
    params = run.params
    yield from ("\tLinear Forward Selection.", _start(run))
    yield f"\tForward selection method: {'floating ' * params['floating']}forward selection"
    yield f"\tStale search after {params['stale_limit']} node expansions"
    yield f"\tLinear Forward Selection Type: {'fixed-width' if params['fixed_width'] else 'fixed-set'}"
    yield f"\tNumber of top-ranked attributes that are used: {n_candidates(run.search)}"
    yield _evaluated(run, others=run.table.n_features * params["rank_first"], counts_start=True)
    yield _merit(run)


def _rank_search(run: Run) -> Iterator[str]:
    table, ranker, merit = run.table, inner_ranker(run.search), _size_of_merit(run)
    yield "\tRankSearch :"
    yield "\tAttribute evaluator : " + "".join(f"{word} " for word in (ranker.full_name, *echo(ranker)))
    yield "\tAttribute ranking : "
    ranking = next(event.columns for event in run.events if isinstance(event, InnerRanking))
    width = int(log10(len(ranking)) + 1)
    for column in ranking.tolist():
        yield f"\t {table.attribute_of(column) + 1:{width}} {table.features[column]}"
    decimals = int(abs(log10(merit % 1)) + 3) if merit % 1 > 0 else 2
    whole = int(abs(log10(merit))) + 2 if 0 < merit < math.inf else 3
    yield f"\tMerit of best subset found : {padded(merit, whole + decimals, decimals, run.search.line)}"


def _exhaustive(run: Run) -> Iterator[str]:
    yield from ("\tExhaustive Search.", _start(run), f"\tNumber of evaluations: {2**run.table.n_features}", _merit(run))


def _random(run: Run) -> Iterator[str]:
    count = n_random_subsets(run.table.n_features, run.params["search_percent"])
    yield from ("\tRandom search.", _start(run))
    yield f"\tNumber of iterations: {count} ({search_percent(run.search)}% of the search space)"
    yield _merit(run)


def _fcbf(run: Run) -> Iterator[str]:
    table, relevance = run.table, run.selection.scores
    assert relevance is not None
    dropped_by = {
        column: f"{table.attribute_of(event.leader) + 1:5} ; {as_java_double(overlap)}"
        for event in run.events
        if isinstance(event, Redundancy)
        for column, overlap in zip(event.columns.tolist(), event.overlaps.tolist(), strict=True)
    }
    yield from (*_ranker(run), "", "", "     J || SU(j,Class) ||    I || SU(i,j). ")
    for column in descending_order(relevance).tolist():
        own = f"{table.attribute_of(column) + 1:6} ; {padded(relevance[column], 12, 7)}"
        yield f"{own} ; {dropped_by.get(column, '    *')}"


def _interact(run: Run) -> Iterator[str]:
    yield "\tINTERACT."


SEARCH_LINES: dict[str, Callable[[Run], Iterator[str]]] = {
    "BestFirst": _best_first,
    "ExhaustiveSearch": _exhaustive,
    "FCBFSearch": _fcbf,
    "GeneticSearch": _genetic,
    "GreedyStepwise": _greedy,
    "INTERACT": _interact,
    "LinearForwardSelection": _linear_forward,
    "RandomSearch": _random,
    "RankSearch": _rank_search,
    "Ranker": _ranker,
}
