"""The blocks of one table share their rows, so what follows from the rows alone is worked out only once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

Memo = dict[object, tuple[object, Any]]

_memo: ContextVar[Memo | None] = ContextVar("memo", default=None)


@contextmanager
def remembering(memo: Memo) -> Iterator[None]:
    token = _memo.set(memo)
    try:
        yield
    finally:
        _memo.reset(token)


def reused(function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """Call the function, unless it has had the same whole numbers and the very same arrays within `remembering`."""
    if (memo := _memo.get()) is None:
        return function(*arguments)
    key = function, *(each if isinstance(each, int) else id(each) for each in arguments)
    if key not in memo:
        memo[key] = arguments, function(*arguments)  # holding the arguments keeps their ids from being used again
    result: Result = memo[key][1]
    return result
