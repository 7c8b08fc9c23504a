"""Linux's control groups hold the limits of a container."""

from collections.abc import Iterator
from pathlib import Path

_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def control_groups(controller: str) -> Iterator[tuple[str, Path]]:
    """Yield the folder of the process's group and of each group above it.

    Each comes after the name of `controller` in the first version of control groups, and after "" in the second.
    """
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controllers, own = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            name, group = controllers and controller, Path(own.lstrip("/"))
            yield from ((name, _CGROUPS / name / each) for each in (group, *group.parents))
