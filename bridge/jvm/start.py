"""This module starts the JVM inside a worker, with the Weka that python-weka-wrapper3 bundles."""

import os
import re
import subprocess
from importlib import metadata
from pathlib import Path

from fsparity.bridge.jvm.build import class_path, ensure_built
from fsparity.bridge.jvm.settings import INSTALL_JDK, JavaSettings
from fsparity.plumbing.errors import BackendUnavailableError

_OLDEST_JAVA = 11
_OPTIONS = (
    "-XX:+ExitOnOutOfMemoryError",  # Weka may swallow the error, and a full heap may leave no room to report it
    "-XX:+UseSerialGC",  # a timed fit gets one thread
    "-XX:-UsePerfData",  # a killed JVM would leave its file behind
    "-XX:-OmitStackTraceInFastThrow",  # the trace tells a refusal from a fault of ours
    "-Djava.awt.headless=true",
    "-Duser.language=en",  # Weka's bin labels, and so its refusals, must not depend on the locale
    "-Duser.country=US",
    "-Dweka.packageManager.loadPackages=false",
    "-Dweka.packageManager.offline=true",
)


def start_jvm(settings: JavaSettings, *options: str) -> None:
    """Start the JVM with JPype, as the wrapper's `jvm.start` takes no JVM options and cannot leave its Weka out."""
    jars = bundled_jars()
    home = _java_home(settings.launcher)
    scratch = str(Path.cwd())
    os.environ.update(JAVA_HOME=str(home), WEKA_HOME=scratch)
    paths = class_path(ensure_built(settings.cache, home, jars), settings.library, jars)
    if (authors := settings.authors) is not None:
        paths += [authors.path, *sorted(authors.path.glob("*.jar"))]
    heap = [f"-Xmx{settings.heap}"] if settings.heap else []

    import jpype

    try:
        jpype.startJVM(*_OPTIONS, *options, *heap, f"-Djava.io.tmpdir={scratch}", classpath=list(map(str, paths)))
    except (OSError, RuntimeError, ValueError) as error:
        raise BackendUnavailableError(
            f"The Java in {str(home)!r} did not start ({' '.join(str(error).split())}). "
            "Check FSPARITY_JAVA_HEAP and JAVA_TOOL_OPTIONS, or point JAVA_HOME at another JDK."
        ) from None


def bundled_jars() -> list[Path]:
    try:
        folder = Path(str(metadata.distribution("python-weka-wrapper3").locate_file("weka/lib")))
    except metadata.PackageNotFoundError:
        raise BackendUnavailableError(
            "This backend needs python-weka-wrapper3. Run pip install python-weka-wrapper3, or use backend 'native'."
        ) from None
    return [jar for jar in sorted(folder.glob("*.jar")) if not jar.stem.endswith("-src")]


def _java_home(launcher: Path) -> Path:
    """Ask the launcher for Java's home, since the launcher may be a version manager's shim or macOS's stub."""
    try:
        said = subprocess.run(
            [launcher, "-XshowSettings:properties", "-version"], capture_output=True, check=False
        ).stderr
    except OSError:
        said = b""
    properties = dict(re.findall(r"^\s*(java\.[a-z.]+) = (.*?)\r?$", os.fsdecode(said), re.MULTILINE))
    if "java.home" not in properties:
        raise BackendUnavailableError(f"This backend needs Java, but {str(launcher)!r} does not run. {INSTALL_JDK}.")
    version = properties["java.specification.version"]
    if float(version) < _OLDEST_JAVA:
        raise BackendUnavailableError(f"Java {version} is too old for this backend. {INSTALL_JDK}.")
    return Path(properties["java.home"])
