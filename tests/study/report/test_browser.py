from browser import inspected
from handmade import dataset, report, series, study

QUESTIONS = """
const shown = () => all("figure[id*=maps]").filter((figure) => figure.offsetHeight).map((figure) => figure.id);
const before = shown();
all("button").find((button) => button.textContent.startsWith("<img")).click();
return {before, after: shown(), firstSection: all("h2")[0].textContent};
"""


def test_the_page_works_alone_in_chromium(tmp_path):
    datasets = [dataset(), dataset("<img src=x onerror=boom()>")]
    page = report(tmp_path, study(*(series(method, data) for method in ("cfs", "fcbf") for data in datasets)))
    found = inspected(page, tmp_path, QUESTIONS)

    assert found.pop("images") == len(list(tmp_path.glob("figures/*.png")))
    assert found.pop("before") == ["figure-mine_subset_maps_corral"]
    (after,) = found.pop("after")
    assert after.startswith("figure-mine_subset_maps_img")
    assert found == {"faults": [], "firstSection": "Findings"}
