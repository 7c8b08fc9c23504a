"""This module gives each quantity as FEAST computes it. The order of the arguments can move the last bit."""

from collections.abc import Callable

import numpy as np

from fsparity.model.parameters import Params
from fsparity.native.counting.pair_counts import counter_of, numbered
from fsparity.native.evaluators.pairs.information import Information
from fsparity.native.evaluators.pairs.measures import Quantities, Quantity
from fsparity.native.evaluators.pairs.toolbox import Tables
from fsparity.native.runtime.workers import Workers, spans
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table

_ENTRIES_AT_ONCE = 1 << 15


def _quantity(quantity: Quantity, tables: Tables, s: Indices, x: Indices, y: Indices) -> Floats:
    match quantity:
        case "redundancy":
            return tables.information(s, x)
        case "conditional redundancy":
            return tables.information_given(s, x, y)
        case "joint":
            return tables.information(tables.pair(s, x), y)
        case "conditional":
            return tables.information_given(x, y, s)
        case "joint entropy":
            return tables.entropy(tables.pair(s, x), y)


class FeastInformation:
    """This class gives FEAST's very numbers in a table whose values are states."""

    def __init__(self, table: Table, params: Params, workers: Workers) -> None:
        self.counter, self._workers = counter_of(table, workers), workers
        self.estimates = Information(self.counter)

    def relevance(self, columns: Indices) -> Floats:
        return self._measured(lambda tables, _, x, y: [tables.information(x, y)], columns, columns)[0]

    def entropies(self, columns: Indices) -> list[Floats]:
        """Return the entropy of each column, and beside it that of the class."""
        return self._measured(lambda tables, _, x, y: [tables.entropy(x, x), tables.entropy(y, y)], columns, columns)

    def of_pairs(self, quantities: Quantities, chosen: Indices, columns: Indices) -> list[Floats]:
        return self._measured(lambda *given: [_quantity(each, *given) for each in quantities], chosen, columns)

    def distinct(self, columns: Indices) -> Indices:
        return columns

    def _measured(
        self, measure: Callable[[Tables, Indices, Indices, Indices], list[Floats]], chosen: Indices, columns: Indices
    ) -> list[Floats]:
        listing, (_, _, labels, _, weights), found = self.counter.rows, self.counter.coded, []
        for span in spans(len(columns), _ENTRIES_AT_ONCE // listing.most_rows(columns, chosen)):
            pairs, rows, x, s, counts = listing.of_pairs(columns[slice(*span)], chosen[slice(*span)])
            tables = Tables(pairs, counts, None if weights is None else weights[rows], len(labels))
            found.append(measure(tables, s, x, labels[rows]))
            self._workers.checkpoint()
        return list(np.concatenate(found, axis=1))


class GivenAllChosen:
    """This class estimates and computes I(X; Y | Z), where Z pairs a chosen feature with all those before it."""

    def __init__(self, information: FeastInformation, workers: Workers) -> None:
        self._counter, self._workers = information.counter, workers
        self.estimates = _EstimatesGivenAll(information.estimates, self)
        self.relevance, self.distinct = information.relevance, information.distinct
        self._chosen: list[int] = []
        self._groups, self._n_merged = np.zeros_like(self._counter.coded.labels), 0

    def entropy_removed(self, chosen: int, columns: Indices) -> Floats:
        """Estimate the information in nats over all rows. Call this once for each choice, in their order."""
        self._chosen.append(chosen)
        counter, groups = self._counter, self._groups_up_to(chosen)
        return counter.sum_of(groups) - counter.sum_of(self._with_class(groups)) - counter.left_within(groups, columns)

    def of_pairs(self, quantities: Quantities, chosen: Indices, columns: Indices) -> list[Floats]:
        found = np.empty(len(columns))
        for latest in dict.fromkeys(chosen.tolist()):
            found[chosen == latest] = self._given(self._groups_up_to(latest), columns[chosen == latest])
        return [found]

    def _groups_up_to(self, latest: int) -> Indices:
        """Return Z, which is made afresh if an earlier one is asked for."""
        count = self._chosen.index(latest) + 1
        for place in range(self._n_merged if self._n_merged <= count else 0, count):
            states = self._counter.states(np.array([self._chosen[place]]))[0].astype(np.int64)
            one_table = Tables(np.zeros_like(states), None, None, len(states))
            self._groups = one_table.pair(states, self._groups) if place else states
        self._n_merged = count
        return self._groups

    def _with_class(self, groups: Indices) -> Indices:
        return numbered(groups * self._counter.coded.n_classes + self._counter.coded.labels)[0]

    def _given(self, groups: Indices, columns: Indices) -> Floats:
        _, _, labels, _, weights = self._counter.coded
        found = np.zeros(len(columns))
        if self._n_merged > 1 and self._with_class(groups).max() == groups.max():
            return found  # Z settles the class and is numbered as its pair with the class is, so both sums are the same
        rows = np.flatnonzero(np.bincount(groups)[groups] > 1)  # a row alone in its group adds ln 1 to both sums
        for span in spans(len(columns), _ENTRIES_AT_ONCE // len(rows)) if len(rows) else ():
            x = self._counter.states(columns[slice(*span)])[:, rows].astype(np.int64, "C")
            own_weights = None if weights is None else np.tile(weights[rows], len(x))
            tables = Tables(np.arange(len(x)).repeat(len(rows)), None, own_weights, len(labels))
            y, z = np.tile(labels[rows], len(x)), np.tile(numbered(groups[rows])[0], len(x))
            found[slice(*span)] = tables.information_given(x.ravel(), y, z)
            self._workers.checkpoint()
        return found


class _EstimatesGivenAll:
    def __init__(self, alone: Information, given: GivenAllChosen) -> None:
        self.relevance, self.doubt, self._to_bits, self._given = alone.relevance, alone.doubt, alone.to_bits, given

    def beside(self, quantities: Quantities, chosen: int, columns: Indices) -> list[Floats]:
        return [self._given.entropy_removed(chosen, columns) * self._to_bits]
