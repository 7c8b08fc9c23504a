"""Every method and part is declared here, once. Listing them loads no backend and no NumPy."""

from fsparity.catalogue import embedded, information, rankers, subsets, wrappers
from fsparity.catalogue.registry import BACKENDS, METHODS, choose_method, find_method

__all__ = ["BACKENDS", "METHODS", "choose_method", "find_method"]

METHODS.update(
    (method.id, method) for kind in (rankers, information, subsets, embedded, wrappers) for method in kind.METHODS
)
