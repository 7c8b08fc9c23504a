"""This module works out what it can about a Weka scheme from its text alone."""

import re
import shlex
from dataclasses import dataclass
from typing import Any

from fsparity.model.parameters import Parameter
from fsparity.model.weka_classes import LEARNERS_ONLY_IN_WEKA_36, ONLY_IN_WEKA
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted

PACKAGE = "weka.attributeSelection"

_BUILDS_FEATURES = "builds new features, where fsparity selects among those of the table"
_LOADS_CODE = "loads a serialised model, which could run any code"
REFUSED = {
    "PrincipalComponents": _BUILDS_FEATURES,
    "LatentSemanticAnalysis": _BUILDS_FEATURES,
    "SerializedClassifier": _LOADS_CODE,
    "InputMappedClassifier": _LOADS_CODE,
}

_IN_WEKA_36 = (*ONLY_IN_WEKA["weka36"], "ConsistencySubsetEval", "SVMAttributeEval")
_CLASS_NAME = re.compile(r"(?<![\w./\\-])((?:[A-Za-z_]\w*\.)*)([A-Z][\w$]*)")
_OLD_LEARNER = re.compile(rf"(-[BW]\s+)(?:[\w.]*\.)?({'|'.join(LEARNERS_ONLY_IN_WEKA_36)})\b")


@dataclass(frozen=True)
class TypedScheme(Parameter):
    """The value is one of Weka's classes, followed by its options."""

    @property
    def expectation(self) -> str:
        return "a class of Weka's, followed by its options"

    def check(self, value: Any) -> Any:
        if not isinstance(value, str):
            raise InputError(f"{self.name}={quoted(value)} is not valid. Give {self.expectation}.")
        refuse_foreign_classes(value)
        if split(value, self.name)[0].rpartition(".")[0] not in ("", PACKAGE):
            raise InputError(f"The Weka {self.name} {quoted(value)} is not in {PACKAGE}. Name one of Weka's own.")
        return value

    def parse(self, text: str) -> Any:
        return self.check(text)


def split(text: str, role: str) -> tuple[str, list[str]]:
    """Return the class as it is written, and the words after it."""
    try:
        class_name, *words = shlex.split(text)
    except ValueError as error:
        raise InputError(
            f"The Weka {role} {text!r} is empty or leaves a quote open. Paste all of it, in single quotes."
        ) from error
    return class_name, words


def short_name(class_name: str) -> str:
    return class_name.rpartition(".")[2]


def refuse_foreign_classes(text: str) -> None:
    for package, name in _CLASS_NAME.findall(text):
        if name in REFUSED:
            raise InputError(f"{name} is not supported: it {REFUSED[name]}. Choose another, or run it in Weka.")
        if package and not package.startswith("weka."):
            raise InputError(
                f"{package}{name} is not one of Weka's own classes. Name one whose package starts with weka."
            )


def needs_weka_36(text: str | None) -> bool:
    return any(name in _IN_WEKA_36 for _, name in _CLASS_NAME.findall(text or "")) or bool(
        _OLD_LEARNER.search(text or "")
    )


def gives_ranking(search: str | None) -> bool:
    class_name, words = split(search or "BestFirst", "search")
    name = short_name(class_name)
    return name == "Ranker" or (name, True) in (("GreedyStepwise", "-R" in words), ("RaceSearch", "-Q" in words))


def usual_search(evaluator: str) -> str:
    return "Ranker" if short_name(split(evaluator, "evaluator")[0]).endswith("AttributeEval") else "BestFirst"


def with_package(text: str) -> str:
    """Return the scheme as it was typed, with the packages that Weka would not find by itself."""
    text = _OLD_LEARNER.sub(lambda found: found[1] + LEARNERS_ONLY_IN_WEKA_36[found[2]], text)
    return text.strip() if "." in split(text, "scheme")[0] else f"{PACKAGE}.{text.strip()}"
