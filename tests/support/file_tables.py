"""Tables with awkward names and numbers, for the tests of readers and writers."""

import numpy as np
from hypothesis import strategies as st

from fsparity.tabular.table import Table

AWKWARD_NAMES = ('a,"b"', "it's", "two\nlines", "é ü 名", "<script>", "=1+1", "-x", "@a", "[red]", "%{}", "a\\n", "'=x")
ANY_TEXT = st.sampled_from([*AWKWARD_NAMES, "?", "{", "}", " a ", "\r", "\t"]) | st.text(
    st.characters(codec="utf-8"), min_size=1, max_size=4
)
ANY_NUMBER = st.floats(allow_infinity=False)


def contents(table):
    """Everything that a table holds, in a form that `==` compares bit for bit."""
    values = [list(map(repr, row)) for row in table.values.tolist()]
    return table.features, table.target, dict(table.levels), table.classes, table.labels.tolist(), values


def awkward_table():
    """Its levels and classes come in order of first appearance, so every format can hold it."""
    n_rows = len(AWKWARD_NAMES)
    values = np.random.default_rng(0).normal(size=(2 * n_rows, n_rows))
    values[:, 0] = np.arange(2 * n_rows) % n_rows
    values[1, 1:5] = np.nan, 0.1 + 0.2, 5e-324, -1.7976931348623157e308
    values[-1, 0] = np.nan
    return Table(values, np.arange(2 * n_rows) % 3, ("-1", "+", "=A1"), {0: AWKWARD_NAMES}, AWKWARD_NAMES, "=class")


@st.composite
def any_tables(draw):
    def distinct(least, most):
        return tuple(draw(st.lists(ANY_TEXT, min_size=least, max_size=most, unique=True)))

    n_rows = draw(st.integers(1, 5))
    target, *names = distinct(2, 5)
    levels = {column: distinct(1, 3) for column in range(len(names)) if draw(st.booleans())}
    cells = [
        st.sampled_from([*range(len(levels[column])), np.nan]) if column in levels else ANY_NUMBER
        for column in range(len(names))
    ]
    values = np.array([[draw(cell) for cell in cells] for _ in range(n_rows)], float)
    classes = distinct(2, 3)
    labels = np.array([draw(st.integers(0, len(classes) - 1)) for _ in range(n_rows)])
    return Table(values, labels, classes, levels, tuple(names), target)
