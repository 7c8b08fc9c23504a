"""A method is a named evaluator, with the searches that it may be paired with."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

from fsparity.model.cost import Cost
from fsparity.model.parameters import Parameter, Params, Rule
from fsparity.model.parts import Evaluator, Family, Learner, Metric, Numbers, Part, Search
from fsparity.plumbing.errors import InputError
from fsparity.plumbing.messages import quoted
from fsparity.plumbing.suggest import choose_from
from fsparity.tabular.kinds import TargetType

AS_ORIGINAL = Parameter("as_original", bool, False, "Mend nothing, and give the original tool's very answer")
"""This parameter chooses the door. It may appear among any method's parameters, as in those that `from_weka` gives."""
_WIDEST_FIRST = get_args(Numbers)


@dataclass(frozen=True, eq=False, kw_only=True)
class Method:
    """A method's parameters are those of its parts, side by side under their own names."""

    id: str
    title: str
    also_called: tuple[str, ...] = ()
    """A mistaken id is matched against these usual names, as well as against the title and Weka's classes."""
    same_as: str | None = None
    """If the method is only a name for a setting of another, this is the other's id. They share recorded outputs."""
    evaluator: Evaluator
    searches: tuple[Search, ...]
    """The default search comes first. If there are several, the parameter `search` chooses one."""
    learner: Learner | None = None
    metrics: tuple[Metric, ...] = ()
    """The parameter `scoring` chooses one of these. The last serves any value that names none of them."""
    without: tuple[str, ...] = ()
    """These parameters of its parts make no sense in this method, and are left out."""
    m_code: str | None = None
    """If the original is in MATLAB, this names the module below `fsparity.bridge.mcode.calls` that calls it."""
    tribuo: str | None = None
    """This names Tribuo's class for the method. That class is the original unless `m_code` is set."""
    cost: Cost = field(default_factory=Cost)
    runs_only_if_named: bool = False
    """If this is true, `compare` and `time` leave the method out of their defaults, as it is a variation on another."""
    parity_sizes: Family | None = None
    """If this is set, parity draws tables of this family's sizes and not those of the method's own family."""
    recorded: tuple[Mapping[str, Any], ...] = ()
    """Outputs are recorded for these settings, besides the defaults."""
    recorded_apart: tuple[Mapping[str, Any], ...] = ()
    """These settings are recorded too, each on a few tables of its own. They may name a `target_type`, and ask for
    `weighted_rows`.
    """

    def __post_init__(self) -> None:
        for search in self.searches:
            if search.needs != self.evaluator.gives:
                raise InputError(
                    f"{search.id} needs {search.needs}, but {self.evaluator.id} gives {self.evaluator.gives}."
                )

    def __repr__(self) -> str:
        return f"<Method {self.id}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Print the short repr, as IPython and Hypothesis would otherwise spell out every part."""
        printer.text(repr(self))

    @property
    def family(self) -> Family:
        return self.evaluator.family

    def output(self, params: Mapping[str, Any]) -> Literal["ranking", "subset"]:
        return "ranking" if "ranking" in self.search(params).fills else "subset"

    @property
    def is_typed(self) -> bool:
        """Return whether the method hands Weka a scheme as the user typed it, and so has no native twin."""
        return self.evaluator.weka is not None and self.evaluator.weka.typed_in is not None

    @property
    def original(self) -> Literal["weka", "octave", "tribuo"] | None:
        """Return the backend that the name "original" stands for, or None if there is none."""
        if self.m_code is not None:
            return "octave"
        if self.tribuo is not None:
            return "tribuo"
        named = (self.evaluator, *self.searches, self.learner)
        return "weka" if all(part is None or part.weka is not None for part in named) else None

    @property
    def authors_variable(self) -> str | None:
        return self.searches[0].authors_variable

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        parts = (*self.searches, self.evaluator.preparation, self.evaluator, *self.metrics, self.learner)
        return tuple(part for part in parts if part is not None)

    def search(self, params: Mapping[str, Any]) -> Search:
        chosen, weka = self._searches_by_id.get(params.get("search", ""), self.searches[0]), self.evaluator.weka
        return chosen.under({**self.defaults, **params, "weka_line": weka and weka.line}) if chosen.variants else chosen

    @cached_property
    def _searches_by_id(self) -> dict[str, Search]:
        return {search.id: search for search in self.searches}

    def metric(self, params: Mapping[str, Any]) -> Metric | None:
        for metric in self.metrics:
            if metric.id == params.get("scoring", metric.id) or metric is self.metrics[-1]:
                return metric.under(params)
        return None

    def chosen_parts(self, params: Mapping[str, Any]) -> tuple[Part, ...]:
        """Return the parts that run for this setting."""
        parts = self.evaluator.under(params), self.learner and self.learner.under(params), self.metric(params)
        return (*filter(None, parts), self.search(params))

    def refused_by_weka(self, params: Mapping[str, Any]) -> set[str]:
        return {what for part in self.chosen_parts(params) if part.weka for what in part.weka.refuses}

    def takes_weights(self, params: Mapping[str, Any]) -> bool:
        return self.evaluator.under(params).accepts.weights and self.search(params).takes_weights

    def targets(self, params: Mapping[str, Any]) -> set[TargetType]:
        first, *others = [part.targets for part in self.chosen_parts(params)]
        return set(first).intersection(*others)

    def numbers(self, params: Mapping[str, Any]) -> Numbers:
        return max([part.numbers for part in self.chosen_parts(params)], key=_WIDEST_FIRST.index)

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(self._by_name.values())

    @cached_property
    def _by_name(self) -> dict[str, Parameter]:
        """Map names to parameters. Where parts share one, the first declares its range, and each part its own flag."""
        found = {}
        if len(ids := tuple(search.id for search in self.searches)) > 1:
            found["search"] = Parameter("search", str, ids[0], "The search", choices=ids)
        for part in self.parts:
            for parameter in part.parameters:
                if parameter.name not in self.without:
                    found.setdefault(parameter.name, parameter)
        return found

    @cached_property
    def defaults(self) -> Params:
        return {parameter.name: parameter.default for parameter in self.parameters}

    def parameter(self, name: str) -> Parameter:
        if name not in self._by_name:
            raise InputError(f"{self.id} has no parameter {name!r}. {choose_from(name, self._by_name)}")
        return self._by_name[name]

    def broken_rules(self, given: Mapping[str, Any]) -> list[Rule]:
        params = {**self.defaults, **given}
        return [rule for rule in self._rules if rule.is_broken_by(params, self.defaults)]

    @cached_property
    def _rules(self) -> list[Rule]:
        """Return the parts' own rules, and the rules that a search's parameters need that search to be chosen."""
        owners: dict[str, list[str]] = {}
        for search in self.searches if len(self.searches) > 1 else ():
            for parameter in search.parameters:
                owners.setdefault(parameter.name, []).append(search.id)
        return [rule for part in self.parts for rule in part.rules] + [
            Rule(
                name, {"search": set(ids)}, f"{name} is for search={' or '.join(map(repr, ids))}. Add that, or drop it."
            )
            for name, ids in owners.items()
        ]

    def resolve(self, given: Mapping[str, Any]) -> Params:
        """Return every parameter's checked value, with defaults for those not given."""
        checked = {name: self.parameter(name).check(value) for name, value in given.items() if name != AS_ORIGINAL.name}
        if checked and (broken := self.broken_rules(checked)):
            raise InputError(broken[0].message)
        return {**self.defaults, **checked}

    def changed(self, params: Mapping[str, Any]) -> Params:
        """Return the parameters that differ from their defaults."""
        return {name: value for name, value in params.items() if value != self.parameter(name).default}

    def cuts_ranking(self, params: Mapping[str, Any]) -> bool:
        return any(each.cuts_ranking and params[each.name] is not None for each in self.parameters)

    def with_groups(self, params: Params) -> Params:
        """Return the parameters for a table with groups. A wrapper gets `cv`, as Weka's folds would split a group."""
        if "cv" not in params or params["cv"] is not None:
            return params
        return self.resolve(self.changed(params | {"cv": params["folds"], "folds": self.defaults["folds"]}))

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
        """Return why no original tool can run this setting, which then has no parity claim, or None if one can."""
        settings = [
            f"{name}={quoted(params[name])}"
            for name, parameter in self._by_name.items()
            if name in params and not parameter.is_in_original(params[name])
        ]
        if self.original is not None and not settings:
            return None
        setting = settings[0] if settings else f"a {(self.learner or self.evaluator).id} learner"
        return f"{self.id} with {setting} is native only, with no parity claim."

    def objection_to(self, backend: str, original: str, params: Mapping[str, Any]) -> str | None:
        """Return why `backend`, which runs the methods of `original`, cannot run this setting, or None if it can."""
        other = None if self.original == original else f"{self.id} does not run on {backend}."
        return self.native_only(params) or other

    def has_counterpart(self, params: Mapping[str, Any]) -> bool:
        """Return whether both the native code and an original can run this setting."""
        return not self.is_typed and self.native_only(params) is None
