"""Every method and part, each declared once. Listing them loads no backend and no NumPy."""

from fsparity.core.catalogue import embedded, rankers, subsets, wrappers
from fsparity.core.catalogue.typed import AS_TYPED
from fsparity.core.errors import InputError
from fsparity.core.messages import quoted
from fsparity.core.model.method import Method
from fsparity.core.suggest import choose_from

BACKENDS = ("native", "weka", "octave", "matlab", "original")

METHODS = {method.id: method for method in (*rankers.METHODS, *subsets.METHODS, *embedded.METHODS, *wrappers.METHODS)}


def find_method(method_id: str) -> Method:
    if method_id == AS_TYPED.id:
        return AS_TYPED
    if not isinstance(method_id, str) or method_id not in METHODS:
        raise InputError(f"Unknown method {quoted(method_id)}. {choose_from(method_id, METHODS)}")
    return METHODS[method_id]
