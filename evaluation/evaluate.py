"""`evaluate`: how many features to keep, and how good that is."""

import warnings
from collections.abc import Iterable
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from fsparity.api import dispatch
from fsparity.api.cautions import warn_of_weak_result
from fsparity.api.doors import LITERAL, PLAIN, table_through
from fsparity.evaluation.assembly import assemble
from fsparity.evaluation.models import make_model
from fsparity.evaluation.nested import Contest
from fsparity.evaluation.request import checked_sizes, entrants_of, repeated_splits, tables_of, with_sizes
from fsparity.evaluation.results import Evaluation
from fsparity.evaluation.scoring import Scorer, named_scoring, weighs_classes_alike
from fsparity.evaluation.splits import Entrant
from fsparity.evaluation.summary import caution
from fsparity.model.parameters import Parameter
from fsparity.plumbing.messages import warn
from fsparity.selections.selection import Selection
from fsparity.source.memory import Columns
from fsparity.tabular.table import Table

_SEED = Parameter("seed", int, 0, "The seed", minimum=0)


def evaluate(
    X: Any,
    y: Any = None,
    method: Any = None,
    *,
    model: Any = None,
    scoring: Any = None,
    cv: Any = None,
    repeats: int = 1,
    groups: Any = None,
    sizes: Iterable[int] | None = None,
    positive_class: Any = None,
    seed: int = 0,
    backend: str = "native",
    categorical: Columns = "auto",
    target_type: str = "auto",
    n_jobs: int | None = 1,
    use: Columns | None = None,
    as_original: bool = False,
    **params: Any,
) -> Evaluation:
    """Find how many features to keep, and how well they predict rows that played no part in choosing them.

    Parameters
    ----------
    X, y
        As for `select`. Rows without a label are not scored.
    method : str, (str, dict), or a list of those
        An id, or an id with its own parameters, as `from_weka` gives. Several are tried on the same folds.
    model : str or scikit-learn estimator, optional
        "logistic", "ridge", "svm", "knn", "nb", "tree", "forest", "boosting", or an import path. By default "logistic"
        for classes and "ridge" for numbers. It gets standardised numbers without gaps, and classes as sorted codes.
    scoring : str or scorer, optional
        Any of scikit-learn's. By default "balanced_accuracy" for classes and "r2" for numbers.
    cv : int, splitter or list of (train, test), optional
        By default 10 shuffled, stratified folds, or one for each row or group if there are fewer.
    repeats : int
        How often a number of folds is drawn.
    groups : array of shape (n_samples,), optional
        Rows that share a group, such as a patient's, stay on one side of every split.
    sizes : list of int, optional
        The numbers of features to try from a ranking. By default up to 15, from one to all.
    positive_class : label, optional
        Of two classes, the one that a scoring such as "f1" counts. By default 1, or else the rarer.
    seed : int
        Of the folds and the model.
    backend, categorical, target_type, use, as_original
        As for `select`.
    n_jobs : int
        Folds to run at once, in threads; -1 for every core. The result does not depend on it.
    **params
        Each goes to the methods that have it. A ranking that they cut is scored as it is.

    Returns
    -------
    Evaluation

    Warns
    -----
    InputWarning
        If the score is not clearly above chance.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> result = evaluate(X, y, "infogain", cv=5)
    >>> result.score > 0.9, result.selected[0]
    (True, 'petal length (cm)')
    """
    has_groups = groups is not None or (isinstance(X, Table) and X.groups is not None)
    entrants = entrants_of(method, params | {"as_original": as_original}, backend, has_groups)
    door = PLAIN if any(entrant.door is PLAIN for entrant in entrants) else LITERAL
    whole = table_through(door, X, y, categorical, target_type, use, groups)
    seed, n_jobs = _SEED.check(seed), dispatch.n_threads(n_jobs)
    table, scored = tables_of(whole, entrants, positive_class)
    splits = repeated_splits(whole, scored, cv, repeats, seed)
    scoring = named_scoring(scoring, scored)
    model_name, model = make_model(model, scored.n_classes, weighs_classes_alike(scoring), seed)
    with warnings.catch_warnings(action="ignore"):
        scorer = Scorer(scoring, model, scored)
    wanted = checked_sizes(sizes, entrants, table.n_features)
    selections = [_on_all_rows(entrant, whole) for entrant in entrants]
    entrants = [with_sizes(*pair, wanted) for pair in zip(entrants, selections, strict=True)]
    contest = Contest(table, scored, entrants, model, scorer, seed)
    with warnings.catch_warnings(record=True, action="ignore") as caught:
        warnings.simplefilter("always", ConvergenceWarning)
        evaluation = assemble(contest, contest.run(splits, n_jobs), selections, model_name)
    if any(each.category is ConvergenceWarning for each in caught or ()):
        warn(f"The model {model_name} did not converge in some folds. Give it more iterations, or choose another.")
    if message := caution(evaluation):
        warn(message)
    return evaluation


def _on_all_rows(entrant: Entrant, whole: Table) -> Selection:
    selection = entrant.select(whole)
    warn_of_weak_result(selection, whole, entrant.method)
    return selection
