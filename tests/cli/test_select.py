import json
import subprocess
import sys
from functools import partial
from itertools import product

import pytest
from file_tables import awkward_table

from fsparity.files import read_table, write_table

ROWS = "".join(f"{at % 3}.5,{'uv'[at % 2]},{at % 5 or '?'},{('yes', 'no')[at % 2]}\n" for at in range(30))


@pytest.fixture
def select(run_command, tmp_path):
    (tmp_path / "data.csv").write_text(f"noise,signal,gaps,class\n{ROWS}1,u,1,\n")
    return partial(run_command, "select")


def test_json_alone_on_standard_output(select):
    status, output, messages = select("data.csv", "--method", "infogain", "--json", "--jobs", "2")
    result = json.loads(output)
    assert status == 0
    assert result.keys() >= {"subset", "ranking", "scores", "merit", "search_merit", "seconds", "params", "selected"}
    assert (result["method"], result["backend"], result["subset"]) == ("infogain", "native", None)
    assert result["features"] == ["noise", "signal", "gaps"]
    assert repr(result["ranking"][0]) == "1"
    assert result["scores"] == pytest.approx([0, 1, 0])
    assert "30 rows, 3 features (2 numeric, 1 nominal), 6 missing cells" in messages
    assert "Target 'class' has 2 classes: yes (15), no (15)" in messages
    assert "The file also has 1 row without a label" in messages


def test_output_holds_the_chosen_columns_and_the_target(select):
    words = ("--method", "chi2", "--set", "n_features_to_select=1", "--output", "out.arff")
    status, output, _ = select("data.csv", *words)
    assert (status, output.splitlines()[-1].split()) == (0, ["1", "1", "signal", "30"])
    reduced = read_table("out.arff")
    assert (reduced.features, reduced.target, reduced.n_samples) == (("signal",), "class", 30)
    assert reduced.dropped_rows == 1


def test_cross_validation_is_printed_for_either_kind_of_method(select):
    ranked = json.loads(select("data.csv", "--method", "infogain", "--cv", 3, "--json")[1])["cross_validation"]
    assert (ranked["mean_rank"][1], ranked["mean_score"][1], ranked["folds"]) == (1, pytest.approx(1), 3)
    chosen = json.loads(select("data.csv", "--method", "cfs", "--cv", 3, "--cv-seed", 7, "--json")[1])
    assert chosen["cross_validation"] == {"folds": 3, "seed": 7, "counts": [0, 3, 0]}
    assert select("data.csv", "--method", "cfs", "--cv", 3)[1].splitlines()[-1].split() == ["1", "signal", "3"]


def test_a_numeric_target_is_selected_for_and_written(select, tmp_path):
    (tmp_path / "prices.csv").write_text("a,area,price\n" + "".join(f"{at % 4},{at},{at * 1.5}\n" for at in range(30)))
    for ending in ("arff", "csv", "xlsx", "parquet"):
        status, _, messages = select(
            "prices.csv", "--method", "cfs", "--set", "locally_predictive=no", "--output", f"out.{ending}"
        )
        assert (status, "'price' is numeric" in messages) == (0, True)
        reduced = read_table(f"out.{ending}")
        assert (reduced.features, reduced.y.tolist()) == (("area",), [at * 1.5 for at in range(30)])


def test_empty_selection(select, tmp_path):
    status, output, _ = select("data.csv", "--method", "consistency", "--drop", "signal,gaps", "--output", "out.csv")
    assert status == 0
    assert "selected 0 of 1 features" in output
    assert (tmp_path / "out.csv").read_bytes().startswith(b"class\nyes\nno\n")


def test_long_ranking_is_cut_short(select, tmp_path):
    (tmp_path / "wide.csv").write_text("1," * 300 + "a\n" + "2," * 300 + "b\n")
    _, output, messages = select("wide.csv", "--method", "infogain")
    assert len(output.splitlines()) < 60
    assert "250 more" in output
    assert "No header" in messages


def test_names_stay_text(select):
    write_table(awkward_table(), "awkward.arff")
    _, output, _ = select("awkward.arff", "--method", "infogain")
    assert all(name in output for name in ("[red]", "<script>", "=1+1", "two\\nlines"))


def test_collapsed_codes_are_mentioned_until_declared(select, tmp_path):
    rows = "".join(f"{a},{b},{a ^ b}\n" for a, b in product((0, 1), repeat=2))
    (tmp_path / "xor.csv").write_text("a,b,y\n" + rows * 10)
    assert select("xor.csv", "--method", "interact")[2].count("collapses 'a', 'b'") == 1
    _, output, messages = select("xor.csv", "--method", "interact", "--categorical", "all", "--json")
    assert json.loads(output)["subset"] == [0, 1]
    assert "collapses" not in messages


def test_weka_options_on_real_weka(select):
    words = ("--weka-evaluator", "CfsSubsetEval -L -P 1 -E 1", "--weka-search", "GreedyStepwise -N -1")
    status, output, messages = select("data.csv", *words, "--backend", "original")
    assert status == 0
    assert "(cfs, search=greedy, locally_predictive=False, weka) selected 1 of 3" in output
    assert "Ran on Weka" in messages
    assert "Evidence: original" in messages


def test_fast_solver_claims_no_parity(select):
    assert "no parity claim" in select("data.csv", "--method", "svm-rfe", "--set", "solver=fast", "--drop", "signal")[2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "Add --method"),
        ("--method cfz", "Did you mean 'cfs'"),
        ("--method cfs --set stale=1", "no parameter 'stale'"),
        ("--method cfs --backend octave", "does not run on octave"),
        ("--method cfs --weka-search BestFirst", "one or the other"),
        ("--method cfs --output out.doc", "End it with"),
        ("--method cfs", "absent.csv: The file was not found"),
    ],
)
def test_mistakes_come_in_one_line_before_the_file_is_read(select, words, message):
    status, output, messages = select("absent.csv", *words.split())
    assert (status, output, len(messages.splitlines())) == (2, "", 1)
    assert message in messages


def test_input_is_never_overwritten(select, tmp_path):
    before = (tmp_path / "data.csv").read_bytes()
    assert select("data.csv", "--method", "cfs", "--output", "./data.csv")[0] == 2
    assert (tmp_path / "data.csv").read_bytes() == before


@pytest.mark.usefixtures("select")
def test_neither_pandas_nor_scikit_learn_is_loaded():
    script = (
        "import sys; from fsparity.cli.main import app; "
        "app(['select', 'data.csv', '--method', 'cfs'], standalone_mode=False); print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"pandas", "sklearn"} & set(run.stdout.split())


def test_a_mistyped_command_gets_a_suggestion(run_command):
    status, _, messages = run_command("selct", "data.csv")
    assert status == 2
    assert "Did you mean 'select'" in messages
