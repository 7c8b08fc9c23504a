"""A criterion gives a candidate one term for each chosen feature, and makes a merit of those terms."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fsparity.native.evaluators.pairs.measures import Quantities
from fsparity.native.runtime.jit import step
from fsparity.plumbing.arrays import Floats

LEAST = 0
"""The merit is the least of the relevance and the terms."""
LATEST = 1
"""The merit is the latest term."""
SUM = 2
"""The merit is the sum of the terms."""
RELEVANCE_PLUS = 3
"""The terms are added to the relevance, one by one."""
RELEVANCE_MINUS_SUM, RELEVANCE_MINUS_MEAN, RELEVANCE_OVER_MEAN = 4, 5, 6


class Criterion(NamedTuple):
    form: int
    """This is one of the forms above. They are numbers, so that kernels can take them."""
    quantities: Quantities
    formula: Callable[..., Floats] | None = None
    """This makes a term of the quantities. Without it, the one quantity is the term."""
    offset: float = 0.0
    """This is added to the mean before `RELEVANCE_OVER_MEAN` divides by it."""
    sensitivity: float = 1.0
    """An error in the quantities can move a term this many times as far."""

    def terms(self, quantities: Sequence[Floats]) -> Floats:
        return quantities[0] if self.formula is None else self.formula(*quantities)

    @property
    def starts_from_relevance(self) -> bool:
        return self.form in (LEAST, RELEVANCE_PLUS)

    def merit(self, relevance: Any, total: Any, count: Any, lean: float = 0.0) -> Any:
        return merit(self.form, self.offset, relevance, total, count, lean)


@step
def merit(form: int, offset: float, relevance: Any, total: Any, count: Any, lean: float) -> Any:
    """Return the merit from the `total` of `count` terms, for numbers or arrays.

    Each term and the relevance are first moved by `lean` in the candidate's favour, which gives a bound.
    """
    if form <= LATEST:
        return total + lean
    if form <= RELEVANCE_PLUS:
        return total + lean * (count + 1)
    if form == RELEVANCE_MINUS_SUM:
        return relevance - (total - lean * (count + 1))
    if form == RELEVANCE_MINUS_MEAN:
        return relevance - (total / count - 2 * lean)
    return (relevance + lean) / (total / count + (offset - lean))
