"""The literal door reads a table as the original tool does, and gives exactly that tool's answer."""

from collections.abc import Sequence, Set

from fsparity.api import dispatch
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection
from fsparity.source.model import Source
from fsparity.source.tabulate import literal_table
from fsparity.tabular.table import Table


class LiteralDoor:
    """This door takes every column as a feature, so `use` changes nothing."""

    def read(self, source: Source, use: Set[int]) -> Table:
        return literal_table(source)

    def reread(self, table: Table, use: Set[int]) -> Table:
        """Undo the mending of a table that still knows its source."""
        if table.mended is None or table.origin is None:
            return table
        whole, columns = literal_table(table.origin.source), table.origin.columns
        return whole if isinstance(columns, range) else whole.take_columns(columns)

    def training_rows(self, table: Table) -> Table:
        """Return the rows that are dealt into folds. As in Weka, those without a label are among them."""
        return table

    def fit(
        self,
        table: Table,
        method: Method,
        backend: dispatch.Backend,
        params: Params,
        *,
        n_jobs: int | None = 1,
        time_limit: float | None = None,
    ) -> Selection:
        return dispatch.run(table, method, backend, params, n_jobs=n_jobs, time_limit=time_limit)

    def merits(
        self, table: Table, method: Method, backend: dispatch.Backend, params: Params, subsets: Sequence[Indices]
    ) -> Floats:
        return dispatch.merits(table, method, backend, params, subsets)
