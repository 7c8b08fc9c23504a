"""Files as users save them give the answer of Weka, or of a plain twin, or else a message that names the cause."""

import json
import resource
import signal
import subprocess
import sys

import pytest

ANSWERS = {
    "date-zone.arff infogain": {"logged": 0.7583, "load": 0.7583, "latency": 0},
    "infinity.arff infogain": {"packets": 0.634, "duration": 0, "bytes_per_s": 0},
    "excel-dates.xlsx infogain": {"parcels": 0.5488, "price": 0.4591, "distance": 0, "ordered": 0},
    "r-write-csv.csv relieff": {"Leaf.Width": 0.1003, "Leaf.Length": 0.0956, "Stem.Height": -0.0106},
    "class-first.csv infogain --target class": {"gills": 0.6549, "cap": 0.5488, "habitat": 0.197, "stalk": 0},
    "weka-csvsaver.csv infogain": {"rent": 0.8493, "heating": 0.151, "floor area": 0},
    "mostly-numbers.csv infogain --use ticket": {"ticket": 0.7748, "age": 0.5369, "dependents": 0.4667, "fare": 0},
    "sparse-rows.libsvm infogain": {"att_4": 0.6549, "att_2": 0.5488, "att_3": 0, "att_1": 0},
    "savetxt.txt relieff": {"hertz": 0.3111, "volts": 0.0962, "amps": 0.0083},
    "spaces-and-tabs.txt relieff": {"area": 0.203, "groove": 0.0723, "perimeter": -0.0083},
    "genes-in-rows.csv infogain --transpose": {"g4": 0.61, "g2": 0.3973, "g3": 0, "g1": 0},
}


@pytest.fixture
def select(run_command, inputs):
    def select(command):
        name, method, *options = command.split()
        status, printed, messages = run_command("select", inputs / name, "--method", method, "--json", *options)
        return status, printed and json.loads(printed), messages

    return select


def ranked(result):
    return [(result["features"][at], round(result["scores"][at], 4)) for at in result["ranking"]]


@pytest.mark.parametrize("command", ANSWERS)
def test_the_answer_is_right_and_needs_no_warning(command, select):
    status, result, messages = select(command)
    assert (status, ranked(result), "Warning" in messages) == (0, list(ANSWERS[command].items()), False)


@pytest.mark.parametrize(("name", "best"), [("orange.tab", ("beak", 0.2548)), ("keel.dat", ("Girth", 0.2629))])
def test_the_formats_of_other_tools_are_read(name, best, select):
    assert ranked(select(f"{name} relieff")[1])[0] == best


@pytest.mark.parametrize("rule", ["auto", "sd", "mdl", "quantile"])
def test_every_rule_cuts_counts(rule, select):
    _, result, messages = select(f"poisson.csv mrmr --set discretize={rule}")
    assert {result["features"][at] for at in result["ranking"][:2]} == {"gene07", "gene03"}
    assert "Warning" not in messages


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("geo_series_matrix.txt relieff --transpose --target !Sample_characteristics_ch1", "a GEO series matrix"),
        ("infinity.arff relieff", "'bytes_per_s' holds an infinite value"),
        ("whole-number-target.csv infogain", "looks continuous"),
    ],
)
def test_a_refusal_names_the_cause(command, message, select):
    status, result, messages = select(command)
    assert (status, result, message in messages.splitlines()[-1]) == (2, "", True)


def test_the_remedy_for_a_geo_series_works(select, inputs, tmp_path):
    lines = (inputs / "geo_series_matrix.txt").read_text().splitlines(keepends=True)
    classes = [line for line in lines if line.startswith("!Sample_char")]
    (tmp_path / "a.txt").write_text("".join([line for line in lines if not line.startswith("!")] + classes))
    assert ranked(select(f"{tmp_path}/a.txt relieff --transpose")[1])[0] == ("9015_at", 0.4051)


def test_the_remedy_for_a_gct_file_works(select, inputs, tmp_path):
    rows = [line.split("\t") for line in (inputs / "as_saved" / "expression.gct").read_text().splitlines()[2:]]
    rows = [[row[0], *row[2:]] for row in rows] + [["class", *(sample[0] for sample in rows[0][2:])]]
    (tmp_path / "a.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    result = select(f"{tmp_path}/a.tsv relieff --transpose")[1]
    assert (len(result["features"]), result["classes"]) == (30, ["T", "N"])


@pytest.mark.parametrize("ending", ["csv", "arff", "xlsx", "parquet"])
@pytest.mark.parametrize("name", ["infinity.arff", "sparse-rows.libsvm"])
def test_what_is_written_gives_the_same_scores(name, ending, select, tmp_path):
    before = select(f"{name} infogain --output {tmp_path}/out.{ending}")[1]
    assert dict(ranked(select(f"{tmp_path}/out.{ending} infogain")[1])) == dict(ranked(before))


@pytest.mark.parametrize("name", ["infinity.arff", "date-zone.arff", "sparse-rows.libsvm"])
def test_parity_holds_on_the_file(name, run_command, inputs):
    assert run_command("parity", inputs / name, "--method", "chi2", "--method", "wrapper-c45")[0] == 0


@pytest.mark.parametrize("room", [100, 3000, 60_000])
def test_a_full_disk_gives_one_line_and_leaves_nothing(room, tmp_path):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    (tmp_path / "a.csv").write_text(
        "x,y\n" + "".join(f"{at % 2}.{at},{at % 2}\n" for at in range(3000 if room > 3000 else 8))
    )
    words = [sys.executable, "-c", "from fsparity.cli.main import main; main()", "select", "a.csv", "--method", "chi2"]
    run = subprocess.run(
        [*words, "--output", "out.xlsx"], cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True
    )
    assert (run.returncode, "Traceback" in run.stderr) == (2, False)
    assert run.stderr.splitlines()[-1].startswith("Error: Cannot write out.xlsx")
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
