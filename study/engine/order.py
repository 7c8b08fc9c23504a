"""Fits run data set by data set, with small cells first, in batches of about equal cost."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from fsparity.study.datasets.cells import Draw
from fsparity.study.engine.costs import Forecast
from fsparity.study.jobs.fits import Task
from fsparity.study.plan.planner import Series
from fsparity.study.store.ledger import Cell, Ledger

# Long enough to hide the cost of a round trip, short enough for the workers to finish together.
_BATCH_SECONDS = 0.4


def pending_batches(series: Mapping[int, Series], ledger: Ledger, forecast: Forecast) -> Iterator[list[Task]]:
    """Yield batches lazily, looking at a cell only when its turn comes. A batch has one source and one cell."""
    sharing_tables: dict[object, dict[int, Series]] = defaultdict(dict)
    for number, one in series.items():
        sharing_tables[one.experiment, one.source.dataset.id, one.source.kept, one.source.only_class][number] = one
    for group in sharing_tables.values():
        for cell in sorted({cell for one in group.values() for cell in one.cells}, key=lambda c: (c[0] * c[1], c)):
            batch: list[Task] = []
            seconds = 0.0
            for task in _pending_tasks(group, cell, ledger):
                batch.append(task)
                seconds += forecast.seconds(group[task.series], cell)
                if seconds >= _BATCH_SECONDS:
                    yield batch
                    batch, seconds = [], 0.0
            if batch:
                yield batch


def _pending_tasks(group: Mapping[int, Series], cell: Cell, ledger: Ledger) -> Iterator[Task]:
    m, n = cell
    stored = {
        number: ledger.repetitions(number, cell)
        for number, one in group.items()
        if m in one.n_features and n in one.n_samples
    }
    for repetition in range(max(group[number].repetitions for number in stored)):
        for number, done in stored.items():
            if repetition < group[number].repetitions and repetition not in done:
                yield Task(number, Draw(m, n, repetition))
