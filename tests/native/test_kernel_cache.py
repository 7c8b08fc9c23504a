"""The disk cache never changes or stops a result."""

import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import fsparity

CALLEE = "from fsparity.native.runtime.jit import step\n@step\ndef offset():\n    return {}\n"
CALLER = """
from fsparity.native.callee import offset
from fsparity.native.runtime.jit import kernel
@kernel
def shifted(x):
    return x + offset()
"""
SCRIPT = """
from fsparity.native.caller import shifted
from fsparity.native.runtime import compiler, jit
with jit.compiling():
    print(shifted(1), shifted(0.5), sum(compiler.dispatcher_of(jit.marked[-1]).stats.cache_hits.values()))
"""
COMPILED, LOADED = "11 10.5 0", "11 10.5 2"


@pytest.fixture
def package(tmp_path):
    """A copy of the little that a kernel needs, with two more modules in `native`."""
    source, copy = Path(fsparity.__file__).parent, tmp_path / "fsparity"
    for folder in ("plumbing", "native/runtime"):
        shutil.copytree(source / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "__init__.py").touch()
    (copy / "native" / "callee.py").write_text(CALLEE.format(10))
    (copy / "native" / "caller.py").write_text(CALLER)
    return copy


def run(package, **options):
    environment = os.environ | {"PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": str(package.parent / "cache")}
    done = subprocess.run([sys.executable, "-Bc", SCRIPT], env=environment, capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def cached(package, ending):
    files = sorted((package.parent / "cache").rglob(f"*.{ending}"))
    assert files
    return files


def test_a_change_to_a_file_that_the_kernel_does_not_import_recompiles_nothing(package):
    assert run(package) == COMPILED
    (package / "native" / "other.py").write_text(CALLEE.format(30))
    os.utime(package / "native" / "caller.py", (0, 0))
    assert run(package) == LOADED


@pytest.mark.deep
def test_a_change_to_a_file_that_the_kernel_imports_is_noticed(package):
    assert [run(package), run(package)] == [COMPILED, LOADED]
    old_code = [path.read_bytes() for path in cached(package, "nbc")]
    (package / "native" / "callee.py").write_text(CALLEE.format(20))
    assert run(package) == "21 20.5 0"
    for path, code in zip(cached(package, "nbc"), old_code, strict=True):  # as if killed after writing the index
        path.write_bytes(code)
    assert run(package) == "21 20.5 0"


def flip_a_bit(files):
    for path in files:
        content = bytearray(path.read_bytes())
        content[len(content) // 4] ^= 1
        path.write_bytes(content)


def exchange(files):
    for path, content in zip(files, [path.read_bytes() for path in reversed(files)], strict=True):
        path.write_bytes(content)


DAMAGE = [
    ("nbi", lambda files: [path.write_bytes(b"") for path in files]),
    ("nbi", lambda files: [os.truncate(path, 40) for path in files]),
    ("nbc", lambda files: [os.truncate(path, 300) for path in files]),
    ("nbc", flip_a_bit),
    ("nbc", exchange),
]


@pytest.mark.deep
def test_damaged_files_are_compiled_again_and_mended(package):
    run(package)
    for ending, damage in DAMAGE:
        damage(cached(package, ending))
        assert [run(package), run(package)] == [COMPILED, LOADED], ending


def test_a_cache_that_cannot_be_written_is_done_without(package):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    assert run(package, preexec_fn=fill_the_disk) == COMPILED
    run(package)
    for path in cached(package, "nbi"):
        path.unlink()
        path.mkdir()
    assert run(package) == COMPILED
