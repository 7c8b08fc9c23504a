"""Weka's own command line, in a JVM of its own."""

import os
import subprocess
import tempfile

from fsparity import check_backends, shutdown
from fsparity.bridge.jvm.build import build_folder, class_path, is_intact
from fsparity.bridge.jvm.start import bundled_jars
from fsparity.plumbing.cache import cache_folder

_OPTIONS = ["-XX:TieredStopAtLevel=1", "-Duser.language=en", "-Dweka.packageManager.loadPackages=false"]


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
