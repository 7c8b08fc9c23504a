import json

import numpy as np
import pandas as pd
import pytest
from browser import inspected

import fsparity

NAMES = ["<img src=x onerror=boom()>", "=1+1", r"$\frac{a$_%", "[bold]", "plain"]


@pytest.fixture
def visits(tmp_path):
    rng = np.random.default_rng(0)
    y = np.arange(80) // 2 % 2
    frame = pd.DataFrame(rng.normal(size=(80, 5)) + np.outer(y, [2, 2, 1, 0, 0]), columns=NAMES)
    frame.assign(patient=[f"p{row // 2}" for row in range(80)], ill=y).to_csv(tmp_path / "visits.csv", index=False)
    return "visits.csv", "--groups", "patient", "--folds", 3, "--sizes", "1,2,5"


def test_its_json_is_pythons_result_and_reduces_a_file(run_command, visits):
    status, out, _ = run_command("evaluate", *visits, "--method", "relieff", "--scoring", "roc_auc", "--json")
    table = fsparity.read_table("visits.csv", groups="patient")
    expected = fsparity.evaluate(table, method="relieff", scoring="roc_auc", cv=3, sizes=[1, 2, 5])
    printed = json.loads(out)
    assert (status, printed["score"], printed["selected"]) == (0, expected.score, expected.selected)
    assert "patient" not in printed["features"]
    assert fsparity.apply(printed, "visits.csv").features == tuple(expected.selected)
    assert "<img" not in expected._repr_html_()


@pytest.mark.parametrize("methods", [["relieff"], ["infogain", "cfs"]], ids=" ".join)
def test_names_stay_text_on_the_page_and_in_the_tables(run_command, visits, tmp_path, methods):
    status, out, _ = run_command("evaluate", *visits, *(f"--method={name}" for name in methods), "--out", "result")
    assert (status, NAMES[0] in out) == (0, True)
    (page,) = (tmp_path / "result").glob("*.html")
    found = inspected(page, tmp_path, 'return {cells: all("td, th").map((cell) => cell.textContent)};', width=500)
    assert (found["faults"], found["images"]) == ([], len(list(page.parent.glob("figures/*.png"))))
    assert {*NAMES[:2]} <= {*found["cells"]}
    tables = "".join(path.read_text("utf-8-sig") for path in page.parent.rglob("*.csv"))
    assert tables.count("'=1+1") == tables.count("=1+1") > 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Add --method"),
        (["--method", "infogain", "--sizes", "1-3"], "such as 5,10,20"),
        (["--method", "infogain", "--groups", "patent"], "Did you mean 'patient'"),
        (["--method", "infogain", "--out", "visits.csv"], "visits.csv"),
    ],
)
def test_bad_requests_are_refused(run_command, visits, words, message):
    status, out, err = run_command("evaluate", *visits, *words)
    assert (status, out) == (2, "")
    assert message in err


def test_an_unwritable_folder_is_found_before_the_table_is_read(run_command, visits):
    status, _, err = run_command("evaluate", *visits, "--method", "cfs", "--out", "/proc/fsparity/result")
    assert (status, "Cannot write" in err, "Read visits.csv" in err) == (2, True, False)


def test_a_test_file_gives_the_score_to_report(run_command, tmp_path):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=150)
    frame = pd.DataFrame({"size": rng.normal(size=150) + 2 * y, "colour": rng.choice([*"rgb"], 150), "ill": y})
    frame[:100].to_csv(tmp_path / "train.csv", index=False)
    frame[100:].iloc[:, ::-1].replace({"g": "new"}).to_csv(tmp_path / "test.csv", index=False)
    words = "train.csv", "--method", "correlation", "--folds", 3, "--test", "test.csv"
    printed = json.loads(run_command("evaluate", *words, "--json")[1])
    assert (printed["score"], printed["test"]["n_rows"]) == (printed["test"]["score"], 50)
    assert printed["score"] != printed["cv_score"]
    assert "on 50 test rows" in run_command("compare", *words)[1]


def test_time_order_and_a_wrapper_round_logistic_regression(run_command, tmp_path):
    y = np.arange(60) % 2
    frame = pd.DataFrame({"day": pd.date_range("2021-01-01", periods=60), "a": y + np.linspace(0, 0.5, 60), "ill": y})
    frame.to_csv(tmp_path / "days.csv", index=False)
    words = (
        "days.csv",
        "--method",
        "wrapper",
        "--set",
        "learner=logistic",
        "--folds",
        2,
        "--time-order",
        "day",
        "--json",
    )
    printed = json.loads(run_command("evaluate", *words)[1])
    assert (printed["selected"], printed["in_time_order"], printed["score"]) == (["a"], True, 1)
