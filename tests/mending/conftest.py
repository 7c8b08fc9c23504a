import numpy as np
import pandas as pd
import pytest

from fsparity import read_table
from fsparity.api.doors import PLAIN, table_through


@pytest.fixture(params=["file", "frame"])
def mend(request, tmp_path):
    """Mend the same cells as a CSV file and as a frame. The target alternates unless it is given."""

    def mend(columns, target=None, **options):
        frame = pd.DataFrame(columns)
        target = pd.Series(np.resize(["u", "v"], len(frame)) if target is None else target, name="outcome")
        if request.param == "frame":
            return table_through(PLAIN, frame, target, **options)
        frame.join(target).to_csv(tmp_path / "data.csv", index=False)
        table = read_table(tmp_path / "data.csv", **options)
        return table.with_unlabelled or table

    return mend
