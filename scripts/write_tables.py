"""Writes the manual's tables from the declarations: `make tables`. With --check, only names the pages out of date."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import fsparity
from fsparity.api.estimators.base import Selector
from fsparity.core.catalogue import METHODS
from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Parameter
from fsparity.core.model.parts import Part
from fsparity.core.model.weka import OPTIONS_OF_EVERY_CLASS, Fixed, Flag, Idle, Switch

Row = tuple[str, ...]

_DOCS = Path(__file__).parents[1] / "docs"
_MARKED = re.compile(r"(<!-- table: ([a-z-]+) -->\n).*?(<!-- end of table -->)", re.DOTALL)
_VERSIONS = {"weka39": "Weka 3.9.7", "weka36": "Weka 3.6.14"}
_IN_WEKA = [method for method in METHODS.values() if method.original == "weka"]


def _code(words: Iterable[object]) -> str:
    return ", ".join(f"`{word}`" for word in dict.fromkeys(words))


def _selector(method: Method) -> str:
    exported = (getattr(fsparity, name) for name in fsparity.__all__)
    selectors = [each for each in exported if isinstance(each, type) and issubclass(each, Selector)]
    if method.learner is not None:
        return f'`Wrapper("{method.learner.id}")`'
    return _code(each.__name__ for each in selectors if each._declared is method)


def _classes(parts: Iterable[Part | None]) -> str:
    return _code(part.weka.short_name for part in parts if part and part.weka)


def _methods() -> Iterator[Row]:
    yield "Id", "Selector", "Is", "Gives", "Source"
    for method in METHODS.values():
        defining = method.learner or (method.searches[0] if method.searches[0].id == method.id else method.evaluator)
        yield f"`{method.id}`", _selector(method), method.title, method.output, defining.citation


def _parameters() -> Iterator[Row]:
    yield "Parameter", "Of", "Default", "Takes", "Meaning"
    owners: dict[Row, list[str]] = {}
    for method in METHODS.values():
        for each in method.parameters:
            takes = each.expectation.replace(" to 2,147,483,647", "").replace(" from -2,147,483,648", "")
            owners.setdefault((f"`{each.name}`", f"`{each.default!r}`", takes, each.help), []).append(method.id)
    for (name, *rest), ids in owners.items():
        yield name, ", ".join(ids), *rest


def _weka_methods() -> Iterator[Row]:
    yield "Evaluator, and learner", "Search", "`--method`", "Original runs on"
    for method in _IN_WEKA:
        assert method.evaluator.weka is not None
        parts, version = (method.evaluator, method.learner), _VERSIONS[method.evaluator.weka.line]
        yield _classes(parts), _classes(method.searches), f"`{method.id}`", version


def _flag(parameter: Parameter) -> str:
    match parameter.flag:
        case Switch(name, value):
            return f"`{name}` is `{parameter.name}={value!r}`"
        case Flag(name, codes) if codes:
            return f"`{name}` is `{parameter.name}`: " + ", ".join(f"{word} {value}" for word, value in codes.items())
        case flag:
            return f"`{flag.name}` is `{parameter.name}`"


def _weka_options() -> Iterator[Row]:
    yield "Class", "Parameters", "Supported at this value only", "Accepted, and cannot change the selection"
    parts = {part.weka.short_name: part for method in _IN_WEKA for part in method.parts if part.weka}
    for name, part in sorted(parts.items(), key=lambda named: (type(named[1]).__name__, named[0])):
        others = part.weka.other_options
        yield (
            f"`{name}`",
            "; ".join(_flag(parameter) for parameter in part.parameters if parameter.flag),
            _code(f"{option.name} {option.expected}" for option in others if isinstance(option, Fixed)),
            _code(option.name for option in others if isinstance(option, Idle)),
        )
    yield "any", "", "", _code(option.name for option in OPTIONS_OF_EVERY_CLASS)


_TABLES: dict[str, Callable[[], Iterator[Row]]] = {
    "methods": _methods,
    "parameters": _parameters,
    "weka-methods": _weka_methods,
    "weka-options": _weka_options,
}


def _filled_in(marked: re.Match[str]) -> str:
    headers, *rows = _TABLES[marked[2]]()
    lines = ("| " + " | ".join(row) + " |\n" for row in (headers, ["---"] * len(headers), *rows))
    return marked[1] + "".join(lines).replace("|  |", "| |") + marked[3]


if __name__ == "__main__":
    for page in sorted(_DOCS.glob("*.md")):
        before = page.read_text()
        if (after := _MARKED.sub(_filled_in, before)) != before:
            print(page.name)
            if "--check" not in sys.argv:
                page.write_text(after)
