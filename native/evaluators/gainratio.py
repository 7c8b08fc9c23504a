"""Gain ratio (Quinlan 1986) divides information gain by the feature's own entropy, which penalises many levels.

Weka gives 0 where that entropy is negligible, and does not clamp a result that rounding leaves below 0.
"""

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.entropies import NEGLIGIBLE, PairEntropies
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats


def gain_ratio(codes: Codes, params: Params, workers: Workers) -> Floats:
    of_feature, _, shared = PairEntropies(codes, workers, params["missing_separate"]).with_class().T
    ratios = np.divide(shared, of_feature, out=np.zeros(len(shared)), where=np.abs(of_feature) >= NEGLIGIBLE)
    return codes.by_column(ratios)
