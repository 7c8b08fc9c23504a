"""Classic feature selection with the same selections as Weka and the MATLAB originals."""

import sys

from fsparity.core.lazy import exports

__getattr__, __dir__, __all__ = exports(__name__, __file__)

# Pickles name the module that a selector or a score function was in. These are the modules of release 0.1.0.
for _module in ("functions", "selectors", "selectors.rankers", "selectors.subsets"):
    sys.modules[f"{__name__}.{_module}"] = sys.modules[__name__]
