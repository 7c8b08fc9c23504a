"""This store consists of blocks of columns that a site has kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fsparity.blocks.base import Job
from fsparity.plumbing.arrays import Indices


@dataclass(frozen=True, eq=False)
class KeptColumns:
    jobs: Sequence[Job]
    """Each job loads one whole block."""
    borders: Indices
    shape: tuple[int, int]
    n_stored: Indices | None = None

    @classmethod
    def side_by_side(
        cls, jobs: Sequence[Job], widths: Sequence[int], n_rows: int, n_stored: Indices | None = None
    ) -> "KeptColumns":
        ends = np.cumsum([0, *widths])
        return cls(jobs, ends[:-1], (n_rows, int(ends[-1])), n_stored)

    def job(self, columns: Indices, n_rows: int) -> Job:
        block = int(self.borders.searchsorted(columns[0], "right")) - 1
        return self.jobs[block]._replace(load=partial(_some, self.jobs[block].load, columns - self.borders[block]))


def _some(load: Callable[..., Any], columns: Indices, *kept: Any) -> Any:
    block = load(*kept)
    if (np.diff(columns) == 1).all():
        return block if len(columns) == block.shape[1] else block[:, columns[0] : columns[-1] + 1]
    return block.T[columns].T if isinstance(block, np.ndarray) else block[:, columns]
