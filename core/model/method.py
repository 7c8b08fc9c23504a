"""A method: a named evaluator with the searches that it may be paired with."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from fsparity.core.errors import InputError
from fsparity.core.model.cost import Cost
from fsparity.core.model.parameters import Parameter, Params, Rule
from fsparity.core.model.parts import Evaluator, Family, Learner, Metric, Part, Search
from fsparity.core.suggest import choose_from


@dataclass(frozen=True, eq=False, kw_only=True)
class Method:
    """Its parameters are those of its parts, side by side under their own names."""

    id: str
    title: str
    evaluator: Evaluator
    searches: tuple[Search, ...]
    """The default first. If there are several, the parameter `search` chooses."""
    learner: Learner | None = None
    metric: Metric | None = None
    without: tuple[str, ...] = ()
    """Parameters of its parts that make no sense in this pair."""
    m_code: str | None = None
    """For an original in MATLAB: the module below `fsparity.bridge.mcode.calls` that calls it."""
    cost: Cost = field(default_factory=Cost)
    parity_sizes: Family | None = None
    """Parity draws tables of this family's sizes, if not of its own."""
    recorded: tuple[Mapping[str, Any], ...] = ()
    """The settings whose outputs are recorded, besides the defaults."""

    def __post_init__(self) -> None:
        for search in self.searches:
            if search.needs != self.evaluator.gives:
                raise InputError(
                    f"{search.id} needs {search.needs}, but {self.evaluator.id} gives {self.evaluator.gives}."
                )

    @property
    def family(self) -> Family:
        return self.evaluator.family

    @property
    def output(self) -> Literal["ranking", "subset"]:
        return "ranking" if "ranking" in self.searches[0].fills else "subset"

    @property
    def original(self) -> Literal["weka", "octave"] | None:
        """The backend that `original` stands for."""
        if self.m_code is not None:
            return "octave"
        named = (self.evaluator, *self.searches, self.learner)
        return "weka" if all(part is None or part.weka is not None for part in named) else None

    @property
    def authors_variable(self) -> str | None:
        return self.searches[0].authors_variable

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        parts = (*self.searches, self.evaluator.preparation, self.evaluator, self.metric, self.learner)
        return tuple(part for part in parts if part is not None)

    def search(self, params: Mapping[str, Any]) -> Search:
        return next((search for search in self.searches if search.id == params.get("search")), self.searches[0])

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(self._by_name.values())

    @cached_property
    def _by_name(self) -> dict[str, Parameter]:
        """Where parts share a parameter, the first declares its range and each its own flag."""
        found = {}
        if len(ids := tuple(search.id for search in self.searches)) > 1:
            found["search"] = Parameter("search", str, ids[0], "The search", choices=ids, draws=ids[1:])
        for part in self.parts:
            for parameter in part.parameters:
                if parameter.name not in self.without:
                    found.setdefault(parameter.name, parameter)
        return found

    @cached_property
    def defaults(self) -> Mapping[str, Any]:
        return {parameter.name: parameter.default for parameter in self.parameters}

    def parameter(self, name: str) -> Parameter:
        if name not in self._by_name:
            raise InputError(f"{self.id} has no parameter {name!r}. {choose_from(name, self._by_name)}")
        return self._by_name[name]

    def broken_rules(self, given: Mapping[str, Any]) -> list[Rule]:
        params = {**self.defaults, **given}
        return [rule for part in self.parts for rule in part.rules if rule.is_broken_by(params, self.defaults)]

    def resolve(self, given: Mapping[str, Any]) -> Params:
        """Every parameter's checked value, with defaults for those not given."""
        checked = {name: self.parameter(name).check(value) for name, value in given.items()}
        if checked and (broken := self.broken_rules(checked)):
            raise InputError(broken[0].message)
        return {**self.defaults, **checked}

    def changed(self, params: Mapping[str, Any]) -> Params:
        """The parameters that differ from their defaults."""
        return {name: value for name, value in params.items() if value != self.parameter(name).default}

    def parse(self, assignments: Iterable[str]) -> Params:
        """Read NAME=VALUE words from a command line."""
        params = {}
        for assignment in assignments:
            name, equals, text = assignment.partition("=")
            if not equals:
                raise InputError(f"{assignment!r} has no value. Write --set NAME=VALUE.")
            parameter = self.parameter(name.strip().replace("-", "_"))
            params[parameter.name] = parameter.parse(text)
        return params

    def native_only(self, params: Mapping[str, Any]) -> str | None:
        """Why no original tool can run this setting, which then has no parity claim."""
        settings = [f"{name}={value!r}" for name, value in params.items() if value in self.parameter(name).native_only]
        if self.original is not None and not settings:
            return None
        setting = settings[0] if settings else f"a {(self.learner or self.evaluator).id} learner"
        return f"{self.id} with {setting} is native only, with no parity claim."

    def objection_to(self, backend: str, original: str, params: Mapping[str, Any]) -> str | None:
        """Why `backend`, which runs the methods of that `original`, cannot run this setting."""
        return self.native_only(params) or (
            None if self.original == original else f"{self.id} does not run on {backend}."
        )

    def has_counterpart(self, params: Mapping[str, Any]) -> bool:
        return self.native_only(params) is None
