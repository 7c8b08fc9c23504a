import numpy as np
import pytest
from studies import TINY, all_fits, odd, outcomes, query, run

from fsparity.plumbing.errors import InputError
from fsparity.study import estimate_study, make_corral, open_results

KBEST = {
    "method": "sklearn.feature_selection.SelectKBest",
    "params": {"k": 4, "score_func": {"import": "sklearn.feature_selection.chi2"}},
    "output": "ranking",
}


@pytest.fixture
def table_file(tmp_path):
    """Corral, with its relevant columns last."""
    X, y, _ = make_corral(400, 12, correlated=False, random_state=0)
    header = ",".join([*(f"f{column}" for column in range(11, -1, -1)), "class"])
    np.savetxt(tmp_path / "mine.csv", np.column_stack([X[:, ::-1], y]), "%d", ",", header=header, comments="")
    return tmp_path / "mine.csv"


def test_selections_are_stored_as_identities(tmp_path):
    greedy = {"id": "greedy", "method": "cfs", "params": {"search": "greedy"}}
    methods = ["infogain", "cfs", greedy, KBEST, odd("check-one-thread")]
    study = TINY | {"methods": methods, "datasets": ["corral-2012"], "n_features": [16], "n_samples": [2000]}
    result = run(tmp_path, study)
    assert (result.passed, result.fits) == (True, {"ok": 15})
    for (setting, *_), fit in all_fits(tmp_path).items():
        assert set(fit.selection[:4]) <= {0, 1, 2, 3}
        assert len(fit.selection) in ((16,) if setting in ("infogain", "SelectKBest") else (1, 3, 4))
        assert fit.seconds > 0


def test_only_what_is_new_runs(tmp_path):
    assert run(tmp_path, methods=["cfs"]).new_fits == 12
    before = query(tmp_path, "SELECT * FROM fits")
    larger = TINY | {"n_samples": [32, 64, 128], "repetitions": 4}
    estimate = estimate_study(larger, tmp_path)
    assert (estimate.fits, estimate.to_run) == (48, 36)
    assert run(tmp_path, larger).new_fits == 36
    again = run(tmp_path, larger, methods=["infogain"])
    assert (again.new_fits, again.fits) == (0, {"ok": 24})
    assert query(tmp_path, "SELECT * FROM fits")[:12] == before
    assert len(all_fits(tmp_path)) == 48


def test_changed_definitions_are_refused_and_the_store_is_untouched(tmp_path, table_file):
    dataset = {"file": str(table_file), "relevant": ["f0"]}
    study = TINY | {"methods": [odd()], "datasets": [dataset], "n_features": [8]}
    run(out := tmp_path / "out", study)
    before = (out / "results.sqlite").read_bytes()
    changes = {
        "seed of the study was 0 and is now 1": {"seed": 1},
        "protocol": {"protocol": "as-published"},
        "params of the method": {"methods": [odd(rows=1)]},
        "relevant columns": {"datasets": [dataset | {"relevant": ["f1"]}]},
    }
    for message, change in changes.items():
        with pytest.raises(InputError, match=message):
            run(out, study | change)
    table_file.write_text(table_file.read_text().replace("\n0,", "\n1,", 1))
    with pytest.raises(InputError, match="checksum of the data set 'mine'"):
        run(out, study)
    assert (out / "results.sqlite").read_bytes() == before


def test_a_folder_with_other_work_in_it_is_refused(tmp_path):
    (tmp_path / "summary.csv").write_text("mine")
    with pytest.raises(InputError, match=r"overwrite its summary\.csv"):
        run(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["summary.csv"]


def test_a_users_table_under_each_scoring(tmp_path, table_file):
    file = {"file": str(table_file)}
    known = file | {"id": "known", "relevant": ["f0", "f1", ["f2", 8]]}
    datasets = [known, file, file | {"scoring": "pseudo-truth"}]
    study = TINY | {"datasets": datasets, "n_features": [4, 12], "n_samples": [300], "repetitions": 2}
    assert run(tmp_path / "out", study).passed
    with open_results(tmp_path / "out") as results:
        series = {(one.setting.id, one.dataset.id): one for one in results.study.series}
    fits = outcomes(tmp_path / "out")

    assert series["cfs", "known"].dataset.relevant == ((0,), (1,), (2, 3))
    assert series["cfs", "known"].feature_names[:4] == ("f0", "f1", "f2", "f3")
    assert fits["cfs", "native", "known", 12, 300, 0] == ("ok", [0, 1, 2, 3], None)

    _, chosen, error = fits["cfs", "native", "mine", 12, 300, 0]
    assert {series["cfs", "mine"].feature_names[identity] for identity in chosen} == {"f0", "f1", "f2", "f3"}
    assert 0 < error < 0.25

    subset, ranker = series["cfs", "mine-pseudo"], series["infogain", "mine-pseudo"]
    assert (subset.pseudo_relevant, subset.n_features) == ((0, 1, 2, 3), (12,))
    assert (ranker.pseudo_relevant, ranker.n_features) == ((0, 1), (4, 12))
    assert set(subset.feature_names[:4]) == {"f0", "f1", "f2", "f3"}
    assert run(tmp_path / "out", study).new_fits == 0


def test_only_as_published_selects_before_cross_validation(tmp_path):
    noise = np.column_stack([np.random.default_rng(0).normal(size=(20, 500)), np.arange(20) % 2])
    np.savetxt(tmp_path / "noise.csv", noise, "%g", ",")
    study = {"methods": [odd() | {"output": "ranking"}], "datasets": [{"file": str(tmp_path / "noise.csv")}]}
    errors = {}
    for protocol in ("default", "as-published"):
        run(tmp_path / protocol, study | {"n_features": [500], "n_samples": [20]}, protocol=protocol, repetitions=3)
        errors[protocol] = np.mean([fit.svm_error for fit in all_fits(tmp_path / protocol).values()])
    assert errors["as-published"] < 0.15 < 0.3 < errors["default"]
