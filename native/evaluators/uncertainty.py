"""Symmetrical uncertainty (Press et al. 1988), the correlation of CFS, FCBF and INTERACT.

SU(a, b) = 2 I(a; b) / (H(a) + H(b)), from 0 for independence to 1. Weka gives 0 if either entropy is negligible.
"""

import numpy as np

from fsparity.core.arrays import Floats, Indices
from fsparity.core.model.parameters import Params
from fsparity.native.counting.entropies import NEGLIGIBLE, Entropies, PairEntropies
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.jit import kernel
from fsparity.native.runtime.workers import Workers


@kernel
def _uncertainties(entropies: Entropies) -> Floats:
    down, across, shared = entropies
    uncertainties = np.zeros(len(shared))
    for pair in range(len(shared)):
        if abs(across[pair]) >= NEGLIGIBLE and abs(down[pair]) >= NEGLIGIBLE:
            uncertainties[pair] = 2 * (shared[pair] / (across[pair] + down[pair]))
    return uncertainties


class Uncertainty:
    def __init__(self, codes: Codes, params: Params, workers: Workers) -> None:
        self.codes = codes
        self._entropies = PairEntropies(codes, workers, params.get("missing_separate", False))

    def with_class(self) -> Floats:
        """For every column."""
        return self.codes.by_column(_uncertainties(self._entropies.with_class()))

    def between(self, variable: int, others: Indices, split: int) -> Floats:
        """For each of the variables `others`. `split` is as in `PairEntropies.between`."""
        return _uncertainties(self._entropies.between(variable, others, split))
