"""These are the public generators. Each returns `X` (float64), `y`, and the relevant columns, counting from 0."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from fsparity.plumbing.arrays import Floats, Indices
from fsparity.plumbing.errors import InputError
from fsparity.study.datasets.generators import PROBLEMS

Synthetic = tuple[Floats, Indices, Indices]
Seed = int | np.random.Generator | np.random.RandomState | None


def _make(name: str, n_samples: int, n_features: int, random_state: Seed, **options: Any) -> Synthetic:
    problem = PROBLEMS[name]
    for argument, value, least in (("n_samples", n_samples, 1), ("n_features", n_features, problem.own_columns)):
        if not isinstance(value, Integral) or value < least:
            raise InputError(f"{argument}={value!r} is not valid for {name}. Give a whole number of at least {least}.")
    seed = random_state.randint(2**31) if isinstance(random_state, np.random.RandomState) else random_state
    values, codes = problem.draw(np.random.default_rng(seed), int(n_samples), int(n_features), **options)
    groups = np.array(problem.relevant, np.int64)
    labels = np.array(problem.classes, np.int64)[codes.astype(np.int64)]
    return values.astype(np.float64, copy=False), labels, groups[:, 0] if groups.shape[1] == 1 else groups


def make_corral(
    n_samples: int = 128, n_features: int = 8, *, correlated: bool = True, random_state: Seed = None
) -> Synthetic:
    """The class is (x0 and x1) or (x2 and x3). Fair coins fill the other columns.

    Parameters
    ----------
    n_samples, n_features : int
    correlated : bool
        Whether x5 equals the class three times in four, although it is not relevant.
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        The relevant columns, which are among the first.
    """
    return _make("corral" if correlated else "corral-2012", n_samples, n_features, random_state)


def make_led(
    n_samples: int = 128, n_features: int = 8, *, rotation: bool = False, random_state: Seed = None
) -> Synthetic:
    """The class is the digit that seven segments show, without noise. Fair coins fill the other columns.

    Parameters
    ----------
    n_samples, n_features : int
    rotation : bool
        Whether row i shows i mod 10, and not a random digit.
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        The relevant columns, which are among the first.
    """
    return _make("led", n_samples, n_features, random_state, rotation=rotation)


def make_monk1(n_samples: int = 128, n_features: int = 8, *, random_state: Seed = None) -> Synthetic:
    """The class is x0 = x1 or x4 = 1.

    The first six columns take 3, 3, 2, 3, 4 and 2 values, from 1. Fair coins fill the other columns.

    Parameters
    ----------
    n_samples, n_features : int
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        The relevant columns, which are among the first.
    """
    return _make("monk1", n_samples, n_features, random_state)


def make_monk2(n_samples: int = 128, n_features: int = 8, *, random_state: Seed = None) -> Synthetic:
    """The class is whether exactly two of the first six columns equal 1. The columns are those of `make_monk1`.

    Parameters
    ----------
    n_samples, n_features : int
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        The relevant columns, which are among the first.
    """
    return _make("monk2", n_samples, n_features, random_state)


def make_monk3(n_samples: int = 128, n_features: int = 8, *, random_state: Seed = None) -> Synthetic:
    """The class is (x4 = 3 and x3 = 1) or (x4 != 4 and x1 != 3), with 5% flipped. The columns are `make_monk1`'s.

    Parameters
    ----------
    n_samples, n_features : int
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        The relevant columns, which are among the first.
    """
    return _make("monk3", n_samples, n_features, random_state)


def make_xor(n_samples: int = 128, n_features: int = 8, *, random_state: Seed = None) -> Synthetic:
    """The class is x0 xor x1. Fair coins fill the other columns.

    Parameters
    ----------
    n_samples, n_features : int
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        The relevant columns, which are among the first.
    """
    return _make("xor", n_samples, n_features, random_state)


def make_parity(n_samples: int = 128, n_features: int = 8, *, random_state: Seed = None) -> Synthetic:
    """The class is whether the first three columns hold an odd number of ones. Fair coins fill the other columns.

    Parameters
    ----------
    n_samples, n_features : int
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        The relevant columns, which are among the first.
    """
    return _make("parity", n_samples, n_features, random_state)


def make_sd1(n_samples: int = 75, n_features: int = 4020, *, random_state: Seed = None) -> Synthetic:
    """Generate three classes, and two groups of ten interchangeable genes with correlation 0.9.

    Normal and uniform noise fill the other columns in turn. The papers do not give the class means, so they are ours.

    Parameters
    ----------
    n_samples, n_features : int
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        A row for each group.
    """
    return _make("sd1", n_samples, n_features, random_state)


def make_sd2(n_samples: int = 75, n_features: int = 4040, *, random_state: Seed = None) -> Synthetic:
    """Generate as `make_sd1` does, with four groups: one separates all classes, and three separate one class each.

    Parameters
    ----------
    n_samples, n_features : int
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        A row for each group.
    """
    return _make("sd2", n_samples, n_features, random_state)


def make_sd3(n_samples: int = 75, n_features: int = 4060, *, random_state: Seed = None) -> Synthetic:
    """Generate as `make_sd1` does, with six groups that separate one class each.

    Parameters
    ----------
    n_samples, n_features : int
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        A row for each group.
    """
    return _make("sd3", n_samples, n_features, random_state)


def make_redundancy(
    n_samples: int = 2000, n_features: int = 100, *, rho: float = 0.0, random_state: Seed = None
) -> Synthetic:
    """Generate labels -1 and 1, fifty normal columns centred on them, and normal noise (Nogueira and Brown 2016).

    Parameters
    ----------
    n_samples, n_features : int
    rho : float
        The correlation of the fifty columns within a class.
    random_state : int or generator, optional

    Returns
    -------
    X, y : array
    relevant : int array
        The relevant columns, which are among the first.
    """
    if not isinstance(rho, Real) or not 0 <= rho <= 1:
        raise InputError(f"rho={rho!r} is not valid. Give a number from 0 to 1.")
    return _make("redundancy", n_samples, n_features, random_state, rho=rho)
