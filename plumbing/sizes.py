"""This module reads and spells sizes in bytes."""


def read_size(size: object) -> int:
    """Read a size such as "500MB" or "2 GiB" as bytes. A bare number means megabytes."""
    from pydantic import ByteSize, TypeAdapter, ValidationError

    text = f"{size} MB" if str(size).replace(".", "", 1).isdigit() else str(size)
    try:
        return int(TypeAdapter(ByteSize).validate_python(text))
    except ValidationError:
        raise ValueError(f'{size!r} is not a size. Give one such as "500 MB" or "2 GB".') from None


def as_size(n_bytes: float) -> str:
    unit, scale = ("TB", 1e12) if n_bytes >= 1e12 else ("GB", 1e9) if n_bytes >= 1e9 else ("MB", 1e6)
    return f"{n_bytes / scale:,.{0 if n_bytes >= 10 * scale else 1}f} {unit}"
