"""This is the one list of the rules, in the order in which they apply. It serves files, frames and arrays.

The manual's table of the rules is made from it.
"""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, replace

from fsparity.mending import dates, gaps, handover, ids, quantities, rows, spellings, target
from fsparity.mending.draft import TARGET, Draft
from fsparity.mending.handover import Handover
from fsparity.plumbing.errors import InputError
from fsparity.source.model import Source
from fsparity.source.tabulate import checked, tabulate
from fsparity.tabular.mend import Mend, concerning
from fsparity.tabular.table import Origin, Table


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str
    recognises: str
    action: str
    override: str
    """This option keeps the rule from acting."""


@dataclass(frozen=True, kw_only=True)
class TableRule(Rule):
    """A `TableRule` holds for any method."""

    mend: Callable[[Draft], Iterable[int]]
    """This changes the draft, and yields the position of each column that it changed."""
    reads_cells: bool = False
    """If this is true, the rule only reads cells better, so it also holds where a saved selection is applied."""


@dataclass(frozen=True, kw_only=True)
class MethodRule(Rule):
    """A `MethodRule` depends on the method."""

    mend: Callable[[Handover], Iterable[str]]
    """This changes the handover, and yields the name of each column that the method would otherwise have misread."""


RULES = (
    TableRule(
        name="header rows",
        recognises="A row of units under the names; the names again further down, with any caption above them",
        action="set aside the rows that belong to the header",
        override="--as-original",
        mend=rows.set_aside_header_rows,
        reads_cells=True,
    ),
    TableRule(
        name="error cells",
        recognises="`#DIV/0!`, `-nan(ind)` and their like; among numbers or dates, also `####`, `-` and `unknown`",
        action="took error cells and placeholders for missing values",
        override="--not-missing",
        mend=gaps.clear_error_cells,
        reads_cells=True,
    ),
    TableRule(
        name="numbers",
        recognises="Numbers held as text, also with a currency, a percentage or a unit: `$67,349`, `8.90%`, `12 kg`",
        action="read the text as numbers",
        override="--categorical",
        mend=quantities.read_numbers,
        reads_cells=True,
    ),
    TableRule(
        name="dates",
        recognises="Dates and times held as text or as objects: `2023-03-12`, `3/12/23 1:05 PM`, `12 March 2023`",
        action="read the text as times",
        override="--categorical",
        mend=dates.read_dates,
        reads_cells=True,
    ),
    TableRule(
        name="copies of the target",
        recognises="A feature that has the target's name, or is called `class`, `label` or `target`, and repeats it",
        action="left out as a copy of the target",
        override="--use",
        mend=target.leave_out_copies_of_the_target,
    ),
    TableRule(
        name="ids",
        recognises="Text or whole numbers under a name such as `id` or `customer_no`, which mostly differ",
        action="left out as an id",
        override="--use",
        mend=ids.leave_out_named_ids,
    ),
    TableRule(
        name="many levels",
        recognises="A nominal column with more than half as many levels as known cells, under any name",
        action="left out for having nearly as many levels as rows",
        override="--use",
        mend=ids.leave_out_many_levels,
    ),
    TableRule(
        name="row counters",
        recognises="Whole numbers that number the rows, under any name but that of a quantity, such as `dose`",
        action="left out as a row counter",
        override="--use",
        mend=ids.leave_out_counters,
    ),
    TableRule(
        name="spellings",
        recognises="Labels that differ only in case, spaces, a closing full stop or Unicode form",
        action="merged the spellings of one label",
        override="--categorical",
        mend=spellings.merge_spellings,
    ),
    MethodRule(
        name="unlabelled rows",
        recognises="Rows without a label",
        action="set aside the rows without a label",
        override="--as-original",
        mend=handover.drop_unlabelled_rows,
    ),
    MethodRule(
        name="weightless rows",
        recognises="Rows whose weight is 0",
        action="set aside the rows of weight 0",
        override="--as-original",
        mend=handover.drop_weightless_rows,
    ),
    MethodRule(
        name="small weights",
        recognises="Weights that add up to 1, or whose mean is at most 0.1, for a learner, which takes them for counts",
        action="scaled the rows' weights to a mean of 1",
        override="--as-original",
        mend=handover.scale_up_small_weights,
    ),
    MethodRule(
        name="sparse rows",
        recognises="Sparse ARFF rows, whose zeros Weka's ReliefF and k-NN leave out of a column's range",
        action="counted the zeros of sparse rows",
        override="--as-original",
        mend=handover.forget_sparse_rows,
    ),
    MethodRule(
        name="ARFF dates",
        recognises="ARFF dates, which Weka's ReliefF and k-NN ignore",
        action="counted the dates as times",
        override="--as-original",
        mend=handover.count_arff_dates,
    ),
    MethodRule(
        name="class codes",
        recognises="A few codes in a target that ARFF declares numeric, for a method that needs classes",
        action="took the codes for classes",
        override="--target-type",
        mend=handover.take_codes_as_classes,
    ),
    MethodRule(
        name="rare class",
        recognises="A class that holds 85% of the rows or more, for OneR, or a wrapper round C4.5 or your own learner",
        action="judged on samples with as many rare rows as others",
        override="--as-original",
        mend=handover.balance_classes,
    ),
)
_FOR_TABLES = [rule for rule in RULES if isinstance(rule, TableRule)]
_FOR_METHODS = [rule for rule in RULES if isinstance(rule, MethodRule)]


def mended_table(source: Source, use: Set[int] = frozenset()) -> Table:
    """Return the table that the user meant, with all its rows. The columns in `use` are features in any case."""
    if source.ambiguity is not None:
        raise InputError(source.ambiguity)
    draft = Draft(source, use)
    target.check_choice_of_target(draft)
    mended = _apply(_FOR_TABLES, draft)
    target.check_classes(draft)
    table = checked(tabulate(draft.finished(), mended, frozenset(draft.left_out)))
    return table.coming_from(Origin(source, range(source.n_features), draft.is_data))


def with_columns_used(table: Table, use: Set[int]) -> Table:
    """Return a mended table in which these columns are features after all."""
    if not (restored := {table.features[column] for column in table.left_out & use}):
        return table
    leaving_out = {rule.name for rule in RULES if rule.override == "--use"}
    mended = (
        kept
        for mend in table.mended or ()
        for kept in (concerning([mend], {*mend.columns} - restored) if mend.rule in leaving_out else [mend])
    )
    return replace(table, left_out=table.left_out - use, mended=tuple(mended)).coming_from(table.origin)


def read_cells(draft: Draft) -> None:
    """Read the numbers and dates of a table that is only to be reduced, and decide nothing else."""
    _apply([rule for rule in _FOR_TABLES if rule.reads_cells], draft)


def hand_over(given: Handover) -> tuple[Mend, ...]:
    """Change a mended table to suit a method, and return the report of that."""
    return tuple(Mend(rule.name, names, rule.action) for rule in _FOR_METHODS if (names := tuple(rule.mend(given))))


def _apply(rules: Iterable[TableRule], draft: Draft) -> tuple[Mend, ...]:
    return tuple(_report(rule, changed, draft) for rule in rules if (changed := list(rule.mend(draft))))


def _report(rule: TableRule, changed: list[int], draft: Draft) -> Mend:
    names = tuple(map(draft.name, sorted(changed, key=lambda at: (at == TARGET, at))))
    return Mend(rule.name, names, rule.action + f" ({rule.override} keeps it)" * (rule.override == "--use"))
