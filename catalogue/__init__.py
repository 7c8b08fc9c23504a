"""Every method and part is declared here, once. Listing them loads no backend and no NumPy."""

from fsparity.catalogue import embedded, feast, information, rankers, subsets, wrappers
from fsparity.catalogue.registry import BACKENDS, METHODS, UNLISTED, choose_method, find_method, known_method
from fsparity.catalogue.typed import AS_TYPED

__all__ = ["BACKENDS", "METHODS", "choose_method", "find_method", "known_method"]

METHODS.update(
    (method.id, method)
    for kind in (rankers, information, feast, subsets, embedded, wrappers)
    for method in kind.METHODS
)
UNLISTED.update((method.id, method) for method in (AS_TYPED, wrappers.CUSTOM_WRAPPER, *feast.NAMED_CRITERIA))
