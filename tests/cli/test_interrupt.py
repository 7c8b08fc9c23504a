import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
from literal import as_table

from fsparity import write_table


def test_a_long_fit_shows_progress_and_stops_on_ctrl_c_without_a_traceback(tmp_path):
    rng = np.random.default_rng(0)
    write_table(as_table(rng.normal(size=(400_000, 8)), rng.integers(2, size=400_000)), tmp_path / "long.parquet")
    command = [Path(sys.executable).with_name("fsparity"), "select", "long.parquet", "--method", "relieff"]
    with subprocess.Popen(
        [*command, "--output", "out.csv"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        assert any(line.startswith("Finding neighbours: ") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert [path.name for path in tmp_path.iterdir()] == ["long.parquet"]
