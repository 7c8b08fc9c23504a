import json
import subprocess
import sys
from pathlib import Path

from studies import query

STUDY = """
methods = ["infogain", "mine.Mine"]
datasets = ["corral"]
n_features = [8]
n_samples = [16, 32]
repetitions = 3
"""
MINE = """
class Mine:
    def fit(self, X, y):
        assert len(X) < 32, "too many rows"

    def get_support(self):
        return [True, False]
"""


def fsparity(folder, *arguments):
    command = [Path(sys.executable).with_name("fsparity"), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_a_study_with_a_selector_beside_it_ends_with_a_summary_and_diff_reads_it(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    (tmp_path / "mine.py").write_text(MINE)
    done = fsparity(tmp_path, "study", "study.toml", "--out", "a", "--jobs", "1")
    assert done.returncode == 1, done.stderr
    fits, failed, parity, report = done.stdout.splitlines()
    assert fits == "Fits: 9 done, 3 failed; 12 in this run."
    assert failed.startswith("Failed: 3 raised an error.")
    assert parity.startswith("Parity: passed on")
    assert parity.endswith("unverified: mine.Mine.")
    assert report == "Report: a/report.html"
    assert "too many rows" in (tmp_path / "a" / "runs.csv").read_text()

    (tmp_path / "b").mkdir()
    query(tmp_path / "a", "VACUUM INTO ?", str(tmp_path / "b" / "results.sqlite"))
    same = fsparity(tmp_path, "diff", "a", "b")
    assert (same.returncode, same.stdout) == (0, "12 fits compared: no change.\n")
    query(tmp_path / "b", "UPDATE fits SET selection = x'07000000' WHERE series = 2 AND n_samples = 16")
    changed = fsparity(tmp_path, "diff", "a", "b", "--json")
    assert changed.returncode == 1
    assert [change["kind"] for change in json.loads(changed.stdout)["changes"]] == ["selection"]


def test_a_dry_run_counts_and_writes_nothing(tmp_path):
    done = fsparity(tmp_path, "study", "classic", "--out", "out", "--dry-run", "--method", "cfs")
    assert done.returncode == 0
    assert done.stdout.startswith("Fits: 4,200, of which 4,200 are still to run.\nEstimated time: about ")
    assert not list(tmp_path.iterdir())


def test_a_mistake_is_one_line_and_nothing_runs(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY + "sead = 1")
    done = fsparity(tmp_path, "study", "study.toml", "--out", "out")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "study.toml: Unknown key 'sead'. Did you mean 'seed'?" in done.stderr
    assert not (tmp_path / "out").exists()
