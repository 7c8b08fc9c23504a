"""This module knows which methods can work on a table in blocks, and words the refusal of the others."""

from fsparity.catalogue import METHODS
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.sizes import as_size

_BYTES_PER_CELL = 16  # the table as float64, and one copy in the fit


def works_in_blocks(method: Method, params: Params) -> bool:
    evaluator = method.evaluator.under(params)
    if evaluator.gives == "scores":
        return evaluator.scores_each_alone
    return evaluator.preparation is not None and bool(evaluator.preparation.in_blocks)


def methods_instead(params: Params) -> str:
    """Return the remedy that names the methods that work in blocks, for the target's type if that is known."""
    target = {"target_type": params["target_type"]} if "target_type" in params else {}
    serving = [
        method.id
        for method in METHODS.values()
        if works_in_blocks(method, method.defaults | target)
        and target.get("target_type", "classes") in method.targets(method.defaults)
    ]
    return f"These methods work in blocks, on the native backend: {', '.join(serving)}."


def refusal_of_blocks(user: str, params: Params, n_rows: int | None, n_columns: int) -> InputError:
    """Return the error for something that needs the whole table. None stands for rows that are not counted yet."""
    size = as_size(_BYTES_PER_CELL * n_columns * (n_rows or 10**6)) + " for each million rows" * (n_rows is None)
    return InputError(f"{user} needs the whole table in memory, which takes at least {size}. {methods_instead(params)}")
