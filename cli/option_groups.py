"""Lets a command take its options as a few small dataclasses, whose fields declare them."""

import functools
from collections.abc import Callable
from dataclasses import field, fields, is_dataclass
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path, readable=False)


def option(*flags: str, **settings: Any) -> Any:
    """Declare a dataclass field as an option. The arguments are those of `click.option`."""
    return field(metadata={"flags": flags, "settings": settings})


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Add to a command the options of each dataclass that it takes, and hand it their values as those dataclasses."""
    groups: dict[str, Any] = {name: kind for name, kind in command.__annotations__.items() if is_dataclass(kind)}

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        filled = {name: kind(*(arguments.pop(each.name) for each in fields(kind))) for name, kind in groups.items()}
        command(**arguments, **filled)

    for each in reversed([each for kind in groups.values() for each in fields(kind)]):
        click.option(*each.metadata["flags"], each.name, **each.metadata["settings"])(run)
    return run
