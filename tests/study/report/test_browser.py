import html
import json
import os
import re
import shutil
import subprocess

from handmade import dataset, report, series, study

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1200,900 --dump-dom"
)
PROBE = """<script>
const errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const shown = () => all("figure[id*=maps]").filter((figure) => figure.offsetHeight).map((figure) => figure.id);
  const before = shown();
  all("button").find((button) => button.textContent.startsWith("<img")).click();
  document.title = JSON.stringify({
    errors, before, after: shown(), images: document.images.length,
    broken: all("img").filter((image) => !image.naturalWidth).length,
    outside: all("[src], [href]:not(a)").map((e) => e.src ?? e.href).filter((to) => !to.startsWith("data:")),
    deadLinks: all("a").filter((link) => !document.getElementById(link.hash.slice(1))).map((link) => link.hash),
    firstSection: all("h2")[0].textContent,
    overflows: document.documentElement.scrollWidth > innerWidth,
  });
});
</script>"""


def test_the_page_works_alone_in_chromium(tmp_path):
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert browser, "This test needs Chromium on PATH."
    datasets = [dataset(), dataset("<img src=x onerror=boom()>")]
    page = report(tmp_path, study(*(series(method, data) for method in ("cfs", "fcbf") for data in datasets)))
    alone = tmp_path / "elsewhere" / "page.html"
    alone.parent.mkdir()
    alone.write_text(page.read_text(encoding="utf-8").replace("<body>", "<body>" + PROBE), encoding="utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [browser, *FLAGS.split(), *as_root, f"--user-data-dir={tmp_path / 'profile'}", alone.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    found = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))

    assert found.pop("images") == len(list(tmp_path.glob("figures/*.png")))
    assert found.pop("before") == ["figure-mine_subset_maps_corral"]
    (after,) = found.pop("after")
    assert after.startswith("figure-mine_subset_maps_img")
    assert found == {
        "errors": [],
        "broken": 0,
        "outside": [],
        "deadLinks": [],
        "firstSection": "Findings",
        "overflows": False,
    }
