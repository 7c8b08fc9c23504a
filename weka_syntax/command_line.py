"""This module reads the words that follow `java` on Weka's command line."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fsparity.model.typed_scheme import PACKAGE, short_name
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted

FILTER_PACKAGE = "weka.filters.supervised.attribute"
FILTERS = ("AttributeSelection", "Discretize")

_JAVA_PATHS = ("-cp", "-classpath", "--class-path", "--add-opens")
_EXAMPLE = "fsparity weka weka.attributeSelection.InfoGainAttributeEval -i data.arff"
_MOST_DECIMALS = 340


@dataclass(frozen=True)
class EvaluatorLine:
    evaluator: str
    """This holds the evaluator's class and its own options."""
    file: str
    search: str | None
    target: int | None
    """This is the class's position among the file's columns, from 0. None stands for the last."""
    folds: int | None
    seed: int


class Batch(NamedTuple):
    """A batch names a file to filter and a file for the result. None stands for standard input or output."""

    source: str | None
    destination: str | None


@dataclass(frozen=True)
class FilterLine:
    name: str
    """The name is one of `FILTERS`."""
    options: tuple[str, ...]
    """These are the filter's own options."""
    batches: tuple[Batch, ...]
    """The filter learns from the first batch, and treats a second in the same way."""
    target: int | None
    decimals: int


class Options:
    """These are the words of a command, from which the known options are taken one by one."""

    def __init__(self, words: Sequence[str]) -> None:
        dash = words.index("--") if "--" in words else len(words)
        self._own, self._after_dash = list(words[:dash]), list(words[dash:])

    @property
    def rest(self) -> list[str]:
        return self._own + self._after_dash

    def switch(self, flag: str) -> bool:
        if is_on := flag in self._own:
            self._own.remove(flag)
        return is_on

    def value(self, flag: str) -> str | None:
        if flag not in self._own:
            return None
        at = self._own.index(flag)
        if at + 1 == len(self._own):
            raise InputError(f"No value was given for {flag}. Add one.")
        value = self._own[at + 1]
        del self._own[at : at + 2]
        return value

    def whole(self, flag: str, least: int, most: int = 2**31 - 1) -> int | None:
        text = self.value(flag)
        return None if text is None else _whole(text, flag, least, most)

    def decimals(self, flag: str) -> int:
        given = self.whole(flag, 0, _MOST_DECIMALS)
        return 6 if given is None else given

    def common_switches(self) -> list[str]:
        """Take the switches that every filter has, which change only the name of its result."""
        return [switch for switch in ("-output-debug-info", "-do-not-check-capabilities") if self.switch(switch)]

    def refuse_the_rest(self, owner: str, known: str) -> None:
        if self.rest:
            raise InputError(f"{owner} does not take {quoted(self.rest[0])}. Leave it out; it takes {known}.")


def read_command_line(words: Sequence[str]) -> EvaluatorLine | FilterLine:
    words = _without_launcher(list(words))
    if not words:
        raise InputError(f"No evaluator or filter was given. Write, for example: {_EXAMPLE}")
    name, options = words[0], Options(words[1:])
    if name.startswith("weka.classifiers."):
        raise InputError(
            f"{name} is one of Weka's classifiers, and fsparity weka runs evaluators and filters. "
            "To see how well a selection predicts, use fsparity evaluate."
        )
    if name.startswith("weka.filters.") or short_name(name) in FILTERS:
        return _filter_line(name, options)
    file, target, search = options.value("-i"), _target(options), options.value("-s")
    folds, seed = options.whole("-x", 2), options.whole("-n", -(2**31))
    if file is None:
        raise InputError("No file was given. Add -i FILE, before any double dash.")
    return EvaluatorLine(shlex.join([name, *options.rest]), file, search, target, folds, 1 if seed is None else seed)


def _filter_line(name: str, options: Options) -> FilterLine:
    full_names = [f"{FILTER_PACKAGE}.{each}" for each in FILTERS]
    if not any(f".{each}".endswith(f".{name.removeprefix('.')}") for each in full_names):
        raise InputError(f"fsparity does not have the filter {name}. Run it in Weka, or use {' or '.join(full_names)}.")
    if name.removeprefix(".") == "Discretize":
        raise InputError(f"Weka has two filters called Discretize. For the one that is here, write {full_names[1]}.")
    batches = [Batch(options.value("-i"), options.value("-o"))]
    if options.switch("-b"):
        batches.append(Batch(options.value("-r"), options.value("-s")))
        if any(batch.source is None for batch in batches):
            raise InputError("Batch mode reads two files. Give the first with -i, and the second with -r.")
    elif "-r" in options.rest or "-s" in options.rest:
        raise InputError("-r and -s name the second pair of files in batch mode. Add -b, or write -S for a search.")
    target, decimals = _target(options), options.decimals("-decimal")
    return FilterLine(short_name(name), tuple(options.rest), tuple(batches), target, decimals)


def _target(options: Options) -> int | None:
    text = options.value("-c")
    return None if text in (None, "last") else 0 if text == "first" else _whole(text or "", "-c", 1) - 1


def _without_launcher(words: list[str]) -> list[str]:
    """Drop Java's own options, and the classes that only start the class after them."""
    while words and (words[0].startswith("-") or words[0] in ("weka.Run", f"{PACKAGE}.AttributeSelection")):
        words = words[2 if words[0] in _JAVA_PATHS else 1 :]
    return words


def _whole(text: str, flag: str, least: int, most: int = 2**31 - 1) -> int:
    if not text.removeprefix("-").isdecimal() or len(text) > len(str(-(2**31))) or not least <= int(text) <= most:
        raise InputError(f"{flag} {text} is not valid. Give a whole number from {least:,} to {most:,}.")
    return int(text)
