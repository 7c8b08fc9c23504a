"""Opens a page in Chromium, away from its folder, and asks it questions."""

import html
import json
import os
import re
import shutil
import subprocess

_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --dump-dom"
)
_PROBE = """<script>
const errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const answers = (() => { %s })();
  document.title = JSON.stringify({
    ...answers, images: document.images.length,
    faults: [
      ...errors,
      ...all("img").filter((image) => !image.naturalWidth).map((image) => image.alt),
      ...all("[src], [href]:not(a)").map((e) => e.src ?? e.href).filter((to) => !to.startsWith("data:")),
      ...all("a").filter((link) => !document.getElementById(link.hash.slice(1))).map((link) => link.hash),
      ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the window"] : []),
    ],
  });
});
</script>"""


def inspected(page, scratch, questions="return {};", width=1200):
    """What the script `questions` returns, with the page's count of `images` and its `faults`."""
    browser = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    assert browser, "This test needs Chromium on PATH."
    alone = scratch / "elsewhere" / "page.html"
    alone.parent.mkdir(exist_ok=True)
    alone.write_text(page.read_text(encoding="utf-8").replace("<body>", "<body>" + _PROBE % questions), "utf-8")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    options = [*_FLAGS.split(), *as_root, f"--window-size={width},900", f"--user-data-dir={scratch / 'profile'}"]
    dom = subprocess.run([browser, *options, alone.as_uri()], capture_output=True, text=True, timeout=120, check=True)
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom.stdout)[1]))
