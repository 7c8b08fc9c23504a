"""These are the synthetic problems of Bolon-Canedo et al. (2018). Each has its own columns first, and then noise."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from fsparity.plumbing.arrays import Array

Drawn = tuple[Array, Array]
Groups = tuple[tuple[int, ...], ...]

_DIGITS = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011"
_SEGMENTS = np.array([list(map(int, digit)) for digit in _DIGITS.split()], np.uint8)
_MONK_DOMAINS = (3, 3, 2, 3, 4, 2)
_GENES_IN_GROUP = 10
_GENE_CORRELATION = 0.9
_ONE_CLASS_APART = ((2.76, 0.0, 0.0), (0.0, 2.76, 0.0), (0.0, 0.0, 2.76))
_REDUNDANT_COLUMNS = 50


@dataclass(frozen=True)
class Problem:
    draw: Callable[..., Drawn]
    """Given a generator, n, m and the options, this returns values and class codes. Small integers stay bytes, for
    speed.
    """
    own_columns: int
    relevant: Groups
    """The relevant columns come in groups of interchangeable ones."""
    classes: tuple[int, ...] = (0, 1)
    options: dict[str, Any] = field(default_factory=dict)
    """A study file may set these options. The values are their defaults."""


def _coins(rng: Generator, n: int, m: int) -> Array:
    return np.unpackbits(np.frombuffer(rng.bytes(-(-n * m // 8)), np.uint8), count=n * m).reshape(n, m)


def _corral_2012(rng: Generator, n: int, m: int) -> Drawn:
    x = _coins(rng, n, m)
    return x, (x[:, 0] & x[:, 1]) | (x[:, 2] & x[:, 3])


def _corral(rng: Generator, n: int, m: int) -> Drawn:
    x, y = _corral_2012(rng, n, m)
    x[:, 5] = y ^ (rng.random(n) >= 0.75)
    return x, y


def _led(rng: Generator, n: int, m: int, rotation: bool = False) -> Drawn:
    x = _coins(rng, n, m)
    y = np.arange(n) % 10 if rotation else rng.integers(10, size=n)
    x[:, :7] = _SEGMENTS[y]
    return x, y


def _monk_columns(rng: Generator, n: int, m: int, noise_values: int = 2) -> Array:
    x = _coins(rng, n, m) if noise_values == 2 else rng.integers(1, noise_values + 1, (n, m), np.uint8)
    for column, size in enumerate(_MONK_DOMAINS):
        x[:, column] = rng.integers(1, size + 1, n)
    return x


def _monk1(rng: Generator, n: int, m: int, **options: int) -> Drawn:
    x = _monk_columns(rng, n, m, **options)
    return x, (x[:, 0] == x[:, 1]) | (x[:, 4] == 1)


def _monk2(rng: Generator, n: int, m: int, **options: int) -> Drawn:
    x = _monk_columns(rng, n, m, **options)
    return x, (x[:, :6] == 1).sum(axis=1) == 2


def _monk3(rng: Generator, n: int, m: int, **options: int) -> Drawn:
    x = _monk_columns(rng, n, m, **options)
    clean = ((x[:, 4] == 3) & (x[:, 3] == 1)) | ((x[:, 4] != 4) & (x[:, 1] != 3))
    return x, clean ^ (rng.random(n) < 0.05)


def _odd_ones(width: int, rng: Generator, n: int, m: int) -> Drawn:
    x = _coins(rng, n, m)
    return x, x[:, :width].sum(axis=1) % 2


def _correlate(block: Array, means: Array, correlation: float, rng: Generator) -> None:
    """Turn independent standard normal columns into correlated ones about each row's mean."""
    block *= np.sqrt(1 - correlation)
    block += (means + np.sqrt(correlation) * rng.standard_normal(len(block)))[:, None]


def _mix(block: Array, means: Array, correlation: float, rng: Generator) -> None:
    """Correlate as `_correlate` does, but with a mistake that makes the columns far noisier.

    The mistake is to multiply by the correlation matrix itself, and not by its factor.
    """
    block[:] = means[:, None] + (1 - correlation) * block + correlation * block.sum(axis=1, keepdims=True)


def _genes(means: Array, rng: Generator, n: int, m: int, unfactored: bool = False) -> Drawn:
    y = rng.permutation(n) % 3
    x = rng.standard_normal((n, m))
    for group, class_means in enumerate(means):
        block = x[:, group * _GENES_IN_GROUP :][:, :_GENES_IN_GROUP]
        (_mix if unfactored else _correlate)(block, class_means[y], _GENE_CORRELATION, rng)
    uniform = x[:, len(means) * _GENES_IN_GROUP + 1 :: 2]
    uniform[:] = rng.uniform(-1, 1, uniform.shape)
    return x, y


def _redundancy(rng: Generator, n: int, m: int, rho: float) -> Drawn:
    y = rng.permutation(n) < n // 2
    x = rng.standard_normal((n, m))
    _correlate(x[:, :_REDUNDANT_COLUMNS], 2.0 * y - 1, rho, rng)
    return x, y


def _each(*columns: int) -> Groups:
    return tuple((column,) for column in columns)


def _microarray(*means: tuple[float, float, float]) -> Problem:
    genes = len(means) * _GENES_IN_GROUP
    groups = tuple(tuple(range(first, first + _GENES_IN_GROUP)) for first in range(0, genes, _GENES_IN_GROUP))
    return Problem(partial(_genes, np.array(means)), genes, groups, classes=(0, 1, 2))


PROBLEMS = {
    "corral": Problem(_corral, 6, _each(0, 1, 2, 3)),
    "corral-2012": Problem(_corral_2012, 4, _each(0, 1, 2, 3)),
    "led": Problem(_led, 7, _each(*range(7)), classes=tuple(range(10))),
    "monk1": Problem(_monk1, 6, _each(0, 1, 4)),
    "monk2": Problem(_monk2, 6, _each(*range(6))),
    "monk3": Problem(_monk3, 6, _each(1, 3, 4)),
    "xor": Problem(partial(_odd_ones, 2), 2, _each(0, 1)),
    "parity": Problem(partial(_odd_ones, 3), 3, _each(0, 1, 2)),
    "sd1": _microarray((0.0, 3.748, 1.004), (0.0, 1.004, 3.748)),
    "sd2": _microarray((-3.58, 0.0, 3.58), *_ONE_CLASS_APART),
    "sd3": _microarray(*_ONE_CLASS_APART, *_ONE_CLASS_APART),
    "redundancy": Problem(
        _redundancy, _REDUNDANT_COLUMNS, _each(*range(_REDUNDANT_COLUMNS)), classes=(-1, 1), options={"rho": 0.0}
    ),
}
