"""Puts an `Evaluation` together from the folds' predictions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsparity.evaluation.agreement import agreement, fused_ranks, overlap
from fsparity.evaluation.choice import choose, choose_method, held_out
from fsparity.evaluation.fields import MethodEvaluation
from fsparity.evaluation.nested import Contest, Nested
from fsparity.evaluation.results import Evaluation
from fsparity.evaluation.splits import Entrant
from fsparity.scikit.splits import most_folds
from fsparity.selections.selection import Selection


def _names(entrants: Sequence[Entrant]) -> list[str]:
    counts = Counter(entrant.method.id for entrant in entrants)
    changes = ((method.id, method.changed(params) if counts[method.id] > 1 else {}) for method, params, *_ in entrants)
    return [" ".join([name, *(f"{key}={value}" for key, value in changed.items())]) for name, changed in changes]


def assemble(contest: Contest, nested: Nested, selections: Sequence[Selection], model: str) -> Evaluation:
    scorer, table, rounds = contest.scorer, contest.scored, nested.rounds
    choice, methods, agreements = choose(rounds, scorer), [], []
    for at, (entrant, name) in enumerate(zip(contest.entrants, _names(contest.entrants), strict=True)):
        size, sizes = entrant.sizes[choice.places[at]], [size for size in entrant.sizes if size is not None]
        agreed = agreement([fold[at].selection for folds in rounds for fold in folds], size, table.n_features)
        agreements.append(agreed)
        methods.append(
            MethodEvaluation(
                name,
                selections[at] if size is None else _cut(selections[at], size),
                scorer.score(nested.by_method[at]),
                scorer.standard_error(nested.by_method[at]),
                np.array(sizes, np.int64),
                np.array(choice.scores[at][: len(sizes)]),
                np.array([scorer.standard_error(held_out(rounds, at, place)) for place in range(len(sizes))]),
                agreed.mean_size,
                agreed.frequency,
                agreed.ranks.mean(axis=0) if selections[at].subset is None else None,
                selections[at].names_of(agreed.consensus.tolist()),
                agreed.stability,
            )
        )
    return Evaluation(
        score=scorer.score(nested.overall),
        standard_error=scorer.standard_error(nested.overall),
        all_features=scorer.score(nested.with_all_features),
        all_features_error=scorer.standard_error(nested.with_all_features),
        chance=scorer.chance,
        methods=tuple(methods),
        best=methods[choose_method(nested.by_method, [len(each.selection.columns) for each in methods], scorer)],
        overlap=overlap([method.selection for method in methods], table.n_features),
        fused_rank=fused_ranks(agreements),
        scoring=scorer.name,
        model=model,
        positive_class=table.classes[1] if table.n_classes == 2 else None,
        folds=len(rounds[0]),
        repeats=len(rounds),
        seed=contest.seed,
        n_rows=table.n_samples,
        n_groups=None if table.groups is None else most_folds(table),
    )


def _cut(selection: Selection, size: int) -> Selection:
    by_step = {name: getattr(selection, name) for name in ("ranking", "criterion", "relevance", "redundancy")}
    shortened = {name: values[:size] for name, values in by_step.items() if values is not None}
    params = {name: size if name == "n_features_to_select" else own for name, own in (selection.params or {}).items()}
    filler = None if selection.filler is None else selection.filler[np.isin(selection.filler, shortened["ranking"])]
    return replace(selection, params=params, filler=filler, **shortened)
