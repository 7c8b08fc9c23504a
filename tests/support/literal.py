"""The literal door, for the tests of the arithmetic that lies behind both."""

from functools import partial

import fsparity
from fsparity.api.doors import LITERAL, table_through

select = partial(fsparity.select, as_original=True)
assert_parity = partial(fsparity.assert_parity, as_original=True)


def table_as_given(X, y, categorical="auto", target_type="auto"):
    return table_through(LITERAL, X, y, categorical, target_type)


def as_table(X, y, categorical="auto"):
    """A dense table of the labelled rows, with nothing mended."""
    return table_as_given(X, y, categorical).labelled().dense()
