"""This module holds the base class of the layers that the plain door puts round a backend."""

from collections.abc import Sequence

from fsparity.fitting.implementation import Implementation, Reach
from fsparity.fitting.provenance import Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.tabular.table import Table


class Around:
    """An `Around` is an implementation that leaves all arithmetic to an inner one. A subclass adds `fit`."""

    def __init__(self, inner: Implementation) -> None:
        self.inner, self.name, self.reads_sparse = inner, inner.name, inner.reads_sparse

    def objection(self, method: Method, params: Params) -> str | None:
        return self.inner.objection(method, params)

    def reach(self, method: Method) -> Reach:
        return self.inner.reach(method)

    def provenance(self, method: Method, params: Params) -> Provenance:
        return self.inner.provenance(method, params)

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        return self.inner.merits(table, method, params, subsets)
