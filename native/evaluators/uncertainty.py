"""Symmetrical uncertainty (Press et al. 1988) is the correlation that CFS, FCBF and INTERACT use.

SU(a, b) = 2 I(a; b) / (H(a) + H(b)), from 0 for independence to 1. Weka gives 0 if either entropy is negligible.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.code_blocks import CodeBlocks
from fsparity.native.counting.entropies import NEGLIGIBLE, PairEntropies
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.twins import with_twin
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats, Indices

_MOST_STEPS, _MOST_STATES = 6 << 20, 512


@with_twin
def _uncertainties(entropies: Floats) -> Floats:
    down, across, shared = entropies.T
    return np.where(np.minimum(np.abs(across), np.abs(down)) >= NEGLIGIBLE, 2 * (shared / (across + down)), 0.0)


@_uncertainties.twin
@kernel
def _one_by_one(entropies: Floats) -> Floats:
    uncertainties = np.zeros(len(entropies))
    for pair in range(len(entropies)):
        down, across, shared = entropies[pair]
        if abs(across) >= NEGLIGIBLE and abs(down) >= NEGLIGIBLE:
            uncertainties[pair] = 2 * (shared / (across + down))
    return uncertainties


class Uncertainty:
    def __init__(self, codes: Codes, params: Params, workers: Workers) -> None:
        self.codes = codes
        self._entropies = PairEntropies(codes, workers, params.get("missing_separate", False))

    def with_class(self) -> Floats:
        """Return every column's symmetrical uncertainty with the class."""
        return self.codes.by_column(_uncertainties(self._entropies.with_class()))

    @property
    def has_few_pairs(self) -> bool:
        """Return whether counting every pair of variables takes less time than asking for some, one after another."""
        codes = self.codes
        is_quick = len(codes.labels) * len(codes.columns) ** 2 <= _MOST_STEPS and codes.n_states.sum() <= _MOST_STATES
        return bool(is_quick and len(codes.columns) > 1 and not isinstance(codes.values, CodeBlocks))

    def among(self, high: Indices, low: Indices) -> Floats:
        """Return the uncertainty of every pair. The arguments must list each variable with each one below it."""
        return _uncertainties(self._entropies.among(high, low))

    def between(self, variable: int, others: Indices, split: int) -> Floats:
        """Return the uncertainty of `variable` with each of `others`. `split` is as in `PairEntropies.between`."""
        return _uncertainties(self._entropies.between(variable, others, split))
