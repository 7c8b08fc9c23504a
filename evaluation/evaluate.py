"""`evaluate` finds how many features to keep, and how well they predict."""

from collections.abc import Iterable
from typing import Any

from fsparity.api.cautions import warn_of_weak_result
from fsparity.api.dispatch import Backends
from fsparity.evaluation.deadline import Deadline
from fsparity.evaluation.engine import Engine, steadily
from fsparity.evaluation.entrants import MethodEntrant
from fsparity.evaluation.request import Request
from fsparity.evaluation.results import Evaluation
from fsparity.evaluation.summary import caution
from fsparity.plumbing.messages import warn
from fsparity.source.memory import Columns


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
    time_order: Any = None,
    test: Any = None,
    sizes: Iterable[int] | None = None,
    positive_class: Any = None,
    seed: int = 0,
    backend: Backends = "native",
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
    method : str, (str, dict), selector, or a list of those
        An id, an id with its own parameters as `from_weka` gives, or any scikit-learn selector. Several are tried on
        the same folds.
    model : str or scikit-learn estimator, optional
        "logistic", "ridge", "svm", "knn", "nb", "tree", "forest", "boosting", or an import path. By default "logistic"
        for classes and "ridge" for numbers. It gets standardised numbers without gaps, and your own labels.
    scoring : str or scorer, optional
        Any of scikit-learn's. By default "balanced_accuracy" for classes and "r2" for numbers.
    cv : int, splitter or list of (train, test), optional
        By default 10 shuffled, stratified folds, or one for each row or group if there are fewer.
    repeats : int
        How often a number of folds is drawn.
    groups : array of shape (n_samples,), optional
        Rows that share a group, such as a patient's, stay on one side of every split. A column that names subjects
        is found without this, and so are copies of a row.
    time_order : str, array of shape (n_samples,) or True, optional
        A column of dates or numbers, the times themselves, or True for the order of the rows. Each fold then trains
        only on earlier rows. There are 5 folds by default.
    test : (X, y), Table or path, optional
        Rows kept aside. They play no part in any choice, and the score to report is taken on them.
    sizes : list of int, optional
        The numbers of features to try from a ranking. By default up to 15, from one to all.
    positive_class : label, optional
        Of two classes, the one that a scoring such as "f1" counts. By default 1, or else the rarer.
    seed : int
        Of the folds and the model.
    backend : str or dict
        One for all methods, or one for each id, as in `{"cfs": "weka"}`. The key "*" stands for all other methods.
    categorical, target_type, use, as_original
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
    request = Request(
        params,
        model=model,
        scoring=scoring,
        cv=cv,
        repeats=repeats,
        groups=groups,
        time_order=time_order,
        test=test,
        sizes=sizes,
        positive_class=positive_class,
        seed=seed,
        backend=backend,
        categorical=categorical,
        target_type=target_type,
        n_jobs=n_jobs,
        use=use,
        as_original=as_original,
    )
    entrants = request.entrants(method, X)
    rows = request.rows(X, y, entrants)
    engine = Engine(rows, entrants, request)
    with steadily():
        records = {position: engine.run(position, Deadline()) for position in engine.cheapest_first()}
        evaluation = engine.evaluation(records)
    for record in records.values():
        if isinstance(record.entrant, MethodEntrant):
            warn_of_weak_result(record.selection, rows.table, record.entrant.method)
    if message := caution(evaluation):
        warn(message)
    return evaluation
