"""FEAST's criteria without FEAST: their formulas, their quirks, and what the plain door makes of those."""

import json

import numpy as np
import pytest
from bits import entropy
from literal import select as literally
from scipy import sparse

import fsparity
from fsparity import InputError, select
from fsparity.catalogue import METHODS
from fsparity.catalogue.feast import GREEDY, NAMED_CRITERIA, WEIGHTED
from fsparity.native.counting.pair_counts import Coded, pair_counter
from fsparity.native.evaluators.pairs.information import Information
from fsparity.native.runtime.workers import Workers
from fsparity.native.searches.incremental.criterion import RELEVANCE_OVER_MEAN, Criterion
from fsparity.native.searches.incremental.loop import Original, choose
from fsparity.parity.gate import replay

pytestmark = pytest.mark.filterwarnings("ignore::fsparity.InputWarning")

BITS = (np.arange(16)[:, None] >> np.arange(4)) & 1


def codes(seed, n_samples=120, n_features=7, n_states=3):
    rng = np.random.default_rng(seed)
    X = rng.integers(n_states, size=(n_samples, n_features))
    return X, (X[:, 2] + X[:, 4] * (rng.random(n_samples) < 0.7)) % 3


def information(a, b, *given):
    return entropy(a, *given) + entropy(b, *given) - entropy(a, b, *given) - (entropy(*given) if given else 0)


def merit(criterion, x, chosen, y):
    relevance = information(x, y)
    if not chosen:
        return relevance
    plain, given_class = np.array([(information(s, x), information(s, x, y)) for s in chosen]).T
    joint = np.array([information(s, y) + information(x, y, s) for s in chosen])
    return {
        "mim": relevance,
        "mifs": relevance - plain.sum(),
        "mrmr": relevance - plain.mean(),
        "cmim": min(relevance, *(information(x, y, s) for s in chosen)),
        "jmi": joint.sum(),
        "disr": (joint / [entropy(s, x, y) for s in chosen]).sum(),
        "cife": relevance - plain.sum() + given_class.sum(),
        "icap": relevance - np.maximum(plain - given_class, 0).sum(),
        "condred": relevance + given_class.sum(),
        "betagamma": relevance - 0.5 * plain.sum() + 0.25 * given_class.sum(),
        "cmi": information(x, y, *chosen),
    }[criterion]


@pytest.mark.parametrize("criterion", GREEDY)
def test_each_step_takes_the_best_by_the_formula(criterion, each_path):
    X, y = codes(0)
    weights = {"beta": 0.5, "gamma": 0.25} if criterion == "betagamma" else {}
    result = literally(X, y, "feast", criterion=criterion, **weights)
    assert len(result.ranking) > 3
    for step, winner in enumerate(result.ranking):
        chosen = result.ranking[:step]
        merits = {at: merit(criterion, X[:, at], [*X.T[chosen]], y) for at in range(7) if at not in chosen}
        assert (merits[winner], max(merits.values())) == pytest.approx((result.criterion[step],) * 2, abs=1e-11)


def test_the_outputs_that_came_with_the_specification_hold_to_the_last_bit(shared_data, each_path):
    n_compared = 0
    for table in json.loads((shared_data.parent / "reference" / "recorded" / "feast.json").read_text())["tables"]:
        weights = np.array(table["weights"]) / table["weight_divisor"]
        settings = {name: {"criterion": name} for name in GREEDY} | {
            "mifs_beta": {"criterion": "mifs", "beta": table["mifs_beta"]},
            "betagamma": {"criterion": "betagamma", "beta": table["beta"], "gamma": table["gamma"]},
            "fcbf": {"criterion": "fcbf", "threshold": table["fcbf_threshold"]},
            "fcbf_0": {"criterion": "fcbf"},
        }
        if (weights != 1).any():  # weights that are all 1 are no weights
            settings |= {f"weighted_{name}": {"criterion": name, "sample_weight": weights} for name in WEIGHTED}
        for name, setting in settings.items():
            if "undefined" not in (recorded := table["results"][name]):
                ours = literally(table["X"], table["y"], "feast", n_features_to_select=table["k"], **setting)
                columns = ours.order if ours.ranking is None else ours.ranking
                assert (columns + 1).tolist() == ([] if recorded == "error" else recorded["selected"]), (
                    table["seed"],
                    name,
                )
                assert ours.criterion is None or ours.criterion.tolist() == recorded["scores"][: len(columns)]
                n_compared += 1
    assert n_compared > 700


@pytest.mark.parametrize("store", [np.ascontiguousarray, np.asfortranarray, sparse.csr_array])
def test_the_literal_door_rounds_down(store, each_path):
    X, y = codes(1, n_samples=83)
    X = (X - 1) * [1, 1, 1, 1000, 1, 10**12, 1]
    fractional = X + np.random.default_rng(0).choice([0, 0.25, 0.75], X.shape)
    for values in (fractional, X * 1.0):
        result, expected = literally(store(values), y, "disr"), literally(np.sign(X), y, "disr")
        assert (result.ranking.tolist(), result.criterion.tolist()) == (
            expected.ranking.tolist(),
            expected.criterion.tolist(),
        )


def test_the_plain_door_finds_measurements_that_rounding_down_would_make_constant():
    X = np.random.default_rng(0).random((300, 6))
    y = X[:, 4] + X[:, 1] > 1
    assert not literally(X, y, "mim").criterion.any()
    for criterion in GREEDY:
        assert select(X, y, "feast", criterion=criterion).ranking[0] in (1, 4)
    assert {*select(X, y, "feast", criterion="fcbf").order[:2]} == {1, 4}


@pytest.mark.parametrize("criterion", ["jmi", "disr"])
def test_only_the_literal_door_repeats_the_first_column(criterion, tmp_path):
    X, y = BITS[:, :3], BITS[:, 3]
    repeated, plain = literally(X, y, "feast", criterion=criterion), select(X, y, "feast", criterion=criterion)
    assert (repeated.ranking.tolist(), repeated.criterion.tolist()) == ([0, 0, 0], [0, 0, 0])
    assert plain.ranking.tolist() == plain.filler.tolist() == [0, 1, 2]
    repeated.save(tmp_path / "saved.json")
    assert fsparity.apply(tmp_path / "saved.json", X).shape == (16, 1)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_only_the_literal_door_repeats_in_the_weighted_cmim(scale):
    X, y = np.column_stack((BITS[:, 0], BITS[:, 1], BITS[:, 1])), BITS[:, 1]
    weights = scale * (1 + BITS[:, 3])
    assert literally(X, y, "feast", criterion="cmim", sample_weight=weights).ranking.tolist() == [1, 0, 0]
    plain = select(X, y, "feast", criterion="cmim", sample_weight=weights)
    assert (plain.ranking.tolist(), plain.filler.tolist()) == ([1, 0, 2], [0, 2])
    assert not len(select(X, y, "disr", sample_weight=weights).filler)


def test_the_plain_door_takes_no_column_on_rounding_noise():
    n_noisy = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        cause, y = rng.integers(3, size=(2, 20))
        rows, noise = np.divmod(rng.permutation(60), 3)  # each row meets each level of the noise
        X, y = np.column_stack((noise, cause[rows], noise == 0)), y[rows]
        assert select(X, y, "cmi").ranking.tolist() == [1]
        assert select(X, y, "feast", criterion="cmim").filler.tolist() == [0, 2]
        assert select(X, y, "feast", criterion="fcbf").order.tolist() == [1]
        n_noisy += len(literally(X, y, "cmi").ranking) > 1
    assert n_noisy


def test_a_column_that_is_useless_alone_stays_if_its_partner_follows():
    result = select(BITS, BITS[:, 0] ^ BITS[:, 2], "cmi")
    assert (result.ranking.tolist(), result.criterion.tolist(), result.filler.tolist()) == ([0, 2], [0, 1], [])


def test_one_class_gives_nothing_but_under_mim():
    X, y = BITS, np.zeros(16)
    table = fsparity.Table(X * 1.0, y.astype(np.int64), ("a", "b"))
    assert [len(literally(table, method=method).ranking) for method in ("mim", "cife", "cmi")] == [4, 0, 0]


@pytest.mark.parametrize("method", NAMED_CRITERIA, ids=lambda method: method.id)
def test_a_criterions_name_is_a_method(method):
    X, y = codes(2)
    named, selector = select(X, y, method.id, n_features_to_select=3), fsparity.FEAST(method.id.upper(), 3).fit(X, y)
    assert named.ranking.tolist() == selector.ranking_.tolist()
    assert repr(named).startswith(f"{method.title} ({method.id}, ")
    assert method.id not in METHODS
    replayed = replay(method, method.resolve({}))
    assert (replayed.method, replayed.mode, replayed.passed) == (method.id, "replayed", True)


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        ("feast", {"criterion": "relief"}, "does not use the nearest hit and miss.*relieff"),
        ("feast", {"criterion": "gini"}, "one of mim, mifs"),
        ("feast", {"beta": 0.5}, "beta is for mifs and betagamma"),
        ("disr", {"criterion": "jmi"}, "one of disr"),
        ("icap", {"beta": 2}, "no parameter 'beta'"),
        ("cife", {"sample_weight": np.arange(1, 17)}, r"weighted form \(mim, cmim"),
        ("dirs", {}, "disr"),
    ],
)
def test_a_wrong_setting_names_the_remedy(method, given, message):
    with pytest.raises(InputError, match=message):
        select(BITS, BITS[:, 0], method, **given)


@pytest.mark.parametrize(("cell", "message"), [(np.nan, "missing values"), (np.inf, "infinite value")])
def test_the_literal_door_takes_only_finite_numbers(cell, message):
    with pytest.raises(InputError, match=message):
        literally(np.where(np.eye(16, 4), cell, BITS), BITS[:, 0], "feast")


@pytest.mark.parametrize("n_states", [3, 12])
def test_the_loop_runs_over_codes_that_are_mapped_from_a_file(n_states, tmp_path, compiled_path):
    X, y = codes(3, 500, 9, n_states)
    X.T.astype(np.uint8).tofile(tmp_path / "codes")
    mapped = np.memmap(tmp_path / "codes", np.uint8, "r", shape=X.T.shape)
    measures = Information(pair_counter(Coded(mapped, np.full(9, n_states), y, 3), Workers()))
    chosen = choose(measures, Criterion(RELEVANCE_OVER_MEAN, ("redundancy",), offset=0.01), Original(), 9, Workers())
    assert chosen.ranking.tolist() == literally(X, y, "mrmr", scheme="miq").ranking.tolist()


def test_the_loop_takes_measures_that_are_no_counts(each_path):
    class Correlations:
        relevance, doubt = np.array([5.0, 9.0, 8.0, 4.0]), 0.0

        def beside(self, quantities, chosen, columns):
            return [np.where(columns + chosen == 3, 0.9, 0.1)]

    chosen = choose(Correlations(), Criterion(RELEVANCE_OVER_MEAN, ("redundancy",)), Original(), 4, Workers())
    assert chosen.ranking.tolist() == [1, 0, 2, 3]
    assert chosen.merits == pytest.approx([9, 50, 16, 12 / 1.1])


def test_folds_that_stop_at_different_features_are_counted():
    rng = np.random.default_rng(0)
    folds = fsparity.select_in_folds(rng.integers(4, size=(40, 30)), rng.integers(2, size=40), "cmi", cv=4)
    assert folds.mean_rank is None
    assert folds.counts.sum() == sum(len(each.ranking) for each in folds.selections)
