"""What the plain door does for each method, and that the result still speaks of the user's own columns."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LogisticRegression

import fsparity
from fsparity import InputError, InputWarning, read_table, select
from fsparity.catalogue import METHODS

RNG = np.random.default_rng(0)
Y = np.repeat([0, 1], 40)
CLEAN = pd.DataFrame(
    {"weak": Y + RNG.normal(size=80), "hue": RNG.choice(["a", "b"], 80), "strong": 3 * Y + RNG.normal(size=80)}
)
WITH_IDS = CLEAN.assign(id=range(80), who=[f"p{at}" for at in range(80)])[["id", "weak", "who", "hue", "strong"]]

each_method = pytest.mark.parametrize("method", METHODS)


def answer(result):
    scores = None if result.scores is None else result.scores[result.columns].tolist()
    return result.names, scores, result.merit


@each_method
def test_ids_change_nothing_and_are_reported(method):
    result = select(WITH_IDS, Y, method)
    assert answer(result) == answer(select(CLEAN, Y, method))
    assert result.names == WITH_IDS.columns[result.columns].tolist()
    assert [mend[:2] for mend in result.mended] == [("ids", ("id",)), ("many levels", ("who",))]
    assert result.scores is None or np.isnan(result.scores[[0, 2]]).all()
    assert {name for step in result.path or () for name in result.names_of(step.added)} <= set(CLEAN)


@each_method
def test_on_a_clean_table_of_codes_the_doors_agree(method):
    X, y = load_iris(return_X_y=True)
    plain, literal = (select(X.round(), y, method, as_original=door) for door in (False, True))
    assert (answer(plain), plain.mended) == (answer(literal), ())


@each_method
def test_rows_without_a_label_do_not_train(method, tmp_path):
    frame = CLEAN.assign(outcome=Y)
    extra = pd.DataFrame({"weak": [50.0, -50.0], "hue": ["c", "b"], "strong": [0.0, 9.0]})
    frame.to_csv(tmp_path / "labelled.csv", index=False)
    pd.concat([extra, frame]).to_csv(tmp_path / "all.csv", index=False)
    result, expected = (select(read_table(tmp_path / name), method=method) for name in ("all.csv", "labelled.csv"))
    assert (answer(result), result.dropped_rows) == (answer(expected), 2)
    assert [mend[:2] for mend in result.mended] == [("unlabelled rows", ("outcome",))]


def test_listed_splits_still_count_the_rows_without_a_label():
    y, rows = np.where(np.arange(80) % 10, Y, np.nan), np.arange(80)
    splits = [(rows[rows % 2 == side], rows[rows % 2 != side]) for side in (0, 1)]
    kept = rows[~np.isnan(y)]
    renumbered = [[np.flatnonzero(np.isin(kept, side)) for side in split] for split in splits]
    expected = select(CLEAN.iloc[kept], Y[kept], "wrapper-nb", cv=renumbered)
    assert answer(select(CLEAN, y, "wrapper-nb", cv=splits)) == answer(expected)


@pytest.mark.parametrize("method", ["relieff", "wrapper-knn"])
@pytest.mark.parametrize(("name", "rule"), [("sparse", "sparse rows"), ("date-relieff", "ARFF dates")])
def test_sparse_rows_and_dates_in_arff_give_what_plain_numbers_give(name, rule, method, inputs):
    table = read_table(inputs / f"{name}.arff")
    result = select(table, method=method)
    assert answer(result) == answer(
        select(replace(table, arff=None, dates=frozenset()), method=method, as_original=True)
    )
    assert [mend.rule for mend in result.mended] == [rule]


def test_parameters_name_the_users_columns():
    assert select(WITH_IDS, Y, "infogain", ignore=[0, 4]).names == ["weak", "hue"]
    assert select(WITH_IDS, Y, "infogain", n_features_to_select=5).names == ["strong", "weak", "hue"]
    assert select(WITH_IDS, Y, "cfs", start=["hue", "id"]).path[0].added == (3,)
    kept = select(WITH_IDS, Y, "cfs", keep=["id"])
    assert ("id" in kept.names, [mend.columns for mend in kept.mended]) == (True, [("who",)])


def test_selectors_and_folds_leave_ids_out_unless_told_otherwise():
    assert fsparity.InfoGain().fit(WITH_IDS, Y).get_feature_names_out().tolist() == ["weak", "hue", "strong"]
    assert fsparity.InfoGain(1, use=["id"]).fit(WITH_IDS, Y).get_feature_names_out().tolist() == ["id"]
    assert fsparity.InfoGain(as_original=True).fit(WITH_IDS, Y).get_support().all()
    assert fsparity.select_in_folds(WITH_IDS, Y, "cfs", cv=4).counts[[0, 2, 4]].tolist() == [0, 0, 4]


def test_a_table_goes_through_either_door_after_it_was_read_cut_or_pickled(inputs):
    path = inputs / "as_saved" / "dollars.csv"
    literal, plain = (
        select(read_table(path, as_original=door), method="chi2", as_original=door) for door in (True, False)
    )
    assert literal.scores[0] > plain.scores[0]
    for table in (read_table(path), read_table(path, as_original=True)):
        for form in (table, table.take_columns([0, 1]), pickle.loads(pickle.dumps(table))):
            assert select(form, method="chi2", as_original=True).scores[0] == literal.scores[0]
            assert select(form, method="chi2").scores[0] == plain.scores[0]


def test_an_index_in_another_order_stops_and_a_reset_one_passes():
    y = pd.Series(Y)
    shuffled = CLEAN.sample(frac=1, random_state=0)
    with pytest.raises(InputError, match=r"same index in another order.*y\.loc\[X\.index\]"):
        select(shuffled, y, "chi2")
    with pytest.raises(InputError, match="X and groups have the same index in another order"):
        select(shuffled, y[shuffled.index], "wrapper-nb", groups=y.index.to_series() // 2)
    expected, aligned = answer(select(CLEAN, y, "chi2")), y[shuffled.index]
    assert answer(select(shuffled.reset_index(drop=True), aligned.reset_index(drop=True), "chi2")) == expected
    assert answer(select(CLEAN.set_axis(range(100, 180)), y, "chi2")) == expected


@pytest.mark.parametrize("backend", ["native", "weka"])
def test_correlation_ranks_by_strength(backend):
    X = RNG.normal(size=(50, 3))
    y = X @ [0.5, -2, 0] + RNG.normal(size=50)
    result = select(X, y, "correlation", backend=backend)
    assert result.ranking.tolist() == [1, 0, 2]
    assert result.scores == pytest.approx(np.abs(np.corrcoef(X.T, y)[-1, :-1]))
    assert select(X, y, "correlation", backend=backend, threshold=0.6).ranking.tolist() == [1]
    assert select(X, y, "correlation", backend=backend, as_original=True).ranking[-1] == 1


@pytest.mark.parametrize("backend", ["native", "weka"])
def test_a_score_that_is_no_number_ranks_last(backend):
    X = np.column_stack([(Y + 0.7) * 1e308, CLEAN["weak"], CLEAN["strong"]])
    literal, plain = (select(X, Y, "correlation", backend=backend, as_original=door) for door in (True, False))
    assert np.isnan(literal.scores[literal.ranking[0]])
    assert (plain.ranking.tolist(), plain.filler.tolist()) == ([2, 1, 0], [0])


def rare_class(kind):
    rng, y = np.random.default_rng(1), np.arange(1000) % 33 == 0
    X = rng.normal(size=(1000, 5))
    X[:, 3] = X[:, 3] + 1.5 * y if kind == "measurement" else rng.random(1000) < np.where(y, 0.85, 0.1)
    return X, y


@pytest.mark.parametrize("kind", ["measurement", "flag"])
@pytest.mark.parametrize("learner", ["c45", "knn", "nb", LogisticRegression()], ids=str)
def test_a_wrapper_finds_the_feature_of_a_rare_class(learner, kind):
    assert 3 in fsparity.Wrapper(learner, search="greedy").fit(*rare_class(kind)).subset_


@pytest.mark.parametrize("kind", ["measurement", "flag"])
def test_so_does_oner_on_either_backend(kind):
    result = select(*rare_class(kind), "oner")
    assert (result.ranking[0], result.mended[0].rule) == (3, "rare class")
    assert result.scores[3] > 65 > 60 > np.delete(result.scores, 3).max()
    for method in ("oner", "wrapper-c45", "wrapper-nb"):
        fsparity.assert_parity(*rare_class(kind), method)


@pytest.mark.filterwarnings("ignore:No feature was selected")
def test_accuracy_is_still_there_for_whoever_asks():
    X, y = rare_class("flag")
    assert select(X, y, "wrapper-nb").params["scoring"] == "auc"
    for method in ("wrapper-c45", "wrapper-nb"):
        assert answer(select(X, y, method, scoring="accuracy")) == answer(select(X, y, method, as_original=True))


@pytest.mark.parametrize("backend", ["native", "original"])
@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("cfs", {}),
        ("cfs", {"search": "genetic"}),
        ("fcbf", {}),
        ("interact", {"locally_predictive": True}),
        ("consistency", {"search": "rank"}),
    ],
)
def test_on_pure_noise_nothing_is_chosen(method, params, backend):
    X = np.random.default_rng(2).normal(size=(80, 6))
    assert len(select(X, Y, method, backend=backend, as_original=True, **params).subset)
    with pytest.warns(InputWarning, match="No feature was selected"):
        assert select(X, Y, method, backend=backend, **params).names == []


@pytest.mark.parametrize("method", ["infogain", "chi2", "mrmr"])
def test_whoever_asks_for_more_than_score_gets_them_and_is_told_which_are_filler(method, tmp_path):
    rng = np.random.default_rng(3)
    X = np.hstack([rng.normal(size=(80, 22)), 4 * Y[:, None] + rng.normal(size=(80, 8))])
    with pytest.warns(InputWarning, match="12 of the 20 features, from rank 9 on, are filler"):
        result = select(X, Y, method, n_features_to_select=20)
    assert (sorted(result.ranking[:8]), result.filler.tolist()) == ([*range(22, 30)], result.ranking[8:].tolist())
    assert "filler" in repr(result)


@pytest.mark.parametrize("method", [method.id for method in METHODS.values() if method.output({}) == "ranking"])
def test_a_constant_column_is_filler_for_every_ranker(method):
    result = select(CLEAN.drop(columns="hue").assign(same=1.0), Y, method)
    assert (result.names[-1], result.filler.tolist()) == ("same", [2])


BY_INFORMATION = pytest.mark.parametrize("method", ["mrmr", "jmi", "cmim"])


@BY_INFORMATION
def test_counts_rank_as_measurements_do(method, inputs):
    table = read_table(inputs / "as_saved" / "counts.csv")
    assert select(table.values, table.labels, method).names == select(table.values + 0.5, table.labels, method).names


@BY_INFORMATION
@pytest.mark.parametrize("n_codes", [6, 16])
def test_codes_stay_levels_beside_counts(method, n_codes):
    rng = np.random.default_rng(4)
    codes = rng.integers(n_codes, size=2000)
    y = codes % 2
    X = np.column_stack([rng.integers(500, size=2000), rng.poisson(30 + 4 * y), codes])
    result = select(X, y, method)
    assert (result.ranking[0], result.relevance[0]) == (2, pytest.approx(1, abs=0.01))


def test_jmi_finds_measurements_that_matter_only_together():
    X = np.random.default_rng(5).normal(size=(2000, 8))
    assert set(select(X, (X[:, 2] > -0.2) ^ (X[:, 5] > 0), "jmi").ranking[:2]) == {2, 5}


@BY_INFORMATION
def test_the_best_known_feature_of_real_tables_leads(method, weka_samples):
    assert select(read_table(weka_samples / "credit-g.arff"), method=method).names[0] == "checking_status"
    assert select(*load_wine(return_X_y=True, as_frame=True), method).names[0] == "flavanoids"


@BY_INFORMATION
def test_rounding_colon_changes_little_and_madelons_features_are_found(method, shared_data):
    colon = read_table(shared_data / "colon.csv.gz")
    exact, rounded = (select(X, colon.y, method, n_features_to_select=5) for X in (colon.values, colon.values.round()))
    assert len({*exact.names} & {*rounded.names}) >= 4
    relevant = {28, 48, 64, 105, 128, 153, 241, 281, 318, 336, 338, 378, 433, 442, 451, 453, 455, 472, 475, 493}
    found = select(read_table(shared_data / "madelon.mat"), method=method, n_features_to_select=10).ranking
    assert len(relevant.intersection(found)) >= (4 if method == "mrmr" else 9)  # its features repeat each other


@BY_INFORMATION
@pytest.mark.parametrize("density", [0.03, 0.6])
def test_a_sparse_table_is_cut_as_its_dense_form_is(method, density, each_path):
    rng = np.random.default_rng(6)
    X = rng.normal(size=(600, 12)) * (rng.random((600, 12)) < density)
    X[:, :4], X[:, 4], X[::50, 5] = (20 * X[:, :4]).round(), X[:, 4] > 0, np.nan
    y = (X[:, 1] + 10 * X[:, 7] + rng.normal(size=600)) > 0
    dense, stored = (select(form, y, method) for form in (X, sparse.csr_array(X)))
    assert (stored.ranking.tolist(), stored.filler.tolist()) == (dense.ranking.tolist(), dense.filler.tolist())
    assert stored.relevance == pytest.approx(dense.relevance, abs=1e-12)
