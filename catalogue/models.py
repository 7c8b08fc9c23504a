"""`evaluate` knows these scikit-learn models by name."""

from typing import Any, NamedTuple


class Named(NamedTuple):
    classifier: str | None
    """This is the class's path below `sklearn`."""
    regressor: str | None
    arguments: dict[str, Any] | None = None
    for_two_classes: dict[str, Any] | None = None


_FASTER_SOLVER = {"solver": "liblinear", "intercept_scaling": 10}  # which leaves the intercept nearly unpenalised

MODELS = {
    "logistic": Named("linear_model.LogisticRegression", None, {"max_iter": 1000}, _FASTER_SOLVER),
    "ridge": Named("linear_model.RidgeClassifier", "linear_model.Ridge"),
    "svm": Named("svm.SVC", "svm.SVR", {"kernel": "linear"}),
    "knn": Named("neighbors.KNeighborsClassifier", "neighbors.KNeighborsRegressor"),
    "nb": Named("naive_bayes.GaussianNB", None),
    "tree": Named("tree.DecisionTreeClassifier", "tree.DecisionTreeRegressor"),
    "forest": Named("ensemble.RandomForestClassifier", "ensemble.RandomForestRegressor"),
    "boosting": Named("ensemble.HistGradientBoostingClassifier", "ensemble.HistGradientBoostingRegressor"),
}
