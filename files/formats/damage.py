"""Libraries reject a damaged file with many kinds of error. This module turns them into one."""

from collections.abc import Iterator
from contextlib import contextmanager

from fsparity.plumbing.errors import FsparityError, InputError


@contextmanager
def reporting_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except (FsparityError, PermissionError, ImportError, MemoryError, Warning):
        raise
    except Exception as error:
        raise damaged(kind) from error


def damaged(kind: str) -> InputError:
    return InputError(
        f"This cannot be read as {kind}: it is damaged, cut short, locked or in another format. "
        "Save it again, or give it the ending of its format."
    )
