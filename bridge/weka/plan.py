"""A `Plan` says what a Weka worker is to run."""

from dataclasses import dataclass, replace

from fsparity.model.method import Method
from fsparity.model.parameters import Params
from fsparity.model.parts import SelectionField
from fsparity.model.typed_scheme import with_package
from fsparity.tabular.table import Table
from fsparity.weka_syntax.writing import Scheme, to_weka


@dataclass(frozen=True)
class Plan:
    evaluator: Scheme | str
    """A string is passed on as it was typed, and Weka splits it into options."""
    search: Scheme | str
    fills: tuple[SelectionField, ...]

    @property
    def classes(self) -> frozenset[str]:
        """Return the Java classes that the plan names, including a wrapper's learner."""
        words = f"{self.evaluator} {self.search}".split()
        return frozenset(word for word in words if word.startswith(("weka.", "fsparity.")))


def plan_for(method: Method, params: Params, table: Table, with_authors_code: bool) -> Plan:
    search = method.search(params)
    if method.is_typed:
        return Plan(with_package(params["evaluator"]), with_package(params["search"]), search.fills)
    evaluator, scheme = to_weka(method, params, table)
    if search.weka is not None and search.weka.stand_in is not None and not with_authors_code:
        scheme = replace(scheme, class_name=search.weka.stand_in)
    return Plan(evaluator, scheme, search.fills)
