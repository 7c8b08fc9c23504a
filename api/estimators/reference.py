"""This module writes the reference part of a selector's docstring from its method's declaration."""

import inspect
from collections.abc import Sequence

from fsparity.model.method import AS_ORIGINAL, Method
from fsparity.model.parameters import Parameter

RUNNING = (
    Parameter("backend", object, "native", 'Or "weka", "octave", "matlab", "tribuo" or "original"'),
    Parameter("categorical", object, "auto", 'The nominal columns: "auto", "all", or a list of positions or names'),
    Parameter("target_type", object, "auto", 'Or "classes" or "numeric"'),
    Parameter("n_jobs", object, 1, "Threads of a native fit; -1 for every core"),
    Parameter("use", object, None, 'Columns that are features even if they look like ids: "all", positions or names'),
    AS_ORIGINAL,
)
"""Every selector also takes these arguments of `fsparity.select`."""


def documented(name: str, summary: str, parameters: Sequence[Parameter], attributes: str, method: Method) -> str:
    citations = dict.fromkeys(part.citation for part in (method.evaluator, *method.parts))
    sections = {
        "Parameters": [*map(_entry, parameters)],
        "Attributes": [inspect.cleandoc(attributes)],
        "References": ["; ".join(citations)],
        "Examples": [
            ">>> from sklearn.datasets import load_iris",
            f">>> from fsparity import {name}",
            ">>> X, y = load_iris(return_X_y=True, as_frame=True)",
            f">>> reduced = {name}({'2' * (method.output({}) == 'ranking')}).fit_transform(X, y)",
        ],
    }
    headed = ("\n".join((title, "-" * len(title), *lines)) for title, lines in sections.items())
    return "\n\n".join((inspect.cleandoc(summary), *headed))


def _entry(parameter: Parameter) -> str:
    allowed = "" if parameter.kind is object else f"{parameter.expectation}, "
    return f"{parameter.name} : {allowed}default={parameter.default!r}\n    {parameter.help}."
