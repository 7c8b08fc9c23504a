"""This module estimates information, in bits, from sums of x ln x. The estimates are right to about 1e-14."""

from functools import cached_property

import numpy as np

from fsparity.native.counting.pair_counts import PairCounter
from fsparity.native.counting.pair_rows import ALONE
from fsparity.native.evaluators.pairs.measures import Quantities, Quantity
from fsparity.native.numerics.logarithm import LN2
from fsparity.plumbing.arrays import Floats, Indices

_DOUBT = 1e-9  # an original's own sum over a million cells can be out by 1e-10


class Information:
    """`Information` gives the `Measures` of a table of states."""

    def __init__(self, counter: PairCounter) -> None:
        _, n_states, labels, _, weights = counter.coded
        self.counter, self._columns, self.to_bits = counter, np.arange(len(n_states)), 1 / (len(labels) * LN2)
        self.doubt = _DOUBT * (1.0 if weights is None else float(weights.mean()))
        self.whole_sum = counter.sum_of(np.zeros_like(labels))
        self.class_entropy = (self.whole_sum - counter.sum_of(labels)) * self.to_bits

    @cached_property
    def own_sums(self) -> Floats:
        return self.counter.sums(ALONE, self._columns)

    @cached_property
    def left_alone(self) -> Floats:
        """Return H(Y | X) for each column."""
        return np.asarray(self.counter.left(ALONE, self._columns)[0] * self.to_bits)

    @cached_property
    def relevance(self) -> Floats:
        return self.class_entropy - self.left_alone

    def beside(self, quantities: Quantities, chosen: int, columns: Indices) -> list[Floats]:
        if quantities == ("redundancy",):  # this needs no class, and so is counted sooner
            return [self._redundancy(chosen, columns, self.counter.sums(chosen, columns))]
        left, sums = self.counter.left(chosen, columns)
        return [self._quantity(quantity, chosen, columns, left * self.to_bits, sums) for quantity in quantities]

    def _quantity(self, quantity: Quantity, chosen: int, columns: Indices, left: Floats, sums: Floats) -> Floats:
        """Return a quantity from `left`, which is H(Y | S, X), and the sums of the pairs."""
        match quantity:
            case "joint":
                return self.class_entropy - left
            case "conditional":
                return np.asarray(self.left_alone[chosen] - left)
            case "joint entropy":
                return (self.whole_sum - sums) * self.to_bits + left
            case "redundancy":
                return self._redundancy(chosen, columns, sums)
            case "conditional redundancy":
                gain = self.left_alone[chosen] - left - self.relevance[columns]
                return np.asarray(self._redundancy(chosen, columns, sums) + gain)

    def _redundancy(self, chosen: int, columns: Indices, sums: Floats) -> Floats:
        return np.asarray((sums - self.own_sums[columns] + (self.whole_sum - self.own_sums[chosen])) * self.to_bits)
