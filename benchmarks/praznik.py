"""This module runs R's praznik as a peer. It needs `Rscript` with that package, as in conda-forge's r-praznik."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.trial import Timing
from benchmarks.workloads import Workload

_SCRIPT = """
given <- as.integer(commandArgs(TRUE)[-(1:2)])
cells <- matrix(readBin(commandArgs(TRUE)[1], "integer", given[1] * (given[2] + 1)), given[1])
convert <- if (given[5]) as.double else factor
X <- data.frame(lapply(seq_len(given[2]), function(column) convert(cells[, column])))
y <- factor(cells[, given[2] + 1])
select <- getExportedValue("praznik", commandArgs(TRUE)[2])
seconds <- Inf
for (run in 1:7) {
  started <- Sys.time()
  chosen <- select(X, y, k = given[3], threads = given[4])$selection
  seconds <- min(seconds, as.numeric(Sys.time() - started, units = "secs"))
}
cat(seconds, chosen - 1)
"""


def version() -> str | None:
    """Return praznik's version, or None if it is not installed."""
    asking = ["Rscript", "-e", 'cat(format(packageVersion("praznik")))']
    return (shutil.which("Rscript") and subprocess.run(asking, capture_output=True, text=True).stdout) or None


def run(method: str, codes: Workload, count: int, threads: int, as_doubles: bool = False) -> Timing:
    """Time the fit alone, on columns that are already factors. Doubles it cuts into 10 bins itself."""
    with tempfile.TemporaryDirectory() as folder:
        script, table = Path(folder, "fit.R"), Path(folder, "table")
        script.write_text(_SCRIPT)
        np.column_stack((codes.X, codes.y)).astype(np.int32).T.tofile(table)
        command = [
            "Rscript",
            *map(str, (script, table, method.upper(), *codes.X.shape, count, threads, int(as_doubles))),
        ]
        seconds, *columns = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert method == "cmi" or len(columns) == count, "praznik stopped early, so its time is not comparable"
    return Timing(float(seconds), columns=[*map(int, columns)])
