import json

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def wide(tmp_path):
    y = np.arange(40) % 2
    values = np.random.default_rng(0).normal(size=(40, 60)) + np.outer(y, np.arange(60) < 3) * 2
    pd.DataFrame(values).add_prefix("gene").assign(kind=y).to_csv(tmp_path / "wide.csv", index=False)
    return "wide.csv"


@pytest.mark.parametrize(("words", "shown"), [([], 50), (["--all"], 60), (["--show", 7], 7)])
def test_the_table_can_be_seen_whole(run_command, wide, words, shown):
    _, out, err = run_command("select", wide, "--method", "relieff", *words)
    assert (out.count("gene"), "--all" in out + err) == (shown, shown < 60)


def test_scores_cover_every_feature_exactly(run_command, wide):
    _, out, _ = run_command(
        "select", wide, "--method", "relieff", "--set", "n_features_to_select=3", "--scores", "s.csv", "--json"
    )
    scores, printed = pd.read_csv("s.csv", dtype=str).astype({"index": int, "score": float}), json.loads(out)
    assert scores.sort_values("index")["score"].tolist() == printed["scores"]
    assert (scores["feature"][:3].tolist(), printed["params"]["n_features_to_select"]) == (printed["selected"], 3)


@pytest.mark.parametrize(("method", "label"), [("infogain", "gene0"), ("mrmr", "edundancy"), ("cfs", "erit")])
def test_a_plot_is_drawn(run_command, wide, tmp_path, method, label):
    assert run_command("select", wide, "--method", method, "--plot", "plot.svg")[0] == 0
    assert label in (tmp_path / "plot.svg").read_text()


def test_the_path_is_printed_and_the_selection_applied(run_command, wide, tmp_path):
    printed = json.loads(text := run_command("select", wide, "--method", "cfs", "--json", "--output", "train.arff")[1])
    shown = run_command("select", wide, "--method", "cfs", "--path")[1]
    assert all(f"{step['merit']:.4g}"[:4] in shown for step in printed["path"])
    (tmp_path / "chosen.json").write_text(text, "utf-16")  # as PowerShell redirects
    assert run_command("apply", "chosen.json", wide, "--output", "test.arff")[:2] == (0, "")
    assert len({(tmp_path / name).read_text().partition("\n")[2] for name in ("train.arff", "test.arff")}) == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--plot", "plot.txt"], ".png"),
        (["--path"], "only ranks"),
        (["--scores", "wide.csv"], "wide.csv"),
        (["--scores", "a.csv", "--output", "a.csv"], "same file"),
        (["--groups", "gene0"], "wrapper"),
        (["--groups", "gene0", "--cv", 3], "would split the groups"),
    ],
)
def test_bad_requests_are_refused(run_command, wide, words, message):
    status, out, err = run_command("select", wide, "--method", "infogain", *words)
    assert (status, out, message in err) == (2, "", True)
