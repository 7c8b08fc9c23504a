"""Whole commands under a cap on memory and time: what is too large is refused soon, and nothing is left behind."""

import gzip
import json
import re
import resource
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from in_blocks import signal_and_noise
from matlab_files import new_73

from fsparity import InputError, read_table
from fsparity.plumbing import containers, cores, memory

COMMAND = Path(sys.executable).with_name("fsparity")
CAP, SECONDS_OF_PROCESSOR = 4 << 30, 15


def capped(*words, cwd):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_OF_PROCESSOR, SECONDS_OF_PROCESSOR))

    return subprocess.run([COMMAND, *map(str, words)], cwd=cwd, preexec_fn=cap, capture_output=True, text=True)


def packed(path, head, line):
    """5 GB of text, as gzip members of 10 MB each."""
    path.write_bytes(gzip.compress(head.encode()) + gzip.compress(line.encode() * (10**7 // len(line))) * 500)


def workbook(path, rows):
    openpyxl.Workbook().save(path.with_name("empty.xlsx"))
    with ZipFile(path.with_name("empty.xlsx")) as empty, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in empty.namelist():
            before, *after = re.split(rb"<sheetData ?/>|<sheetData></sheetData>", empty.read(name))
            book.writestr(name, b"".join([before, *[b"<sheetData>", rows, b"</sheetData>"] * len(after), *after]))


def parquet(path):
    path.mkdir()
    pq.write_table(pa.table({name: pa.nulls(10**6, pa.int8()) for name in "xy"}), path / "part-0.parquet")
    for part in range(1, 150):
        (path / f"part-{part}.parquet").hardlink_to(path / "part-0.parquet")


def mat(path):
    """The start of a file whose X has 30,000 rows and columns, which is all that must be read of it."""

    def matrix(name, rows, columns):
        body = struct.pack("<4I4i", 6, 8, 6, 0, 5, 8, rows, columns) + struct.pack("<HH4s", 1, 1, name)
        return struct.pack("<II", 14, len(body) + 8) + body + struct.pack("<II", 9, 0)

    path.write_bytes(
        b"MATLAB 5.0 MAT-file".ljust(124) + b"\0\1IM" + matrix(b"X", 30_000, 30_000) + matrix(b"Y", 30_000, 1)
    )


def mat_73(path):
    with new_73(path) as file:
        for name, shape in ("obs", (30_000, 30_000)), ("grp", (1, 30_000)):
            file.create_dataset(name, shape, float, chunks=True).attrs["MATLAB_class"] = b"double"


ARFF = "@relation r\n@attribute a numeric\n@attribute y {p,q}\n@data\n"
TOO_LARGE = {
    "big.csv.gz": (lambda path: packed(path, "a,b,y\n", "1.25,2.5,p\n"), r"(4.[6-9]|5.0) GB of text.*--memory-limit"),
    "big.arff.gz": (lambda path: packed(path, ARFF, "1.25,p\n"), r"(4.[6-9]|5.0) GB of text.*--memory-limit"),
    "big.libsvm.gz": (lambda path: packed(path, "", "1 1:0.5 7:2\n"), r"(4.[6-9]|5.0) GB of text.*--memory-limit"),
    "blank.csv.gz": (lambda path: packed(path, "a,b,y\n", "\n"), "blank characters in a row"),
    "long.xlsx": (lambda path: workbook(path, b"<row/>" * 30_000_000), "more than 1,048,576 rows"),
    "big.parquet": (parquet, r"150,000,000 rows of 2 columns takes 4.8 GB.*--memory-limit"),
    "big.mat": (mat, "30,000 rows of 30,000 columns takes 14 GB"),
    "big-7.3.mat": (mat_73, "30,000 rows of 30,000 columns takes 14 GB"),
    "wide.libsvm": (lambda path: path.write_text("1 1:1 4999999:2\n0 2:1\n1 1:2\n0 3:1\n"), "indices reach 4,999,999"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_file_past_a_limit_is_refused_with_its_size(name, tmp_path):
    write, message = TOO_LARGE[name]
    write(tmp_path / name)
    done = capped("select", name, "--method", "infogain", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert re.search(f"^Error: .*{message}", done.stderr, re.MULTILINE), done.stderr


def test_another_method_is_refused_with_those_that_would_serve(tmp_path):
    packed(tmp_path / "big.csv.gz", "a,b,y\n", "1.25,2.5,p\n")
    done = capped("select", "big.csv.gz", "--method", "relieff", "--memory-limit", "500MB", cwd=tmp_path)
    assert done.returncode == 2
    assert re.search(r"takes \d+ GB of memory.*relieff needs the whole table.*infogain", done.stderr)


def test_a_population_past_its_limit_is_named(inputs, tmp_path):
    words = "weka", "CfsSubsetEval", "-i", inputs / "linear-forward.arff", "-s", "GeneticSearch -Z 1000000000"
    done = capped(*words, cwd=tmp_path)
    assert (done.returncode, "population_size" in done.stderr, "1,000,000" in done.stderr) == (2, True, True)


def test_a_sheet_with_a_row_far_below_the_last_that_excel_has(tmp_path):
    workbook(tmp_path / "far.xlsx", b'<row r="30000000"><c r="A30000000"><v>1</v></c></row>')
    with pytest.raises(InputError, match="more than 1,048,576 rows"):
        read_table(tmp_path / "far.xlsx")


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("0::/job/step", {"job/memory.max": 900, "job/memory.current": 500, "job/memory.stat": "inactive_file 100"}),
        (
            "4:memory:/elsewhere",
            {
                "memory/memory.limit_in_bytes": 900,
                "memory/memory.usage_in_bytes": 500,
                "memory/memory.stat": "total_inactive_file 100",
            },
        ),
    ],
    ids=["version 2", "version 1"],
)
def test_a_containers_limit_counts(line, files, tmp_path, monkeypatch):
    _in_a_container({"own": line, "job/step/memory.max": "max", **files}, tmp_path, monkeypatch)
    assert memory.free_bytes() == 500


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("0::/job/step", {"job/step/cpu.max": "max 100000", "job/cpu.max": "50000 100000"}),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": 100000, "cpu/cpu.cfs_period_us": 100000}),
    ],
    ids=["version 2", "version 1"],
)
def test_a_containers_share_of_the_cores_counts(line, files, tmp_path, monkeypatch):
    _in_a_container({"own": line, **files}, tmp_path, monkeypatch)
    monkeypatch.setattr(cores, "_least_quota", cores._least_quota.__wrapped__)
    assert cores.usable_cores() == 1


def _in_a_container(files, folder, monkeypatch):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{content}\n")
    monkeypatch.setattr(containers, "_CGROUPS", folder)
    monkeypatch.setattr(containers, "_OWN_CGROUPS", folder / "own")


@pytest.fixture(scope="module")
def large_file(tmp_path_factory):
    """160 MB of numbers, which take 320 MB to read into memory."""
    X, y = signal_and_noise(50_000, 3)
    columns = {f"x{column}": X[:, 1 if column > 2 else column].round(1) for column in range(400)}
    pq.write_table(pa.table(columns | {"y": y}), path := tmp_path_factory.mktemp("large") / "large.parquet")
    return path


def test_the_whole_process_stays_within_the_limit(large_file, tmp_path):
    measure = "import resource, subprocess as s, sys; s.run(sys.argv[1:], check=True); print(resource.getrusage(-1)[2])"
    words = "select", large_file, "--method", "cfs", "--memory-limit", "200MB", "--output", "out.parquet"
    done = subprocess.run(
        [sys.executable, "-c", measure, COMMAND, *words], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert int(done.stdout.split()[-1]) * 1024 <= 1.1 * 200e6
    assert pd.read_parquet(tmp_path / "out.parquet").equals(pd.read_parquet(large_file, columns=["x0", "y"]))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_partial_output_and_no_temporary_file(ending, large_file, tmp_path):
    names = [f"x{column}" for column in range(400)]
    (tmp_path / "all.json").write_text(json.dumps({"features": names, "selected": names, "target": "y"}))
    words = "apply", "all.json", large_file, "--output", "out.csv", "--temp-dir", tmp_path
    with subprocess.Popen([COMMAND, *words], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while len([*tmp_path.iterdir()]) == 1 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(ending)
        assert "Traceback" not in process.stderr.read()
    assert (process.returncode, [path.name for path in tmp_path.iterdir()]) == (128 + ending, ["all.json"])
