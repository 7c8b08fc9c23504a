"""Classic feature selection with the same selections as Weka and the MATLAB originals."""

from fsparity.migrations.pickles import register_former_modules
from fsparity.plumbing.lazy import exports

__getattr__, __dir__, __all__ = exports(__name__, __file__)

register_former_modules()
