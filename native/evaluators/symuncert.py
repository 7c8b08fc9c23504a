"""Each feature's symmetrical uncertainty with the class: 2 I(feature; class) / (H(feature) + H(class))."""

from fsparity.core.arrays import Floats
from fsparity.core.model.parameters import Params
from fsparity.native.evaluators.uncertainty import Uncertainty
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.workers import Workers


def symmetrical_uncertainty(codes: Codes, params: Params, workers: Workers) -> Floats:
    return Uncertainty(codes, params, workers).with_class()
