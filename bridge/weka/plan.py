"""What a Weka worker is asked to run."""

from dataclasses import dataclass, replace

from fsparity.core.model.method import Method
from fsparity.core.model.parameters import Params
from fsparity.core.model.parts import SelectionField
from fsparity.core.weka.writing import Scheme, to_weka


@dataclass(frozen=True)
class Plan:
    evaluator: Scheme
    search: Scheme
    fills: tuple[SelectionField, ...]

    @property
    def classes(self) -> frozenset[str]:
        """The Java classes that the plan names, a wrapper's learner among them."""
        learners = (option for option in self.evaluator.options if option.startswith("weka."))
        return frozenset((self.evaluator.class_name, self.search.class_name, *learners))


def plan_for(method: Method, params: Params, with_authors_code: bool) -> Plan:
    (evaluator, scheme), search = to_weka(method, params), method.search(params)
    if search.weka is not None and search.weka.stand_in is not None and not with_authors_code:
        scheme = replace(scheme, class_name=search.weka.stand_in)
    return Plan(evaluator, scheme, search.fills)
