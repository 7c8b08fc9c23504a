"""Weka's AttributeSelection filter keeps the selected attributes, in the order of the result, and then the class."""

from fsparity.model.typed_scheme import PACKAGE
from fsparity.weka_command.dataset import Dataset
from fsparity.weka_command.echo import with_echo
from fsparity.weka_command.filters.fitted import FittedFilter
from fsparity.weka_command.native_run import run_natively
from fsparity.weka_command.scheme import Scheme
from fsparity.weka_syntax.command_line import Options


class AttributeSelection:
    def __init__(self, options: Options) -> None:
        evaluator, search = options.value("-E") or f"{PACKAGE}.CfsSubsetEval", options.value("-S") or None
        self._switches = options.common_switches()
        options.refuse_the_rest("The AttributeSelection filter", '-E "EVALUATOR" and -S "SEARCH"')
        self._scheme = Scheme.as_typed(evaluator, search)

    def fit(self, data: Dataset, target: int, n_jobs: int) -> FittedFilter:
        data.refuse_strings()
        table = data.table(target)
        run = run_natively(table, self._scheme.within(table), n_jobs)
        kept = [*map(table.attribute_of, run.chosen), target]
        return FittedFilter(
            options=["-E", with_echo(run.evaluator), "-S", with_echo(run.search), *self._switches],
            attributes=[data.attributes[position] for position in kept],
            sources=kept,
            line=self._scheme.line,
            remarks=run.remarks,
        )
