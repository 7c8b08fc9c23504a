"""Write the manual's tables from the declarations: `make tables`. With --check, only name the outdated pages."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import fsparity
from fsparity.api.estimators.base import Selector
from fsparity.catalogue import METHODS
from fsparity.catalogue.subset_searches import SUBSET_SEARCHES
from fsparity.mending.rules import RULES
from fsparity.model.method import Method
from fsparity.model.parameters import Parameter
from fsparity.model.parts import Part
from fsparity.model.typed_scheme import REFUSED
from fsparity.model.weka import OPTIONS_OF_EVERY_CLASS, Fixed, Flag, Idle, Switch
from fsparity.model.weka_classes import ONLY_IN_WEKA

Row = tuple[str, ...]

_DOCS = Path(__file__).parents[1] / "docs"
_MARKED = re.compile(r"(<!-- table: ([a-z-]+) -->\n).*?(<!-- end of table -->)", re.DOTALL)
_VERSIONS = {"weka39": "Weka 3.9.7", "weka36": "Weka 3.6.14"}
_WITH_LEARNERS = {method.evaluator.id: method.evaluator for method in METHODS.values() if method.learner}
_IN_WEKA = [method for method in METHODS.values() if method.original == "weka"]


def _code(words: Iterable[object]) -> str:
    return ", ".join(f"`{word}`" for word in dict.fromkeys(words))


def _selector(method: Method) -> str:
    exported = (getattr(fsparity, name) for name in fsparity.__all__)
    selectors = [each for each in exported if isinstance(each, type) and issubclass(each, Selector)]
    if method.learner is not None:
        name = next(each.__name__ for each in selectors if each._declared.evaluator is method.evaluator)
        return f'`{name}(learner="{method.learner.id}")`'
    return _code(each.__name__ for each in selectors if each._declared is method)


def _classes(parts: Iterable[Part | None]) -> str:
    return _code(part.weka.short_name for part in parts if part and part.weka)


def _methods() -> Iterator[Row]:
    yield "Id", "Selector", "Is", "Gives", "Target", "Source"
    for method in METHODS.values():
        defining = method.learner or (method.searches[0] if method.searches[0].id == method.id else method.evaluator)
        target = "classes or numbers" if "numeric" in method.targets(method.defaults) else "classes"
        yield f"`{method.id}`", _selector(method), method.title, method.output({}), target, defining.citation


def _parameters() -> Iterator[Row]:
    of_searches = {id(each) for search in SUBSET_SEARCHES for each in search.parameters}
    return _parameter_rows(
        (method.id, each) for method in METHODS.values() for each in method.parameters if id(each) not in of_searches
    )


def _search_parameters() -> Iterator[Row]:
    return _parameter_rows((search.id, each) for search in SUBSET_SEARCHES for each in search.parameters)


def _parameter_rows(owned: Iterable[tuple[str, Parameter]]) -> Iterator[Row]:
    yield "Parameter", "Of", "Default", "Takes", "Meaning"
    owners: dict[Row, list[str]] = {}
    for owner, each in owned:
        takes = each.expectation.replace(" to 2,147,483,647", "").replace(" from -2,147,483,648", "")
        takes = takes.replace("between 0 and 2,147,483,647", "above 0")
        owners.setdefault((f"`{each.name}`", f"`{each.default!r}`", takes, each.help), []).append(owner)
    for (name, *rest), ids in owners.items():
        yield name, _grouped(ids), *rest


def _grouped(ids: list[str]) -> str:
    """List the ids, with a star for the learner where an evaluator is there with all of its learners."""
    text = ", ".join(ids)
    for name, evaluator in _WITH_LEARNERS.items():
        text = text.replace(", ".join(one.id for one in METHODS.values() if one.evaluator is evaluator), f"`{name}-*`")
    return text


def _weka_methods() -> Iterator[Row]:
    yield "Evaluator, and learner", "Search", "`--method`", "Original runs on"
    for method in _IN_WEKA:
        assert method.evaluator.weka is not None
        parts, version = (method.evaluator, method.learner), _VERSIONS[method.evaluator.weka.line]
        searches = "any for subsets" if method.searches is SUBSET_SEARCHES else _classes(method.searches)
        yield _classes(parts), searches, f"`{method.id}`", version


def _weka_searches() -> Iterator[Row]:
    yield "Search for subsets", "`search=`", "Source"
    for search in SUBSET_SEARCHES:
        yield _classes([search]), f"`{search.id}`", search.citation


def _other_classes() -> Iterator[Row]:
    yield "Class", "Is"
    for line, names in ONLY_IN_WEKA.items():
        yield _code(names), f"Weka only, on {_VERSIONS[line]}"
    yield "Any other classifier in a wrapper, or any option that is not listed above", "Weka only"
    yield "A classifier that later became a package, such as `ADTree` or `Id3`", f"Weka only, on {_VERSIONS['weka36']}"
    for name, reason in REFUSED.items():
        yield f"`{name}`", f"Refused: it {reason}"
    yield "Any class outside the package `weka`", "Refused"


def _flag(parameter: Parameter) -> str:
    match parameter.flag:
        case Switch(name, _, otherwise) if otherwise is not None and otherwise != parameter.default:
            return f"`{name}` is `{parameter.name}={parameter.default!r}`, and its absence `{otherwise!r}`"
        case Switch(name, value):
            return f"`{name}` is `{parameter.name}={value!r}`"
        case Flag(name, codes) if codes:
            return f"`{name}` is `{parameter.name}`: " + ", ".join(f"{word} {value}" for word, value in codes.items())
        case flag:
            return f"`{flag.name}` is `{parameter.name}`"


def _weka_options() -> Iterator[Row]:
    yield "Class", "Native", "Native at this value only", "Accepted, and cannot change the selection"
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


def _mending() -> Iterator[Row]:
    yield "Rule", "It recognises", "The report says", "To override it"
    for rule in RULES:
        yield rule.name, rule.recognises, rule.action, f"`{rule.override}`"


_TABLES: dict[str, Callable[[], Iterator[Row]]] = {
    "mending": _mending,
    "methods": _methods,
    "parameters": _parameters,
    "search-parameters": _search_parameters,
    "weka-methods": _weka_methods,
    "weka-searches": _weka_searches,
    "other-classes": _other_classes,
    "weka-options": _weka_options,
}


def _filled_in(marked: re.Match[str]) -> str:
    headers, *rows = _TABLES[marked[2]]()
    lines = ("| " + " | ".join(row) + " |\n" for row in (headers, ["---"] * len(headers), *rows))
    return marked[1] + "".join(lines).replace("|  ", "| ") + marked[3]


if __name__ == "__main__":
    for page in sorted(_DOCS.glob("*.md")):
        before = page.read_text()
        if (after := _MARKED.sub(_filled_in, before)) != before:
            print(page.name)
            if "--check" not in sys.argv:
                page.write_text(after)
