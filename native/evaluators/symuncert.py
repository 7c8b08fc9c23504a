"""A feature scores its symmetrical uncertainty with the class: 2 I(feature; class) / (H(feature) + H(class))."""

from fsparity.model.parameters import Params
from fsparity.native.evaluators.uncertainty import Uncertainty
from fsparity.native.preparations.mdl.codes import Codes
from fsparity.native.runtime.workers import Workers
from fsparity.plumbing.arrays import Floats


def symmetrical_uncertainty(codes: Codes, params: Params, workers: Workers) -> Floats:
    return Uncertainty(codes, params, workers).with_class()
