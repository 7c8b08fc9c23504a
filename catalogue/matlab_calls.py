"""A MATLAB user may give the name of a function as a method. These answers say what to give, and what to expect."""

_ALIKE = "It is only of the same kind: it has not been compared with MathWorks' code, and may select other features."
_PENGS = "With --as-original it gives the identical selection on discrete data."

_COUNTERPARTS = {
    "fscmrmr": ("mrmr", _ALIKE),
    "fsrmrmr": ("mrmr-f", _ALIKE),
    "fscchi2": ("chi2", _ALIKE),
    "fsrftest": ("ftest", _ALIKE),
    "sequentialfs": ("wrapper", f"Give it search=greedy. {_ALIKE}"),
    "mrmr_mid_d": ("mrmr", _PENGS),
    "mrmr_miq_d": ("mrmr", f"Give it scheme=miq. {_PENGS}"),
    "weighted_feast": ("feast", "Give the rows weights. With --as-original it gives the identical selection."),
}


def counterpart_of(function: str) -> str | None:
    if function not in _COUNTERPARTS:
        return None
    method_id, likeness = _COUNTERPARTS[function]
    return f"That is a MATLAB function. Did you mean {method_id!r}? {likeness}"
