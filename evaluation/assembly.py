"""Puts an `Evaluation` together from the records of its entrants."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fsparity.evaluation.agreement import Agreement, agreement, fused_ranks, overlap
from fsparity.evaluation.choice import Candidate, simplest_near_the_best
from fsparity.evaluation.fields import MethodEvaluation
from fsparity.evaluation.nested import Contest, Record
from fsparity.evaluation.results import Evaluation
from fsparity.selections.selection import Selection

_ERRORS_THAT_TELL_APART = 2


def assemble(
    contest: Contest, records: Mapping[str, Record], model: str, positive_class: str | None, n_groups: int | None
) -> Evaluation:
    scorer, folding, each_record = contest.scorer, contest.folding, list(records.values())
    methods, agreements = zip(*(_of_one_method(contest, *named) for named in records.items()), strict=True)
    alone = [
        Candidate(contest.by_round(record.as_chosen), method.score, len(method.selection.columns))
        for record, method in zip(each_record, methods, strict=True)
    ]
    winners = [
        simplest_near_the_best(fold, scorer) for fold in zip(*(r.inner_choices for r in each_record), strict=True)
    ]
    overall = contest.by_round([each_record[winner].as_chosen[at] for at, winner in enumerate(winners)])
    score, error, with_all = scorer.score(overall), scorer.standard_error(overall), contest.with_all_features()
    rows = np.arange(folding.table.n_samples)
    return Evaluation(
        score=score,
        standard_error=error,
        all_features=scorer.score(with_all),
        all_features_error=scorer.standard_error(with_all),
        chance=scorer.chance(rows, rows),
        methods=methods,
        best=methods[simplest_near_the_best(alone, scorer)],
        overlap=overlap([method.selection for method in methods], folding.table.n_features),
        fused_rank=fused_ranks(agreements),
        scoring=scorer.name,
        model=model,
        positive_class=positive_class,
        folds=len(folding.rounds[0]),
        repeats=len(folding.rounds),
        seed=folding.seed,
        n_rows=len(rows),
        n_groups=n_groups,
        n_copies=folding.n_copies,
        in_time_order=folding.times is not None,
        cv_score=score,
        cv_error=error,
    )


def _of_one_method(contest: Contest, name: str, record: Record) -> tuple[MethodEvaluation, Agreement]:
    scorer, selection, nested = contest.scorer, record.selection, contest.by_round(record.as_chosen)
    size = record.sizes[simplest_near_the_best(record.curve, scorer)]
    agreed = agreement(record.in_folds, size, contest.whole.n_features)
    sizes = np.array([each for each in record.sizes if each is not None], np.int64)
    curve, errors = np.array([each.score for each in record.curve])[: len(sizes)], np.array(record.errors)[: len(sizes)]
    if size is None:
        counts = [len(each.columns) for each in (selection, *record.in_folds)]
    else:
        best = np.nan_to_num(curve, nan=-np.inf).argmax()
        counts = [size, *sizes[curve >= curve[best] - _ERRORS_THAT_TELL_APART * np.nan_to_num(errors[best])].tolist()]
    method = MethodEvaluation(
        name,
        selection if size is None else _cut(selection, size),
        scorer.score(nested),
        scorer.standard_error(nested),
        sizes,
        curve,
        errors,
        agreed.mean_size,
        agreed.frequency,
        agreed.ranks.mean(axis=0) if selection.subset is None else None,
        selection.names_of(agreed.consensus.tolist()),
        agreed.stability,
        (min(counts), max(counts)),
    )
    return method, agreed


def _cut(selection: Selection, size: int) -> Selection:
    by_step = {name: getattr(selection, name) for name in ("ranking", "criterion", "relevance", "redundancy")}
    shortened = {name: values[:size] for name, values in by_step.items() if values is not None}
    params = {name: size if name == "n_features_to_select" else own for name, own in (selection.params or {}).items()}
    filler = None if selection.filler is None else selection.filler[np.isin(selection.filler, shortened["ranking"])]
    return replace(selection, params=params, filler=filler, **shortened)
