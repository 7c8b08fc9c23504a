"""`check_implementation` tests anyone's code for parity with the original."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from numbers import Integral
from typing import Any, get_args

from fsparity.api import dispatch
from fsparity.catalogue import find_method
from fsparity.fitting.provenance import EVIDENCE_MEANING, Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter, Params
from fsparity.parity.checks import default_examples
from fsparity.parity.foreign import tables
from fsparity.parity.foreign.answers import Returns
from fsparity.parity.foreign.caller import Caller
from fsparity.parity.foreign.pasting import name_of
from fsparity.parity.foreign.results import ALLOWABLE, ImplementationParity
from fsparity.parity.foreign.tally import Tally
from fsparity.plumbing import progress
from fsparity.plumbing.errors import BackendUnavailableError, InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.suggest import choose_from

_TOLERANCE = Parameter("tolerance", float, None, "A difference between scores", minimum=0, optional=True)
_RETURNS = Parameter("returns", str, "auto", "What the implementation gives", choices=get_args(Returns))
_TIME_LIMIT = Parameter("time_limit", float, 10.0, "Seconds", minimum=0.01)


def check_implementation(
    function: Any,
    method: str,
    examples: int | Sequence[Any] | None = None,
    inputs: Iterable[str] = ("numeric",),
    *,
    allow: Iterable[str] = (),
    tolerance: float | None = None,
    params: Params | None = None,
    returns: Returns = "auto",
    backend: str = "auto",
    seed: int = 0,
    time_limit: float = 10.0,
) -> ImplementationParity:
    """Compare anyone's implementation of a method with the original. It runs in a process of its own.

    Parameters
    ----------
    function : callable, scikit-learn selector, or "MODULE:NAME"
        `function(X, y)` gets NumPy arrays, with classes from 0 in `y`, and returns scores, a ranking or a subset.
    method : str
        The method that it claims to be.
    examples : int or list of (X, y), optional
        How many inputs to generate, by default 200 for a filter and otherwise 30; or tables of your own.
    inputs : list of "numeric", "nominal" and "missing"
        What it must handle. Nominal values are codes from 0, or, beside numeric columns, words in an array of objects.
        Missing is NaN.
    allow : list of "ties" and "scale"
        Outcomes that pass besides identical ones: another order of ties, and the same ranking on another scale.
    tolerance : float, optional
        Lets scores differ by this much, times the largest if that is above 1.
    params : dict, optional
        The method's parameters, as the implementation has them.
    returns : "auto", "scores", "ranking" or "subset"
        By default floats are scores, a set or a mask is a subset, and whole numbers are columns, best first.
    backend : str
        What to compare with. "auto" is the original, or native code where that tool is missing; the result says which.
    seed : int
    time_limit : float
        Seconds for one call, after which it counts as hung.

    Returns
    -------
    ImplementationParity
        It has `passed`, and prints as a report.
    """
    found, kinds, tolerance = find_method(method), tables.checked_inputs(inputs), _TOLERANCE.check(tolerance)
    resolved, allowed = found.resolve(params or {}), _allowed(allow, tolerance)
    if _RETURNS.check(returns) not in ("auto", "subset") and found.output(resolved) == "subset":
        raise InputError(f"{found.id} gives a subset, so there is nothing to compare {returns} with. Return a subset.")
    examples = default_examples(found) if examples is None else examples
    if isinstance(examples, Integral):
        wanted = int(examples)
        cases: Iterable[Any] = tables.generated(found, resolved, kinds, seed, wanted)
    else:
        cases = [tables.given(each, found, resolved, kinds) for each in _listed(examples)]
        wanted = len(cases)
    if wanted < 1:
        raise InputError(f"examples={quoted(examples)} would compare nothing. Ask for at least 1.")
    with closing(Caller(function, found.output(resolved), returns, _TIME_LIMIT.check(time_limit))) as caller:
        caller.load()
        other, note = _other_side(found, backend, resolved)
        changed = found.changed(resolved)
        result = ImplementationParity(found.id, other.backend, other.version, other.evidence, params=changed, note=note)
        result.implementation, result.inputs, result.allowed = name_of(function), kinds, allowed
        given = {"inputs": [*kinds], "allow": [each for each in allowed if each != "tolerance"], "params": changed}
        options: dict[str, Any] = given | {"tolerance": tolerance, "returns": returns}
        repeated = {key: value for key, value in options.items() if value and value != "auto"}
        Tally(caller, result, tolerance, repeated).run(cases, wanted)
    return result


def _listed(examples: Any) -> Sequence[Any]:
    return examples if isinstance(examples, list) else [examples]


def _allowed(allow: Iterable[str], tolerance: float | None) -> tuple[str, ...]:
    named = {allow} if isinstance(allow, str) else {*allow}
    for name in named - {*ALLOWABLE}:
        raise InputError(f"{quoted(name)} cannot be allowed. {choose_from(name, ALLOWABLE)}")
    if "tolerance" in named and tolerance is None:
        raise InputError("No tolerance was named. Give one, such as 1e-6.")
    return tuple(each for each in ALLOWABLE if each in named or (each == "tolerance" and tolerance is not None))


def _other_side(method: Method, backend: str, params: Params) -> tuple[Provenance, str]:
    try:
        other = dispatch.provenance(method, "original" if backend == "auto" else backend, params)
    except BackendUnavailableError as missing:
        if backend != "auto":
            raise
        progress.note(str(missing))
        note = "The original tool is missing here, so fsparity's native code stood in for it."
        return dispatch.provenance(method, "native", params), note
    is_plain = other.evidence == "original" or other.backend == "native"
    return other, "" if is_plain else f"For the original, {EVIDENCE_MEANING[other.evidence]}."
