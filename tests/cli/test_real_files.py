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
    "mostly-numbers.csv infogain --categorical 1,3": {"ticket": 0.7748, "age": 0.5369, "dependents": 0.4667, "fare": 0},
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


@pytest.mark.parametrize(
    ("command", "warning"),
    [
        ("class-first.csv infogain", "'class' is a feature, but may be the target"),
        ("mostly-numbers.csv infogain", "'ticket', 'dependents' mixes numbers with words"),
        ("poisson.csv mrmr", "Each whole number counts as a level"),
        ("id-column.csv infogain", "'account_id' looks like a row id"),
    ],
)
def test_a_doubtful_file_draws_a_warning(command, warning, select):
    status, _, messages = select(command)
    assert (status, messages.count("Warning"), warning in messages) == (0, 1, True)


def test_codes_among_numbers_give_wekas_answer_without_being_declared(select):
    assert (
        dict(ranked(select("mostly-numbers.csv infogain")[1]))
        == ANSWERS["mostly-numbers.csv infogain --categorical 1,3"]
    )


@pytest.mark.parametrize("rule", ["sd", "mdl"])
def test_an_explicit_rule_cuts_counts(rule, select):
    _, result, messages = select(f"poisson.csv mrmr --set discretize={rule}")
    assert {result["features"][at] for at in result["ranking"][:2]} == {"gene07", "gene03"}
    assert "Warning" not in messages


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("orange.tab relieff", "an Orange .tab file"),
        ("keel.dat relieff", "a KEEL file"),
        ("geo_series_matrix.txt relieff --transpose --target !Sample_characteristics_ch1", "a GEO series matrix"),
        ("infinity.arff relieff", "'bytes_per_s' holds an infinite value"),
        ("whole-number-target.csv infogain", "looks continuous"),
    ],
)
def test_a_refusal_names_the_cause(command, message, select):
    status, result, messages = select(command)
    assert (status, result, message in messages.splitlines()[-1]) == (2, "", True)


def without(*starts):
    return lambda lines: [line for line in lines if not line.startswith(starts)]


def with_classes_last(lines):
    return without("!")(lines) + [line for line in lines if line.startswith("!Sample_char")]


@pytest.mark.parametrize(
    ("name", "mend", "saved_as", "best"),
    [
        ("orange.tab", lambda lines: lines[:1] + lines[3:], "a.tab relieff", ("beak", 0.2548)),
        ("keel.dat", without("@inputs", "@outputs"), "a.arff relieff", ("Girth", 0.2629)),
        ("geo_series_matrix.txt", with_classes_last, "a.txt relieff --transpose", ("9015_at", 0.4051)),
    ],
)
def test_the_remedy_for_a_foreign_format_works(name, mend, saved_as, best, select, inputs, tmp_path):
    (tmp_path / saved_as.split()[0]).write_text("\n".join(mend((inputs / name).read_text().splitlines())) + "\n")
    assert ranked(select(f"{tmp_path}/{saved_as}")[1])[0] == best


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
