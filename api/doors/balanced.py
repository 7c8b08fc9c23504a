"""A method that counts right predictions is run here on samples in which a rare class is as large as the rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsparity.api.doors.around import Around
from fsparity.fitting.implementation import Implementation
from fsparity.mending.handover import with_splits_among
from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.native.paths import as_one_fit
from fsparity.plumbing.arrays import Floats, Indices
from fsparity.selections.selection import Selection
from fsparity.tabular.table import Table

_TIMES = ("seconds", "startup_seconds", "transfer_seconds")


class OnBalancedSamples(Around):
    """This layer averages the scores over the samples, for `ByEvidence` to rank by. A search has only one sample."""

    def __init__(self, inner: Implementation, samples: Sequence[Indices]) -> None:
        super().__init__(inner)
        self._samples = samples

    def fit(self, table: Table, method: Method, params: Params, n_jobs: int, time_limit: float | None) -> Selection:
        fits, limit = [], time_limit and time_limit / len(self._samples)
        for rows in self._samples:
            with as_one_fit():
                fits.append(self.inner.fit(table.take_rows(rows), method, _for(rows, table, params), n_jobs, limit))
        if len(fits) == 1:
            return fits[0]
        times = {name: sum(getattr(fit, name) for fit in fits) for name in _TIMES}
        return replace(fits[0], scores=np.mean([fit.scores for fit in fits], axis=0), **times)  # type: ignore[arg-type]

    def merits(self, table: Table, method: Method, params: Params, subsets: Sequence[Indices]) -> Floats:
        (rows,) = self._samples
        return self.inner.merits(table.take_rows(rows), method, _for(rows, table, params), subsets)


def _for(rows: Indices, table: Table, params: Params) -> Params:
    return with_splits_among(params, np.isin(np.arange(table.n_samples), rows))
