"""Weka's own command line, in a JVM that shares nothing with the product."""

import atexit
import base64
import functools
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

from fsparity import check_backends, shutdown
from fsparity.bridge.jvm.build import build_folder, class_path, is_intact
from fsparity.bridge.jvm.start import bundled_jars
from fsparity.plumbing.cache import cache_folder

FILTERS = "weka.filters.supervised.attribute"
_OPTIONS = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Dweka.packageManager.loadPackages=false",
]


def spelled_out(command):
    """The words of a command in which @ stands for weka.attributeSelection., and % for weka.classifiers."""
    return shlex.split(command.replace("@", "weka.attributeSelection.").replace("%", "weka.classifiers."))


def jars(line):
    folder = build_folder(cache_folder())
    if not is_intact(folder):
        check_backends(install=True)
        shutdown()
    return [str(path) for path in class_path(folder, line, bundled_jars()) if path.suffix == ".jar"]


def java(*words, line="weka39"):
    """What `java WORDS` prints."""
    with tempfile.TemporaryDirectory() as home:
        command = ["java", *_OPTIONS, "-cp", os.pathsep.join(jars(line)), *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, check=True, env=os.environ | {"WEKA_HOME": home})
    assert done.stdout.strip(), done.stderr
    return done.stdout


@functools.cache
def _lasting_jvm(line):
    home = tempfile.TemporaryDirectory()
    command = ["java", *_OPTIONS, "-cp", os.pathsep.join(jars(line)), Path(__file__).with_name("RunWords.java")]
    jvm = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | {"WEKA_HOME": home.name}
    )
    atexit.register(lambda: (jvm.communicate(), home.cleanup()))
    return jvm


def printed_by_weka(*words):
    """What the class's `main` prints to standard output and error, in a JVM that is started only once."""
    jvm = _lasting_jvm(
        "weka36" if any("Consistency" in str(word) or "SVM" in str(word) for word in words) else "weka39"
    )
    print(",".join(base64.b64encode(str(word).encode()).decode() for word in words), file=jvm.stdin, flush=True)
    return tuple(base64.b64decode(jvm.stdout.readline()).decode() for _ in range(2))
