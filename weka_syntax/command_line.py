"""This module reads the words that follow `java` on Weka's command line."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from fsparity.plumbing.errors import InputError

_GENERAL = ("-i", "-c", "-s", "-x", "-n")
_JAVA_PATHS = ("-cp", "-classpath", "--class-path", "--add-opens")
_EXAMPLE = "fsparity weka weka.attributeSelection.InfoGainAttributeEval -i data.arff"


@dataclass(frozen=True)
class CommandLine:
    evaluator: str
    """This holds the evaluator's class and its own options."""
    file: str
    search: str | None
    target: int | None
    """This is the class's position among the file's columns, from 0. None stands for the last."""
    folds: int | None
    seed: int


def read_command_line(words: Sequence[str]) -> CommandLine:
    words = _without_java_options(list(words))
    if not words:
        raise InputError(f"No evaluator was given. Write, for example: {_EXAMPLE}")
    if words[0].startswith("weka.filters."):
        raise InputError(
            f"{words[0]} is a filter, and fsparity weka runs only evaluators. For a reduced file, give its strings "
            "to fsparity select as --weka-evaluator and --weka-search, and add --output."
        )
    dash = words.index("--") if "--" in words else len(words)
    own, general = words[:dash], {}
    for flag in _GENERAL:
        if flag in own:
            at = own.index(flag)
            if at + 1 == len(own):
                raise InputError(f"No value was given for {flag}. Add one.")
            own, general[flag] = own[:at] + own[at + 2 :], own[at + 1]
    if "-i" not in general:
        raise InputError("No file was given. Add -i FILE, before any double dash.")
    target = {"first": "1", "last": None}.get(general.get("-c", "last"), general.get("-c"))
    return CommandLine(
        evaluator=shlex.join(own + words[dash:]),
        file=general["-i"],
        search=general.get("-s"),
        target=None if target is None else _whole(target, "-c", least=1) - 1,
        folds=_whole(general["-x"], "-x", least=2) if "-x" in general else None,
        seed=_whole(general.get("-n", "1"), "-n", least=-(2**31)),
    )


def _without_java_options(words: list[str]) -> list[str]:
    while words and (words[0].startswith("-") or words[0] == "weka.Run"):
        words = words[2 if words[0] in _JAVA_PATHS else 1 :]
    return words


def _whole(text: str, flag: str, least: int) -> int:
    if not text.removeprefix("-").isdecimal() or int(text) < least:
        raise InputError(f"{flag} {text} is not valid. Give a whole number from {least:,}.")
    return int(text)
