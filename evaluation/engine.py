"""Runs one evaluation from start to end. `evaluate` and `compare` differ only in what they do when time runs out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from fsparity.api import dispatch
from fsparity.api.doors.plain import usable_part
from fsparity.evaluation.assembly import assemble
from fsparity.evaluation.deadline import Deadline
from fsparity.evaluation.entrants import Entrant, names_of
from fsparity.evaluation.folds import folding_of
from fsparity.evaluation.kept_aside import KeptAside
from fsparity.evaluation.nested import Contest, Record
from fsparity.evaluation.request import Request, Rows
from fsparity.evaluation.results import Evaluation
from fsparity.evaluation.scoring import Scorer, named_scoring, positive_class_of
from fsparity.fitting.admission import refuse_other_numbers
from fsparity.model.cost import Law
from fsparity.plumbing.messages import warn
from fsparity.scikit.held_warnings import held_warnings
from fsparity.scikit.models import make_model, weighs_classes_alike
from fsparity.scikit.splits import most_folds

_MODEL_FIT = Law(3e-3, 0.01)  # roughly; it only orders the entrants


@contextmanager
def steadily() -> Iterator[None]:
    """Keep libraries on one thread, so that the result is the same for any `n_jobs`, and sum their warnings up."""
    with held_warnings() as held, threadpool_limits(1):
        yield
        did_not_converge = any(category is ConvergenceWarning for category, *_ in held)
        held.clear()
    if did_not_converge:
        warn("The model did not converge in some folds. Give it more iterations, or choose another.")


class Engine:
    """Making an engine checks all that can be checked before the long work."""

    def __init__(self, rows: Rows, entrants: Sequence[Entrant], request: Request) -> None:
        whole, is_labelled = rows.table, rows.table.is_labelled
        # Codes count as numbers only if every entrant takes them so.
        scored = replace(max((each.target_as_taken(whole) for each in entrants), key=lambda t: t.n_classes).labelled())
        refuse_other_numbers(usable_part(scored), "below 1e150", "evaluate's model")
        positive, scoring = positive_class_of(scored, request.positive_class), named_scoring(request.scoring, scored)
        self._positive_class = None if positive is None else scored.classes[positive]
        self._n_groups = None if scored.groups is None else most_folds(scored)
        self.entrants = [entrant.suited_to(whole, self._positive_class) for entrant in entrants]
        self.names, self.sizes = names_of(entrants), request.sizes_for(entrants, whole.n_features)
        times = None if rows.times is None else rows.times[is_labelled]
        folding = folding_of(scored, is_labelled, times, request.cv, request.repeats, request.seed)
        self._model, model = make_model(request.model, scored.n_classes, weighs_classes_alike(scoring), request.seed)
        is_nested = len(entrants) > 1 or (entrants[0].has_curve and len({*self.sizes}) > 1)
        scorer = Scorer(scoring, model, folding.table, positive)
        self.contest = Contest(whole, folding, scorer, is_nested, dispatch.n_threads(request.n_jobs))
        self._kept_aside = None if request.test is None else KeptAside(request.test, scored, scoring, model, positive)

    def cheapest_first(self) -> list[int]:
        """Return the entrants' positions in the order in which to run them."""
        table = self.contest.folding.table
        for_a_curve = sum(_MODEL_FIT.seconds(size, table.n_samples) for size in self.sizes)
        seconds = [
            entrant.law.seconds(table.n_features, table.n_samples) + for_a_curve * entrant.has_curve
            for entrant in self.entrants
        ]
        return sorted(range(len(seconds)), key=seconds.__getitem__)

    def run(self, position: int, deadline: Deadline) -> Record:
        stage = f"Selecting with {self.names[position]} and predicting, in each fold"
        return self.contest.run(self.entrants[position], self.sizes, deadline, stage)

    def evaluation(self, records: dict[int, Record]) -> Evaluation:
        """Put the result together from the records, which are keyed by their entrants' positions."""
        named = {self.names[position]: records[position] for position in sorted(records)}
        found = assemble(self.contest, named, self._model, self._positive_class, self._n_groups)
        if self._kept_aside is None:
            return found
        test = self._kept_aside.judge(found.selection.columns)
        return replace(found, score=test.score, standard_error=test.standard_error, test=test)
