import numpy as np
from scipy.special import ndtr

from fsparity.native.learners.nb.normal import normal_integral
from fsparity.native.runtime.jit import kernel


def test_the_normal_integral_has_scipys_bits(compiled_path):
    compiled = kernel(lambda z: normal_integral(z))
    scores = np.concatenate((np.linspace(-40, 10, 5001), [-np.inf, np.inf]))
    assert [compiled(z) for z in scores] == ndtr(scores).tolist()
