"""What native code, Weka, Octave and MATLAB have in common."""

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
    """How far an implementation covers a method. Parity and studies ask no more of it."""

    fixed: Params = field(default_factory=dict)
    """Parameters that it cannot vary."""
    most_features: int | None = None


class Implementation(Protocol):
    """Anything that can run a method, or say why not. A fit gets the table and parameters that `admitted` gives."""

    name: str
    reads_sparse: bool
    """Whether it can take a table in sparse form, for an evaluator that can."""

    def objection(self, method: Method, params: Params) -> str | None:
        """Why it could never run this setting. Starts nothing."""

    def reach(self, method: Method) -> Reach:
        """Starts nothing."""

    def provenance(self, method: Method, params: Params) -> Provenance:
        """What would run. Starts the tool, and raises `BackendUnavailableError` if it is missing."""

    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        """Select once. The limit is in seconds of fitting; starting and compiling do not count."""

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        """The merit of each ascending subset, for an evaluator that gives merits."""
