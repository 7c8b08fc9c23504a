"""Real studies on the papers' grid, against volumes that were measured with Weka 3.6.14 on another seed."""

import runpy
import sys
from pathlib import Path

import pytest

from fsparity.study import open_results, run_study
from fsparity.study.analysis.experiments import analyse
from fsparity.study.analysis.published.values import reproductions

SCRIPT = Path(__file__).resolve().parents[3] / "benchmarks" / "reproduction.py"
METHODS = ("infogain", "cfs", "consistency")
# VuEr and VuDi of each method under the default protocol.
WEKA_VOLUMES = {
    "corral": [(9.05, 15.66), (8.46, 15.55), (8.83, 14.68)],
    "led": [(2.70, 11.97), (4.17, 5.69), (5.96, 7.57)],
    "monk3": [(11.93, 17.86), (6.95, 15.81), (5.95, 8.88)],
    "xor": [(26.11, 22.02), (23.18, 42.18), (23.79, 26.29)],
}


def run(folder, preset, **options):
    run_study(preset, folder, jobs=1, skip_parity=True, report=False, **options)
    with open_results(folder) as store:
        return analyse(store.study, store.fits)


@pytest.mark.parametrize(
    ("methods", "datasets", "repetitions"),
    [
        (METHODS, ["corral", "led", "monk3"], 10),
        (["infogain", "cfs"], ["xor"], 10),
        # Whether it selects anything is chance, so at 10 repetitions VuDi's interval is about the whole tolerance.
        (["consistency"], ["xor"], 40),
    ],
)
@pytest.mark.deep
def test_the_default_protocol_gives_wekas_volumes(tmp_path, methods, datasets, repetitions):
    results = run(tmp_path, "classic", methods=methods, datasets=datasets, repetitions=repetitions).results
    assert len(results) == len(methods) * len(datasets)
    for result in results:
        expected = WEKA_VOLUMES[result.dataset][METHODS.index(result.setting)]
        volumes = result.scalars["VuEr"], result.scalars["VuDi"]
        assert volumes == pytest.approx(expected, rel=0.1, abs=1.0), (result.setting, result.dataset)


def test_no_univariate_ranker_appears_to_solve_xor(tmp_path):
    grid = {"n_features": [8, 64], "n_samples": [64, 2048], "repetitions": 30}
    results = run(tmp_path, {"name": "xor", "methods": ["chi2", "infogain"], "datasets": ["xor"], **grid}).results
    assert [result.scalars["MinEr"] > 0.4 for result in results] == [True, True]


def test_the_as_published_protocol_comes_near_the_2012_table(tmp_path, monkeypatch):
    analysis = run(tmp_path / "study", "paper-2012", methods=["consistency"], protocol="as-published")
    assert [row.is_near("VuFs") and row.is_near("VuJi") for row in reproductions(analysis)] == [True, True]

    page = tmp_path / "page.md"
    places = "".join(f"<!-- {name} -->\nold\n<!-- end -->\n" for name in ("counts", "claims", "exponents"))
    page.write_text(f"Above\n{places}Below\n")
    monkeypatch.setattr(sys, "argv", [str(SCRIPT), str(tmp_path / "study"), "--update", str(page)])
    runpy.run_path(str(SCRIPT), run_name="__main__")
    lines = page.read_text(encoding="utf-8").splitlines()
    assert (lines[0], lines[-1], "old" in lines) == ("Above", "Below", False)
    assert "| The 2012 paper, fitted | 4 | 4 |" in lines
    assert "2012,1,consistency,led,VuFs,fitted,19.15," in page.with_suffix(".csv").read_text()
    assert page.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
