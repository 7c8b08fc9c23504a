"""This module describes a selection in words and as a table."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from fsparity.catalogue import known_method
from fsparity.plumbing.alignment import aligned
from fsparity.plumbing.messages import printable, quoted, some_of
from fsparity.selections.fields import SelectionFields

Fields = Mapping[str, Sequence[Any]]
"""`Fields` holds a table column by column."""

_ROWS_IN_A_REPR = 10
_ROWS_IN_A_NOTEBOOK = 30
_MOST_CHANGES_NAMED = 4
_MOST_FILLER_NAMED = 20


def title_of(selection: SelectionFields) -> str:
    return method.title if (method := known_method(selection.method)) else selection.method.capitalize()


def headline(selection: SelectionFields) -> str:
    defaults = method.defaults if (method := known_method(selection.method)) else {}
    changed = [
        f"{name}={value if isinstance(value, str) else quoted(value)}"
        for name, value in (selection.params or {}).items()
        if value != defaults.get(name)
    ]
    merit = "" if selection.merit is None else f", with merit {selection.merit:.6g},"
    if selection.search_merit is not None and merit and f"{selection.search_merit:.6g}" not in merit:
        merit = f"{merit[:-1]} ({selection.search_merit:.6g} before adding locally predictive ones, as Weka prints it),"
    among = f" of {selection.header.n_features:,}" if selection.header else ""
    return printable(
        f"{title_of(selection)} ({', '.join([selection.method, *changed, selection.backend])}) "
        f"{'ranked' if selection.subset is None else 'selected'} {len(selection.columns):,}{among} features{merit} "
        f"in {selection.seconds:.3g} s."
    )


def filler_note(selection: SelectionFields) -> str | None:
    """Return the sentence that names the filler in a ranking, if it has any."""
    if selection.filler is None or not (count := len(selection.filler)):
        return None
    names = some_of(selection.names_of(selection.filler.tolist()), _MOST_FILLER_NAMED)
    is_at_the_end = selection.columns[-count:].tolist() == selection.filler.tolist()
    ranks = f", from rank {len(selection.columns) - count + 1:,} on," * is_at_the_end
    return printable(
        f"{count:,} of the {len(selection.columns):,} features{ranks} {'is' if count == 1 else 'are'} filler, with no "
        f"evidence of a link to the target: {names}."
    )


def fields_of(selection: SelectionFields, most: int | None = None) -> dict[str, Sequence[Any]]:
    columns = selection.columns[:most]
    fields: dict[str, Sequence[Any]] = {"rank": range(1, len(columns) + 1)} if selection.subset is None else {}
    fields |= {"index": columns.tolist(), "feature": selection.names_of(columns.tolist())}
    if selection.scores is not None:
        fields["score"] = selection.scores[columns].tolist()
    by_step = {"criterion": selection.criterion, "relevance": selection.relevance, "redundancy": selection.redundancy}
    return fields | {name: values[:most].tolist() for name, values in by_step.items() if values is not None}


def path_fields(selection: SelectionFields) -> Fields:
    def change(sign: str, columns: tuple[int, ...]) -> list[str]:
        if len(columns) > _MOST_CHANGES_NAMED:
            return [f"{sign}{len(columns):,} features"]
        return [sign + name for name in selection.names_of(columns)]

    path = selection.path or ()
    return {
        "step": range(len(path)),
        "size": [step.size for step in path],
        "merit": [step.merit for step in path],
        "change": [", ".join(change("+", step.added) + change("-", step.removed)) or "none" for step in path],
    }


def cells_of(fields: Fields, digits: int = 6) -> list[list[str]]:
    return [[spelled(value, digits) for value in row] for row in zip(*fields.values(), strict=True)]


def spelled(value: object, digits: int) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if 10**digits <= abs(value) + 0.5 < 1e15 else f"{value:.{digits}g}"
    return ("yes" if value else "no") if isinstance(value, bool) else printable(value)


def html_table(fields: Fields, digits: int = 6) -> str:
    """Return the fields as an HTML table. MathJax is told to leave it alone, as a name may hold dollar signs."""
    head = "".join(f"<th>{escape(name)}</th>" for name in fields)
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in cells_of(fields, digits))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def as_text(selection: SelectionFields) -> str:
    if selection.subset is None and selection.ranking is None:
        return "Selection()"
    fields = fields_of(selection, _ROWS_IN_A_REPR)
    table = aligned([list(fields), *cells_of(fields)]) if len(selection.columns) else []
    return "\n".join([headline(selection), *map(str.rstrip, table), *_rest(selection, _ROWS_IN_A_REPR)])


def as_html(selection: SelectionFields) -> str:
    rest = "".join(f"<p>{escape(line)}</p>" for line in _rest(selection, _ROWS_IN_A_NOTEBOOK))
    return f"<p>{escape(headline(selection))}</p>{html_table(fields_of(selection, _ROWS_IN_A_NOTEBOOK))}{rest}"


def _rest(selection: SelectionFields, shown: int) -> list[str]:
    more = len(selection.columns) - shown
    lines = [f"... and {more:,} more. to_frame() has them all." * (more > 0), filler_note(selection), *selection.mended]
    return [printable(line) for line in lines if line]
