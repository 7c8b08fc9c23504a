"""Files as people save them give the right answer with no option, or else a message that names the cause."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from file_tables import contents
from scipy.io import loadmat
from sklearn import datasets

import fsparity
from fsparity.api.doors import PLAIN, table_through
from fsparity.cli.main import app

pytestmark = pytest.mark.filterwarnings("error")

BOTH = {"moisture", "density"}
ANSWERS = {
    "text-id.csv infogain": (BOTH, {"ids": ["batch_id"]}),
    "sorted-counter.csv cfs": (BOTH, {"ids": ["id"]}),
    "iso-dates.csv infogain": (BOTH, {"dates": ["made_on"]}),
    "many-levels.csv infogain": (BOTH, {"many levels": ["supplier"]}),
    "mixed-codes.csv infogain": (BOTH, {}),
    "dollars.csv infogain": ({"cost", "density"}, {"numbers": ["cost"]}),
    "percent.csv infogain": (BOTH, {"numbers": ["moisture"]}),
    "orange.tab infogain": (BOTH, {}),
    "keel.dat infogain": (BOTH, {}),
    "counts.csv mrmr": ({"gene07", "gene03"}, {}),
    "counts.csv jmi": ({"gene07", "gene03"}, {}),
    "counts.csv cmim": ({"gene07", "gene03"}, {}),
    "resaved-semicolons.csv infogain": (BOTH, {}),
    "error-cells.csv infogain": (BOTH, {"error cells": ["moisture"], "numbers": ["moisture"]}),
    "units-row.csv infogain": (BOTH, None),
    "two-blocks.csv infogain": (BOTH, None),
    "gbk.csv infogain --encoding gbk": ({"水分", "密度"}, {}),
    "class-first.csv infogain --target class": (BOTH, {}),
}


@pytest.fixture
def select(inputs, capsys):
    def select(command):
        name, method, *options = command.split()
        app(["select", str(inputs / "as_saved" / name), "--method", method, "--json", *options], standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    return select


@pytest.mark.parametrize("command", ANSWERS)
def test_the_real_features_lead(command, select):
    result, (leaders, mended) = select(command), ANSWERS[command]
    assert set(result["selected"][:2]) == leaders
    assert mended in (None, {mend["rule"]: mend["columns"] for mend in result["mended"]})
    for name in {"batch_id", "id", "supplier"} & {*result["features"]}:
        assert name not in result["selected"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("percent-target.csv infogain", "looks continuous"),
        ("gbk.csv infogain", "--encoding.*gbk"),
        ("expression.gct relieff", "GCT.*.cls.*--transpose"),
        ("class-first.csv infogain", "'class'.*'shift'.*--target"),
    ],
)
def test_a_file_that_cannot_say_what_was_meant_names_the_choices(command, message, select):
    with pytest.raises(fsparity.InputError, match=message):
        select(command)


@pytest.mark.parametrize("option", ["--use batch_id", "--use all", "--as-original"])
def test_an_id_can_be_kept(option, select):
    result = select(f"text-id.csv infogain {option}")
    assert (result["selected"][0], result["mended"]) == ("batch_id", [])


@pytest.mark.parametrize(
    ("name", "cleaning"),
    [
        ("dollars.csv", r'"\$(\d+),(\d+)"|"?\$(\d+)"?'),
        ("percent.csv", "%"),
        ("percent-target.csv", "%"),
        ("error-cells.csv", "#DIV/0!"),
        ("units-row.csv", r"%,kg.*\n"),
        ("two-blocks.csv", r"Site one.*\n|,,,,,\nSite two.*\n.*\n"),
    ],
)
def test_the_table_is_that_of_a_cleaned_copy_from_the_file_and_from_its_frame(name, cleaning, inputs, tmp_path):
    path, cleaned = inputs / "as_saved" / name, tmp_path / name
    cleaned.write_text(re.sub(cleaning, lambda found: "".join(filter(None, found.groups())), path.read_text()))
    assert contents(fsparity.read_table(path)) == contents(fsparity.read_table(cleaned))
    frames = pd.read_csv(path, skiprows=int(name == "two-blocks.csv")), pd.read_csv(cleaned)
    ours, clean = (table_through(PLAIN, frame.iloc[:, :-1], frame.iloc[:, -1]).labelled() for frame in frames)
    assert contents(ours) == contents(clean)


def passengers(path, n_rows=400):
    """Invented rows with the columns of Kaggle's Titanic file."""
    rng = np.random.default_rng(0)
    sex, deck = rng.choice(["male", "female"], n_rows), rng.integers(1, 4, n_rows)
    tickets = [
        f"{prefix}{number}"
        for prefix, number in zip(
            rng.choice(["", "", "", "PC ", "A/5 "], n_rows), rng.integers(1000, 1200, n_rows), strict=True
        )
    ]
    columns = {
        "PassengerId": range(1, n_rows + 1),
        "Survived": (rng.random(n_rows) < 0.1 + 0.5 * (sex == "female") + 0.3 * (deck == 1)).astype(int),
        "Pclass": deck,
        "Name": [f'Family{row}, Mr. "{row}"' for row in range(n_rows)],
        "Sex": sex,
        "Age": np.where(rng.random(n_rows) < 0.2, np.nan, rng.integers(1, 70, n_rows)),
        "Ticket": ["LINE", *tickets[1:]],
        "Cabin": [f"C{rng.integers(150)}" if row % 4 == 0 else None for row in range(n_rows)],
        "Embarked": rng.choice(list("SCQ"), n_rows),
    }
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def test_a_list_of_passengers(tmp_path):
    table = fsparity.read_table(passengers(tmp_path / "train.csv"), target="Survived")
    assert {table.features[column] for column in table.left_out} == {"PassengerId", "Name", "Ticket", "Cabin"}
    assert fsparity.select(table, method="infogain").names[:2] == ["Sex", "Pclass"]
    assert fsparity.select(table.X, table.y, "infogain").names[:2] == ["Sex", "Pclass"]
    evaluation = fsparity.evaluate(table, method=["infogain", "cfs"], cv=3)
    assert "Sex" in evaluation.selected
    assert not evaluation.best.frequency[list(table.left_out)].any()
    advice = fsparity.study.compare(table, methods=["infogain", "cfs"], cv=3, budget=300)
    assert (advice.selected, advice.mended) == (tuple(evaluation.selected), table.mended)


def test_no_rule_touches_wekas_samples(weka_samples, tmp_path):
    """Reuters has only the text of each article, which no method can use."""
    paths = [path for path in weka_samples.glob("*.arff") if not path.name.startswith("Reuters")]
    assert len(paths) >= 19
    for path in paths:
        table = fsparity.read_table(path)
        fsparity.write_table(table, tmp_path / "undeclared.csv")
        assert (table.mended, fsparity.read_table(tmp_path / "undeclared.csv").mended) == ((), ()), path.name


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes", "linnerud"])
def test_no_rule_touches_scikit_learns_data_sets(name):
    X, y = getattr(datasets, f"load_{name}")(
        return_X_y=True, as_frame=True, **{"scaled": False} if name == "diabetes" else {}
    )
    y = y.iloc[:, 0] if y.ndim == 2 else y
    assert table_through(PLAIN, X, y).mended == table_through(PLAIN, X.to_numpy(), y.to_numpy()).mended == ()


@pytest.mark.parametrize("name", ["colon.csv.gz", "kddcup.data_10_percent.gz", "madelon.mat", "leukemia.mat"])
def test_no_rule_touches_the_real_data_sets(name, shared_data):
    table = fsparity.read_table(shared_data / name)
    assert table.mended == table_through(PLAIN, table.values.round(), table.labels).mended == ()


def test_no_rule_takes_a_count_for_a_row_number_on_few_rows(shared_data):
    madelon = loadmat(shared_data / "madelon.mat")
    for n_rows in (12, 20, 30, 50):
        assert table_through(PLAIN, madelon["X"][:n_rows], madelon["Y"][:n_rows]).mended == ()
