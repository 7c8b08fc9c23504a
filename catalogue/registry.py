"""This module finds a method by its id. It lies below the declarations, because a search may itself name a method."""

from collections.abc import Collection

from fsparity.catalogue.matlab_calls import counterpart_of
from fsparity.model.method import Method
from fsparity.model.weka_classes import LEARNERS, ONLY_IN_WEKA, role_of
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.suggest import choose_from

BACKENDS = ("native", "weka", "octave", "matlab", "tribuo", "original")

METHODS: dict[str, Method] = {}
"""`fsparity.catalogue` fills this in when it is imported."""
UNLISTED: dict[str, Method] = {}
"""These can be named too, but nothing that takes every method includes them. Each runs on one backend only, or is a
name for a setting of another method.
"""


def find_method(method_id: str) -> Method:
    if isinstance(method_id, str) and method_id in UNLISTED:
        return UNLISTED[method_id]
    if not isinstance(method_id, str) or method_id not in METHODS:
        raise InputError(f"Unknown method {quoted(method_id)}. {choose_method(method_id)}")
    return METHODS[method_id]


def choose_method(name: object, others: Collection[str] = ()) -> str:
    """Return the remedy for an unknown method, which suggests one of ours or of `others`."""
    if counterpart := counterpart_of(str(name).strip().lower()):
        return counterpart
    short = str(name).strip().partition(" ")[0].rpartition(".")[2]
    native = {part.weka.short_name for method in METHODS.values() for part in method.parts if part.weka}
    if short in {*LEARNERS, *ONLY_IN_WEKA["weka39"], *ONLY_IN_WEKA["weka36"]} - native - {"OneR"}:  # also our ranker
        option = "--weka-search " if role_of(short) == "search" else "--weka-evaluator "
        scheme = f"'WrapperSubsetEval -B {short}'" if short in LEARNERS else short
        return (
            f"Weka has the {role_of(short)} {short}, and fsparity does not. Give {option}{scheme} with --backend weka."
        )
    synonyms: dict[str, str] = {}
    for method in reversed(METHODS.values()):  # so the first of the methods that share a class wins
        parts = (method.evaluator, method.learner, method.searches[0])
        classes = [part.weka.name.rpartition(".")[2] for part in parts if part and part.weka]
        synonyms |= dict.fromkeys([*classes, method.title, *method.also_called], method.id)
    bare = str(name).strip().partition(" -")[0].removeprefix("weka.attributeSelection.")
    names = (method.id for method in UNLISTED.values() if method.same_as)
    return choose_from(bare, dict.fromkeys([*others, *METHODS, *names]), synonyms)


def known_method(method_id: str) -> Method | None:
    """Return the listed method or the named setting with this id, or None if there is none."""
    method = METHODS.get(method_id) or UNLISTED.get(method_id)
    return method if method is not None and (method_id in METHODS or method.same_as) else None
