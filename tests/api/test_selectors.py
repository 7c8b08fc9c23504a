import inspect
import pickle

import matplotlib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import fsparity as fs
from fsparity.api.estimators.base import Selector
from fsparity.api.estimators.reference import RUNNING
from fsparity.api.estimators.with_learner import WithLearner
from fsparity.catalogue import METHODS
from fsparity.model.parameters import Parameter

CLASSES = [each for name in fs.__all__ if inspect.isclass(each := getattr(fs, name)) and issubclass(each, Selector)]
SELECTORS = {each._declared.id: each() for each in CLASSES} | {
    method.id: each(learner=learner)
    for each in CLASSES
    if issubclass(each, WithLearner)
    for learner, method in each._by_learner().items()
}
X, Y = load_iris(return_X_y=True, as_frame=True)


@pytest.mark.parametrize("selector", CLASSES)
def test_a_constructor_agrees_with_its_declaration(selector):
    declared = {parameter.name: parameter for parameter in (*selector._parameters(), *RUNNING)}
    arguments = inspect.signature(selector).parameters
    assert {name: each.default for name, each in arguments.items()} == {
        name: each.default for name, each in declared.items()
    }
    for name, parameter in declared.items():
        assert arguments[name].annotation is not inspect.Parameter.empty, name
        if type(parameter) is Parameter and parameter.kind is not object:
            assert arguments[name].annotation == (parameter.kind | None if parameter.optional else parameter.kind), name
    given = {name: object() for name in arguments}
    assert selector(**given).get_params(deep=False) == given


def inapplicable_checks(estimator):
    reason = "Weka's split deals out rows, so the copies of a row may part where one weighted row cannot"
    checks = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    return dict.fromkeys(checks, reason) if isinstance(estimator, fs.ClassifierSubset) else {}


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks(
    [*(each() for each in CLASSES), fs.Wrapper("knn"), fs.Wrapper("nb"), fs.SVMRFE(solver="fast"), fs.Discretizer()],
    expected_failed_checks=inapplicable_checks,
)
def test_scikit_learn_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check skips itself
    check(estimator)


@pytest.mark.parametrize("method", METHODS)
def test_a_selector_has_its_methods_parameters_and_defaults(method):
    params = SELECTORS[method].get_params()
    assert METHODS[method].defaults.items() <= params.items()
    of_every_selector = {"backend", "categorical", "target_type", "n_jobs", "use", "as_original"}
    of_learners = {"learner", "confidence", "least_leaf", "pruned", "n_neighbors"} if METHODS[method].learner else set()
    assert params.keys() == {*METHODS[method].defaults, *of_every_selector, *of_learners}


@pytest.mark.parametrize("method", METHODS)
def test_grid_search_clone_and_pickle_on_both_backends(method, original_of_method):
    selector, rows = clone(SELECTORS[method]), slice(None, None, 4)
    if METHODS[method].output({}) == "ranking":
        selector.set_params(n_features_to_select=2)
    pipeline = make_pipeline(selector, GaussianNB())
    name = pipeline.steps[0][0]
    search = GridSearchCV(pipeline, {f"{name}__backend": ["original", "native"]}, cv=2, error_score="raise")
    original, native = search.fit(X[rows], Y[rows]).cv_results_["mean_test_score"]
    assert original == native
    restored = pickle.loads(pickle.dumps(search.best_estimator_[0]))
    assert restored.selection_.backend == METHODS[method].original
    assert restored.get_feature_names_out().tolist() == X.columns[np.sort(restored.selection_.columns)].tolist()


def test_grid_search_reaches_a_searchs_own_options():
    pipeline = make_pipeline(fs.CFS(search="genetic"), GaussianNB())
    search = GridSearchCV(pipeline, {"cfs__population_size": [2, 10]}, cv=2, error_score="raise").fit(X, Y)
    assert search.best_estimator_[0].population_size == search.best_params_["cfs__population_size"]


@pytest.mark.parametrize("container", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("output", ["default", "pandas", "polars"])
def test_frames_with_text_are_transformed(container, output):
    frame = container({"noise": [1.5, None, 1.5, 2.0], "word": ["u", "u", "v", "v"]})
    kept = fs.InfoGain(1).set_output(transform=output).fit_transform(frame, ["a", "a", "b", "b"])
    assert np.asarray(kept).tolist() == [["u"], ["u"], ["v"], ["v"]]
    assert output == "default" or list(kept.columns) == ["word"]


def test_nullable_and_categorical_columns_are_transformed():
    frame = pd.DataFrame({"count": pd.array([1, None, 3, 4]), "kind": pd.Categorical(["u", "u", "v", None])})
    assert fs.InfoGain().fit_transform(frame, [0, 0, 1, 1]).shape == (4, 2)
    pd.testing.assert_frame_equal(
        fs.InfoGain().set_output(transform="pandas").fit_transform(frame, [0, 0, 1, 1]), frame
    )


def test_a_wrapper_takes_any_classifier_but_only_natively():
    assert fs.Wrapper(GaussianNB(), threshold=-1).fit(X, Y).subset_.tolist()[-1] == 3
    with pytest.raises(fs.InputError, match="native only, with no parity claim"):
        fs.Wrapper(GaussianNB(), backend="weka").fit(X, Y)
    with pytest.raises(fs.InputError, match="Unknown learner 'j48'"):
        fs.Wrapper("j48").fit(X, Y)


def test_the_plot_shows_the_scores_best_first():
    matplotlib.use("Agg")
    ranker = fs.InfoGain(2).fit(X.rename(columns={"petal length (cm)": "$\\bad{$"}), Y)
    axes = ranker.selection_.plot(top=3)
    axes.figure.canvas.draw()
    assert [bar.get_width() for bar in axes.patches] == sorted(ranker.scores_, reverse=True)[:3]
    assert axes.get_yticklabels()[0].get_text() == "$\\bad{$"


def test_help_and_the_signature_list_the_parameters():
    assert str(inspect.signature(fs.FSP)).startswith("(n_features_to_select: int | None = None, *, max_epochs: int")
    assert "max_epochs : a whole number from 1" in fs.FSP.__doc__
    with pytest.raises(TypeError, match=r"CFS.__init__\(\) got an unexpected keyword argument 'depth'"):
        fs.CFS(depth=2)


def test_a_subclass_may_have_its_own_constructor():
    class Backward(fs.CFS):
        def __init__(self, backend="native", categorical="auto", n_jobs=1, direction="backward"):
            super().__init__(backend=backend, categorical=categorical, n_jobs=n_jobs, direction=direction)

    assert clone(Backward()).fit(X, Y).subset_.tolist() == fs.CFS(direction="backward").fit(X, Y).subset_.tolist()


def test_a_pickle_without_a_later_parameter_gets_its_default():
    selector = fs.ReliefF(3)
    del selector.seed
    assert pickle.loads(pickle.dumps(selector)).get_params() == fs.ReliefF(3).get_params()
