"""Tables from arrays and frames, for the tests of what lies behind the doors."""

from fsparity.api.doors import LITERAL, table_through


def table_as_given(X, y, categorical="auto", target_type="auto"):
    return table_through(LITERAL, X, y, categorical, target_type)


def as_table(X, y, categorical="auto"):
    """A dense table of the labelled rows, with nothing mended."""
    return table_as_given(X, y, categorical).labelled().dense()
