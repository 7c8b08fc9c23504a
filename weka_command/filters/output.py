"""This module writes a filter's result in the ARFF that Weka writes, byte for byte."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from fsparity.files.formats.arff_dates import write_date
from fsparity.files.formats.arff_header import Attribute
from fsparity.model.weka import Line
from fsparity.plumbing.arrays import Floats
from fsparity.plumbing.progress import advance
from fsparity.weka_command.dataset import Dataset
from fsparity.weka_command.filters.fitted import FittedFilter
from fsparity.weka_command.quoting import in_arff
from fsparity.weka_syntax.decimals import as_java_double, rounded

_CELLS_PER_BLOCK = 1 << 18


def header(relation: str, fitted: FittedFilter) -> str:
    weights = {at: f" {{{as_java_double(weight)}}}" for at, weight in fitted.attribute_weights.items()}
    declarations = "".join(
        f"@attribute {in_arff(attribute.name)} {_kind(attribute)}{weights.get(at, '')}\n"
        for at, attribute in enumerate(fitted.attributes)
    )
    return f"@relation {in_arff(relation)}\n\n{declarations}\n@data\n\n"


def rows(data: Dataset, fitted: FittedFilter, decimals: int) -> Iterator[str]:
    """Yield the filtered rows, some lines at a time. A row that was sparse stays sparse."""
    # A string attribute's words are those of this batch.
    attributes = [
        data.attributes[source] if attribute.kind == "string" else attribute
        for attribute, source in zip(fitted.attributes, fitted.sources, strict=True)
    ]
    spellers = [_speller(attribute, decimals, fitted.line) for attribute in attributes]
    is_string = np.array([attribute.kind == "string" for attribute in attributes])
    is_dense = isinstance(data.values, np.ndarray)
    values: Any = data.values
    values = values if is_dense else values[:, fitted.sources].tocsr()
    n_rows, step = values.shape[0], max(1, _CELLS_PER_BLOCK // len(attributes))

    def line(number: int, row: Floats) -> str:
        weight = 1.0 if data.weights is None else float(data.weights[number])
        end = "\n" if weight == 1 else f",{{{rounded(weight, decimals, fitted.line)}}}\n"
        if data.sparse_rows is None or not data.sparse_rows[number]:
            return (
                ",".join([spell(x) if x == x else "?" for spell, x in zip(spellers, row.tolist(), strict=True)]) + end
            )
        stored = np.flatnonzero((row != 0) | is_string)
        cells = zip(stored.tolist(), row[stored].tolist(), strict=True)
        return "{" + ",".join([f"{at} {spellers[at](x) if x == x else '?'}" for at, x in cells]) + "}" + end

    for start in range(0, n_rows, step):
        block = values[start : start + step, fitted.sources] if is_dense else values[start : start + step].toarray()
        yield "".join(map(line, range(start, n_rows), fitted.convert(block.astype(np.float64))))
        advance("Writing rows", min(start + step, n_rows), n_rows)


def _kind(attribute: Attribute) -> str:
    if attribute.kind == "nominal":
        return "{" + ",".join(map(in_arff, attribute.levels)) + "}"
    return f"date {in_arff(attribute.date_pattern)}" if attribute.kind == "date" else attribute.kind


def _speller(attribute: Attribute, decimals: int, line: Line) -> Callable[[float], str]:
    if attribute.kind == "numeric":
        return partial(rounded, decimals=decimals, line=line)
    if attribute.kind == "date":
        return lambda milliseconds: in_arff(write_date(milliseconds, attribute.date_pattern))
    words = [*map(in_arff, attribute.levels)]
    return lambda code: words[int(code)]
