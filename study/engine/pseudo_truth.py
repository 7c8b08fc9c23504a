"""A pseudo ground truth is a setting's one selection on a whole real table. Its cells are scored against that."""

from collections.abc import Mapping

from fsparity.study.datasets.cells import Draw
from fsparity.study.engine.describe import pseudo_size
from fsparity.study.engine.timed_fits import make_fitter
from fsparity.study.jobs.fits import WholeTable
from fsparity.study.plan.planner import Plan, Series
from fsparity.study.store.writer import Fit, Store
from fsparity.study.workers.messages import Ended
from fsparity.study.workers.pool import Pool


def find_pseudo_truths(
    plan: Plan, series: Mapping[int, Series], store: Store, pool: Pool
) -> dict[int, tuple[int, ...]]:
    """Find the truths that the store lacks. They are selected natively, so that every backend gets the same tables."""
    due = {
        number: one
        for number, one in series.items()
        if one.source.dataset.scoring == "pseudo-truth"
        and store.pseudo_truth(number) is None
        and store.missing(number, one)
    }
    jobs = {
        one.name[:3]: WholeTable(one.source, make_fitter(plan, one, "native"), pseudo_size(one)) for one in due.values()
    }
    answers = dict(
        zip(jobs, pool.gather([(job, None) for job in jobs.values()], "Selecting on whole tables"), strict=True)
    )
    truths = {}
    for number, one in due.items():
        if isinstance(answer := answers[one.name[:3]], Ended):
            _skip_all(number, one, answer, store)
        else:
            truths[number] = answer
    return truths


def _skip_all(number: int, series: Series, ended: Ended, store: Store) -> None:
    reason = f"The selection on the whole table failed. {ended.reason}"
    for cell in series.cells:
        for repetition in set(range(series.repetitions)) - store.repetitions(number, cell):
            store.add_fit(Fit(number, Draw(*cell, repetition), "skipped", "", reason))
