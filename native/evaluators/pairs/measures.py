"""An evaluator offers these interfaces to the searches that add one feature at a time.

X is a candidate, S a chosen feature and Y the target.
"""

from collections.abc import Sequence
from typing import Literal, Protocol

from fsparity.plumbing.arrays import Floats, Indices

Quantity = Literal["redundancy", "conditional redundancy", "joint", "conditional", "joint entropy"]
"""By information, these are I(S; X), I(S; X | Y), I(S, X; Y), I(X; Y | S) and H(S, X, Y)."""
Quantities = tuple[Quantity, ...]


class Measures(Protocol):
    """`Measures` are taken of all candidates. They need not come from counts: a redundancy may be a correlation."""

    doubt: float
    """No number is further than this from that of the `Arithmetic`. It is 0 if there is none."""

    @property
    def relevance(self) -> Floats: ...

    def beside(self, quantities: Quantities, chosen: int, columns: Indices) -> Sequence[Floats]:
        """Return each quantity for each column, beside the feature that was chosen last."""


class Arithmetic(Protocol):
    """An `Arithmetic` gives an original's very numbers, in its order of sums. They settle near ties."""

    def relevance(self, columns: Indices) -> Floats: ...

    def of_pairs(self, quantities: Quantities, chosen: Indices, columns: Indices) -> Sequence[Floats]:
        """Return each quantity for each pair of a chosen feature and a column."""

    def distinct(self, columns: Indices) -> Indices:
        """Return the columns in their order. Any that copies an earlier one may be left out, as it cannot beat it."""
