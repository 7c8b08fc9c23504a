"""A score function, a model's importances and a generator from elsewhere, studied beside one of ours."""

from sklearn.datasets import make_classification
from sklearn.feature_selection import f_classif
from sklearn.tree import DecisionTreeClassifier

from fsparity.study import run_study

generator = {
    "source": make_classification,
    "params": {"n_informative": 3, "n_redundant": 0, "shuffle": False},
    "relevant": [0, 1, 2],
}
study = {
    "methods": ["infogain", f_classif, DecisionTreeClassifier(max_depth=4)],
    "datasets": [generator],
    "n_features": [8, 32],
    "n_samples": [64, 256],
    "repetitions": 3,
}
result = run_study(study, "own-study", skip_parity=True)
print("Wrote", result.report)
assert result.fits == {"ok": 36}
