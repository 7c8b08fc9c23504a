"""Draw the tutorial's pictures, as its commands do: `make pictures`."""

import runpy
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import fsparity
from fsparity.selections.drawing import write_picture

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ROOT / "docs" / "pictures"

with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
    runpy.run_path(str(ROOT / "examples" / "split_wdbc.py"))
    table = fsparity.read_table("train.csv")
    write_picture(fsparity.select(table, method="mrmr"), 15, PICTURES / "mrmr.png")
    fsparity.evaluate(table, method="mrmr").write_report(".")
    shutil.copy("figures/curve.png", PICTURES / "curve.png")
    shutil.copy("figures/features_mrmr.png", PICTURES / "frequency.png")
