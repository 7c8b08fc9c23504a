"""Claims are built from these kinds of rule. Each writes its own text, so the text cannot drift from the test."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from fsparity.study.analysis.claims.evidence import Evidence, Quantity, Scope, spread

Names = Sequence[str]


@dataclass(frozen=True)
class Rule:
    text: str
    test: Callable[[Evidence], tuple[bool, str]]
    """The test returns whether the rule holds, and the figures that show it."""
    is_about_time: bool


def listed(values: Mapping[str, float]) -> str:
    return ", ".join(
        f"{name} {value:,.0f}" if value >= 1000 else f"{name} {value:.3g}" for name, value in values.items()
    )


def lowest(quantity: Quantity, winners: Names, among: Names, scope: Scope) -> Rule:
    return _extreme(quantity, winners, among, scope, sign=1)


def highest(quantity: Quantity, winners: Names, among: Names, scope: Scope) -> Rule:
    return _extreme(quantity, winners, among, scope, sign=-1)


def _extreme(quantity: Quantity, winners: Names, among: Names, scope: Scope, sign: int) -> Rule:
    others = [method for method in among if method not in winners]

    def test(evidence: Evidence) -> tuple[bool, str]:
        values = evidence.each(quantity, [*winners, *others], scope)
        holds = all(sign * values[winner] < sign * values[other] for winner in winners for other in others)
        return holds, listed(dict(sorted(values.items(), key=lambda item: sign * item[1])))

    direction = "lower" if sign > 0 else "higher"
    return Rule(
        f"On {scope.title}, {quantity.title} is {direction} for {_and(winners)} than for {_and(others)}.",
        test,
        quantity.is_time,
    )


def at_most(quantity: Quantity, limit: float, methods: Names, scope: Scope) -> Rule:
    return _bounded(quantity, f"at most {limit:g}", lambda value: value <= limit + 1e-12, methods, scope)


def at_least(quantity: Quantity, limit: float, methods: Names, scope: Scope) -> Rule:
    return _bounded(quantity, f"at least {limit:g}", lambda value: value >= limit, methods, scope)


def _bounded(quantity: Quantity, bound: str, within: Callable[[float], bool], methods: Names, scope: Scope) -> Rule:
    def test(evidence: Evidence) -> tuple[bool, str]:
        values = evidence.each(quantity, methods, scope)
        return all(map(within, values.values())), listed(values)

    return Rule(f"On {scope.title}, {quantity.title} is {bound} for {_and(methods)}.", test, quantity.is_time)


def follows(measure: str, axis: str, methods: Names, scope: Scope) -> Rule:
    other = "m" if axis == "n" else "n"

    def test(evidence: Evidence) -> tuple[bool, str]:
        along, across = (evidence.mean(spread(measure, name), methods, scope) for name in (axis, other))
        return along > across, listed({f"along {axis}": along, f"along {other}": across})

    what = {"time": "log time", "fscore": "the F-score", "jaccard": "the Jaccard index"}.get(measure, measure)
    text = f"On {scope.title}, {what} has a wider range along {axis} than along {other}, averaged over {_and(methods)}."
    return Rule(text, test, measure == "time")


def between_methods(
    quantity: Quantity, first: Names, relation: str, holds: Callable[[float, float], bool], second: Names, scope: Scope
) -> Rule:
    """Make a rule that compares the means of two groups of methods."""

    def test(evidence: Evidence) -> tuple[bool, str]:
        ours, theirs = (evidence.mean(quantity, group, scope) for group in (first, second))
        return holds(ours, theirs), listed({"/".join(first): ours, "/".join(second): theirs})

    return Rule(
        f"On {scope.title}, {quantity.title} for {_and(first)} is {relation} that for {_and(second)}.",
        test,
        quantity.is_time,
    )


def times(quantity: Quantity, first: Names, factor: float, second: Names, scope: Scope) -> Rule:
    return between_methods(quantity, first, f"over {factor:g} times", lambda a, b: a > factor * b, second, scope)


def between_scopes(
    quantity: Quantity,
    first: Scope,
    relation: str,
    holds: Callable[[float, float], bool],
    second: Scope,
    methods: Names,
) -> Rule:
    """Make a rule that compares each method with itself on two scopes."""

    def test(evidence: Evidence) -> tuple[bool, str]:
        ours, theirs = (evidence.each(quantity, methods, scope) for scope in (first, second))
        figures = ", ".join(f"{method} {ours[method]:.3g} against {theirs[method]:.3g}" for method in methods)
        return all(holds(ours[method], theirs[method]) for method in methods), figures

    return Rule(
        f"For {_and(methods)}, {quantity.title} on {first.title} is {relation} that on {second.title}.",
        test,
        quantity.is_time,
    )


def _and(names: Names) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
