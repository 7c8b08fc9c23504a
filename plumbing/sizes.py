"""This module reads and spells sizes in bytes. pydantic could read them, but would take 14 MB of a small limit."""

import re

_PREFIXES = "bkmgtpe"
_SIZE = re.compile(r"\s*([0-9]*\.?[0-9]+)\s*(?:(?:([kmgtpe])(i)?)?(b|bit))?\s*")


def read_size(size: object) -> int:
    """Read a size such as "500MB" or "2 GiB" as bytes. A bare number means megabytes."""
    if (found := _SIZE.fullmatch(str(size).lower())) is None:
        raise ValueError(f'{size!r} is not a size. Give one such as "500 MB" or "2 GB".')
    number, prefix, is_binary, unit = found.groups()
    power = _PREFIXES.index(prefix or "b") if unit else _PREFIXES.index("m")
    return int(float(number) * (1024 if is_binary else 1000) ** power / (8 if unit == "bit" else 1))


def as_size(n_bytes: float) -> str:
    unit, scale = ("TB", 1e12) if n_bytes >= 1e12 else ("GB", 1e9) if n_bytes >= 1e9 else ("MB", 1e6)
    return f"{n_bytes / scale:,.{0 if n_bytes >= 10 * scale else 1}f} {unit}"
