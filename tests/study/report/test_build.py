import csv
import re
from dataclasses import replace

import pytest
from handmade import MACHINE, dataset, fits, paper_series, report, series, study
from PIL import Image

from fsparity import InputError
from fsparity.measures.scalars import SCALARS_2018
from fsparity.parity.results import MethodParity, Mismatch
from fsparity.reporting.document import file_name
from fsparity.reporting.latex import escape
from fsparity.study.records import GridMismatch

pytestmark = pytest.mark.filterwarnings("error")

HOSTILE = "=1+1 <script>alert(1)</script> $\\bad{ 50%_#&\n../../x 遺"


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def words(page):
    return re.sub(r"<[^>]*>", " ", page.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def troubled(tmp_path_factory):
    """A report with every mark that one can carry."""
    named = dataset(HOSTILE, (), source="file", scoring="svm")
    record = study(
        series("mrmr", named, name=HOSTILE, experiment=HOSTILE, feature_names=(HOSTILE, "b")),
        series("mrmr", named, name=HOSTILE, experiment=HOSTILE, backend="octave", evidence="recorded"),
        series("svm-rfe", named, params={"solver": "fast"}, experiment=HOSTILE),
        series("my.Selector", named, experiment=HOSTILE),
        name=HOSTILE,
        machines={"a": MACHINE, "b": replace(MACHINE, processor="Another processor")},
        parity=(
            MethodParity("mrmr", "octave", "Octave 7", "recorded", "replayed", examples=50),
            MethodParity("svm-rfe", "native", "", "none", "unverified"),
            MethodParity("cfs", "weka", "Weka 3", "original", examples=9, mismatches=[Mismatch(HOSTILE, "x.arff")]),
        ),
        parity_skipped=True,
        pairs_compared=18,
        grid_mismatches=(GridMismatch(HOSTILE, HOSTILE, 8, 10, 0, ("native", "octave"), "other order", None),),
        notes=("Weka is missing.",),
    )

    def read_fits(one):
        every = fits(one)
        if one.setting.id != "my.Selector":
            return every
        failed = replace(every[1], status="crashed", seconds=None, selection=None, reason=HOSTILE)
        return [replace(every[0], machine="b"), failed, *every[2:-1]]

    return report(tmp_path_factory.mktemp("troubled"), record, read_fits)


@pytest.mark.parametrize(
    "mark",
    [
        "gate was skipped",
        "Fits yet to run: 1.",
        "mix unlike machines",
        "replayed from recorded outputs",
        "unverified: no parity claim",
        "no parity claim: svm-rfe, my.Selector",
        "octave, recorded",
        "2 mismatches",
        "Weka is missing.",
        "crashed",
        "70 of 72 finished",
    ],
)
def test_the_page_carries_every_mark(troubled, mark):
    assert mark in words(troubled)


def test_our_own_second_implementation_makes_no_headline(troubled):
    assert "as fast" not in words(troubled)
    assert rows(troubled.parent / "tables/speedup.csv")[0]["Evidence"] == "recorded"


def test_users_text_stays_text(troubled):
    folder = troubled.parent
    assert "<script>alert" not in troubled.read_text(encoding="utf-8")
    assert rows(folder / "runs.csv")[0]["dataset"] == rows(folder / "summary.csv")[0]["setting"] == f"'{HOSTILE}"
    assert rows(folder / "tables/feature-names.csv")[0]["name"] == f"'{HOSTILE}"
    assert escape(HOSTILE) in (folder / "tables/methods.tex").read_text(encoding="utf-8")
    assert escape("$\\a{ 5%_#&\n[") == r"\$\textbackslash{}a\{ 5\%\_\#\& {[}"
    assert all(re.fullmatch(r"[a-z0-9._-]+", path.name) for path in folder.rglob("*"))


def test_names_that_look_alike_get_their_own_files():
    names = ["a b", "a-b", "A-b", "a_b", "a/b", "", ".", "x" * 300, "x" * 301]
    assert len({file_name(name).lower() for name in names} | {file_name("a", "b")}) == len(names) + 1


def test_the_csv_files(troubled):
    runs, summary = rows(troubled.parent / "runs.csv"), rows(troubled.parent / "summary.csv")
    columns = "method backend dataset n_features n_samples repetition status seconds selection setting"
    assert " ".join(runs[0]).startswith(columns)
    assert len(runs) == 71
    assert sorted(map(int, runs[0]["selection"].split())) == list(range(8))
    assert list(summary[0])[:11] == ["method", "backend", "dataset", *SCALARS_2018]
    assert [row["VuEr"] for row in summary] == ["0.5", "0.5", "0.5", ""]
    assert float(summary[0]["MaxTt"]) == pytest.approx(16 * 40e-6)


def test_every_figure_and_table_is_written_both_ways(troubled):
    named = re.findall(r'class="file">(\S+)\.(\w+), \.(\w+)<', troubled.read_text(encoding="utf-8"))
    written = {f"{path.parent.name}/{path.name}" for path in troubled.parent.glob("*/*")}
    assert written - {"tables/feature-names.csv"} == {f"{name}.{end}" for name, *ends in named for end in ends}
    for path in troubled.parent.glob("figures/*.png"):
        assert len(Image.open(path).convert("L").getcolors()) > 10
        assert path.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


def test_a_rebuild_removes_its_own_stale_files_and_nothing_else(tmp_path):
    report(tmp_path, study(series()))
    stale = tmp_path / "figures/mine_subset_maps_corral.png"
    own = [tmp_path / "figures/my-plot.png", tmp_path / "tables/notes.csv", tmp_path / "precious.csv"]
    for path in own:
        path.write_text("mine")
    with (tmp_path / ".report-files").open("a") as manifest:
        manifest.write("figures/../precious.csv\nprecious.csv\n")
    assert stale.exists()
    assert "0 of 0 finished" in words(report(tmp_path, study()))
    assert not stale.exists()
    assert [path.read_text() for path in own] == ["mine"] * 3


def test_a_file_in_the_place_of_a_folder_is_left_alone(tmp_path):
    (tmp_path / "figures").write_text("mine")
    with pytest.raises(InputError, match="figures is a file"):
        report(tmp_path, study())


def test_a_study_that_has_not_fitted_anything(tmp_path):
    assert "0 of 36 finished" in words(report(tmp_path, study(series(), series("fcbf")), lambda _: []))
    assert [row["MinEr"] for row in rows(tmp_path / "summary.csv")] == ["", ""]


def test_one_cell_and_one_repetition(tmp_path):
    tiny = [series(method, n_features=(8,), n_samples=(10,), repetitions=1) for method in ("cfs", "fcbf")]
    report(tmp_path, study(*tiny), weights={"error": 2})
    ranking = rows(tmp_path / "tables/mine_ranking.csv")
    assert "Distance rank" not in ranking[0]
    assert float(ranking[0]["Fused rank"]) == pytest.approx((2 * float(ranking[0]["Error rank"]) + 1.5) / 3)


def test_the_papers_figures_and_tables(tmp_path):
    chosen = [
        one
        for one in paper_series(repetitions=2)
        if one.experiment == "2012" or (one.experiment, one.setting.id) == ("redundancy", "relieff")
    ]
    page = report(tmp_path, study(*chosen, preset="paper-2012"))
    kinds = ["2012_subset_surfaces", "2012_subset_tests", "2012_subset_critical-difference", "2012_pareto"]
    kinds += ["redundancy_ranker_redundancy", "relieff-distances", "2012_time-growth", "scalars-sketch"]
    assert {path.stem for path in tmp_path.glob("figures/*.pdf")} >= set(kinds)
    ours, published, *_ = rows(tmp_path / "tables/published-2012_table-1.csv")
    assert (ours["Source"], published["VuFs"], published["Ji95"]) == ("ours", "17.8", "")
    assert {row["Claim"] for row in rows(tmp_path / "tables/claims.csv") if row["Verdict"] != "not tested"} == {"18"}
    assert "of 6 within 10%" in words(page)
