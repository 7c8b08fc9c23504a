"""This is Goldberg's simple genetic algorithm (1989), as in Weka's GeneticSearch.

Each generation keeps two copies of its fittest member, and breeds the rest from parents drawn by their fitness, with
one-point crossover and mutation. A member has a bit for each of Weka's attributes, so the place of the class, whose bit
stays off, changes the result.
"""

import math

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.numerics.java_random import draw_below, draw_int, draw_real, seeded
from fsparity.native.runtime.jit import kernel, step
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.course import subset_search
from fsparity.native.searches.subsets import (
    Improvements,
    SubsetEvaluator,
    mask_of,
    start_of,
)
from fsparity.native.searches.trace import Generation, record
from fsparity.plumbing import progress
from fsparity.plumbing.arrays import Floats, Indices, Mask
from fsparity.plumbing.errors import TooLargeError
from fsparity.plumbing.memory import free_bytes
from fsparity.tabular.table import Table

_NEARLY_EQUAL = 1e-6
_BYTES_PER_BIT, _ALWAYS_FITS = 16, 1 << 24


@subset_search
def genetic(evaluator: SubsetEvaluator, table: Table, params: Params, workers: Workers) -> Improvements:
    state, target = seeded(params["search_seed"]), table.target_attribute
    _check_room(params["population_size"], evaluator.n_features)
    population = np.zeros((params["population_size"], evaluator.n_features + 1), bool)
    if params["start"] is not None:
        population[0] = np.insert(mask_of(start_of(evaluator, params), evaluator.n_features), target, False)
    _draw_members(state, population[int(params["start"] is not None) :], target)
    best, best_merit = None, math.nan
    for generation in range(params["generations"] + 1):
        subsets = np.delete(population, target, axis=1)
        merits, sizes = evaluator.merits_of(subsets), subsets.sum(axis=1)
        fitness, has_converged = _fitness(merits)
        record(Generation(subsets, merits, fitness))
        leader = int(sizes.argmin()) if has_converged else _champion(merits, sizes)
        if best is None or _takes_over(merits[leader], sizes[leader], best_merit, len(best)):
            best, best_merit = np.flatnonzero(subsets[leader]), merits[leader]
            yield best, best_merit
        if has_converged and generation > 0:
            break
        elite = _champion(fitness, sizes)
        population = _breed(state, population, fitness, elite, target, params["crossover"], params["mutation"])
        workers.checkpoint()
        progress.advance("Breeding subsets", generation, params["generations"])


def _check_room(n_members: int, n_features: int) -> None:
    needed = n_members * (n_features + 1) * _BYTES_PER_BIT
    if needed > _ALWAYS_FITS and needed > (free := free_bytes()):
        what = f"A population of {n_members:,} subsets of {n_features:,} features"
        raise TooLargeError(what, needed, free, "Give a smaller population_size, which is Weka's -Z.")


def _fitness(merits: Floats) -> tuple[Floats, bool]:
    """Return the merits, scaled to put the best at twice the mean or else the worst at 0, and whether all are equal."""
    low, high = (merits[0], merits[0]) if np.isnan(merits[0]) else (np.nanmin(merits), np.nanmax(merits))
    mean = merits.cumsum()[-1] / len(merits)
    with np.errstate(all="ignore"):
        if low > 2 * mean - high:
            slope, offset = mean / (high - mean), mean * (high - 2 * mean) / (high - mean)
        else:
            slope, offset = mean / (mean - low), -low * mean / (mean - low)
        fitness = merits if np.isinf(slope) or np.isinf(offset) else np.abs(slope * merits + offset)
    return fitness, not high - low > 0


@kernel
def _takes_over(value: float, size: int, best_value: float, best_size: int) -> bool:
    return value > best_value or (abs(value - best_value) < _NEARLY_EQUAL and size < best_size)


@kernel
def _champion(values: Floats, sizes: Indices) -> int:
    champion, to_beat = 0, -np.inf
    for member in range(len(values)):
        if _takes_over(values[member], sizes[member], to_beat, sizes[champion]):
            champion, to_beat = member, values[member]
    return champion


@kernel
def _draw_members(state: Indices, population: Mask, target: int) -> None:
    """Switch on a random number of bits in each member. `population` is members by attributes."""
    n_attributes = population.shape[1]
    for member in range(len(population)):
        drawn = draw_int(state)
        remainder = abs(drawn) % n_attributes * (-1 if drawn < 0 else 1)
        for _ in range(max(1, abs(remainder - 1))):
            attribute = target
            while attribute == target:
                attribute = abs(draw_int(state)) % n_attributes
            population[member, attribute] = True


@step
def _draw_parent(state: Indices, fitness: Floats, total: float) -> int:
    wanted, running = draw_real(state) * total, 0.0
    for member in range(len(fitness)):
        running += fitness[member]
        if running >= wanted:
            return member
    return len(fitness) - 1


@kernel
def _breed(
    state: Indices, population: Mask, fitness: Floats, elite: int, target: int, crossover: float, mutation: float
) -> Mask:
    """Return the next generation."""
    (n_members, n_attributes), bred, total = population.shape, np.empty_like(population), 0.0
    for value in fitness:
        total += value
    for pair in range(0, n_members, 2):
        mother = father = elite
        if pair > 0:
            mother = _draw_parent(state, fitness, total)
            father = _draw_parent(state, fitness, total)
        cut = 0
        if mother != father and draw_real(state) < crossover and n_attributes >= 3:
            cut = abs(draw_int(state)) % (n_attributes - 2) + 1
        for attribute in range(n_attributes):
            bred[pair, attribute] = population[father if attribute < cut else mother, attribute]
            bred[pair + 1, attribute] = population[mother if attribute < cut else father, attribute]
        if mother != father:
            for child in range(pair, pair + 2):
                for attribute in range(n_attributes):
                    bred[child, attribute] ^= (draw_real(state) < mutation) & (attribute != target)
        elif pair > 0:
            attribute = target
            while attribute == target:
                attribute = draw_below(state, n_attributes)
            bred[pair, attribute] ^= True
    return bred
