import json
from pathlib import Path

import numpy as np
import pytest
from literal import select

import fsparity


@pytest.mark.parametrize("method", ["mrmr", "jmi", "cmim"])
def test_tribuo_still_gives_what_was_recorded(method):
    tables = json.loads((Path(__file__).parents[1] / "recorded" / "witnesses.json").read_text())["tables"]
    for table in tables:
        X, y = np.array([[*map(int, column)] for column in table["columns"]]).T, [*table["y"]]
        assert select(X, y, method, backend="tribuo").ranking.tolist() == table[method]["tribuo"]


@pytest.mark.filterwarnings("ignore::fsparity.InputWarning")
@pytest.mark.parametrize("method", ["jmi", "cmim"])
@pytest.mark.parametrize("n_states", [3, 40, 300])
def test_recoded_twins_tie_on_paper_and_fall_as_in_tribuo(method, n_states):
    """Only the order of its sums parts them, and with many states the buckets of its maps grow crowded."""
    rng = np.random.default_rng(n_states)
    sources, y = rng.integers(n_states, size=(3, 1500)), rng.integers(4, size=1500)
    X = np.column_stack([rng.permutation(n_states)[source] for source in sources for _ in range(4)])
    fsparity.assert_parity(X, y, method)


def test_what_tribuo_lacks_is_refused():
    X, y = np.eye(4), [0, 1, 0, 1]
    with pytest.raises(fsparity.InputError, match="only the scheme 'mid'"):
        select(X, y, "mrmr", backend="tribuo", scheme="miq")
    with pytest.raises(fsparity.RefusedError, match="Give pool=None"):
        select(X, y, "mrmr", backend="tribuo", pool=2)
    with pytest.raises(fsparity.InputError, match="does not run on tribuo"):
        select(X, y, "cfs", backend="tribuo")
