"""This module spells a table as ARFF in the many ways that the format allows. It shares nothing with our own writer."""

import math
import random
from datetime import UTC, datetime, timedelta

from fsparity.tabular.table import Table

_DATE_PATTERN, _DATE_FORMAT = "yyyy-MM-dd HH:mm:ss Z", "%Y-%m-%d %H:%M:%S %z"
_NAMES = ("x{}", "x{}", "feature {}", "50% of {}", "it's-{}", "a,{}", "{{{}}}")
_LEVELS = ("v{}", "v{}", "{}", "level {}", "<={}", "?{}")


def arff_text(table: Table, style: int) -> str:
    """Return the table as ARFF text. The same style always gives the same text."""
    chance = random.Random(style)
    spell = chance.choice([str.lower, str.upper])
    separator, level_name = chance.choice([",", ",", ", ", " ,\t", " "]), chance.choice(_LEVELS)
    attributes: list[tuple[str, int]] = [
        (table.kind(column), table.n_levels[column]) for column in range(table.n_features)
    ]
    target_kind = (
        "nominal" if table.classes else "date" if table.arff and table.arff.target_kind == "date" else "numeric"
    )
    attributes.insert(table.target_attribute, (target_kind, table.n_classes))
    lines = ["% generated", "", f"{spell('@relation')} {_quoted(chance.choice(_NAMES).format(0), chance)}"]
    for position, (kind, n_levels) in enumerate(attributes):
        levels = ", ".join(_quoted(level_name.format(level), chance) for level in range(n_levels))
        declared = {
            "nominal": f"{{{levels}}}",
            "numeric": spell(chance.choice(["numeric", "real", "integer"])),
            "date": f'{spell("date")} "{_DATE_PATTERN}"',
        }[kind]
        lines.append(f"{spell('@attribute')} {_quoted(chance.choice(_NAMES).format(position), chance)} {declared}")
    lines += ["", spell("@data")]
    sparse_rows = table.sparse_rows
    for row, (values, label) in enumerate(zip(table.values.tolist(), table.target_values.tolist(), strict=True)):
        values.insert(table.target_attribute, label)
        cells = [_cell(value, kind, level_name, chance) for value, (kind, _) in zip(values, attributes, strict=True)]
        if sparse_rows is not None and sparse_rows[row]:
            stored = [f"{at} {cell}" for at, cell in enumerate(cells) if values[at] != 0 or chance.random() < 0.1]
            lines.append("{" + ", ".join(stored) + "}")
        else:
            lines.append(separator.join(cells))
        if table.weights is not None and (table.weights[row] != 1 or chance.random() < 0.3):
            lines[-1] += f"{separator}{{{_cell(float(table.weights[row]), 'numeric', '', chance)}}}"
        lines += chance.choice([[]] * 18 + [[""], ["% a remark"]])
    return chance.choice(["\n", "\n", "\r\n"]).join(lines) + chance.choice(["\n", ""])


def _cell(value: float, kind: str, level_name: str, chance: random.Random) -> str:
    if math.isnan(value):
        return "?"
    if kind == "nominal":
        return _quoted(level_name.format(int(value)), chance)
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    if kind == "date":
        return f'"{datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=value):{_DATE_FORMAT}}"'
    return chance.choice([repr(value), repr(value).removesuffix(".0"), f"{value:.17E}"])


def _quoted(text: str, chance: random.Random) -> str:
    if not any(mark in text for mark in " %',{}") and chance.random() < 0.8:
        return text
    return f'"{text}"' if chance.random() < 0.3 else "'" + text.replace("'", "\\'") + "'"
