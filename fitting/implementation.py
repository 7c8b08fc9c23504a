"""Native code, Weka, Octave and MATLAB all run methods through this interface."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from fsparity.fitting.provenance import Provenance
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table


@dataclass(frozen=True)
class Reach:
    """A `Reach` says how far an implementation covers a method. Parity and studies ask for nothing beyond it."""

    fixed: Params = field(default_factory=dict)
    """The implementation cannot vary these parameters."""
    most_features: int | None = None


class Implementation(Protocol):
    """An implementation runs a method, or says why it cannot. A fit gets the table and parameters from `admitted`."""

    name: str
    reads_sparse: bool
    """This is true if the implementation can take a sparse table, where the evaluator can."""

    def objection(self, method: Method, params: Params) -> str | None:
        """Return why this setting could never run here, or None if it could. Start no tool."""

    def reach(self, method: Method) -> Reach:
        """Return how far this implementation covers the method. Start no tool."""

    def provenance(self, method: Method, params: Params) -> Provenance:
        """Return what would run. Start the tool, and raise `BackendUnavailableError` if it is missing."""

    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        """Select once. The limit is in seconds of fitting; starting and compiling do not count."""

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        """Return the merit of each subset, whose columns must be ascending. The evaluator must give merits."""
