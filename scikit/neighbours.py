"""These are scikit-learn's nearest-neighbour models with their default settings, and a faster way to the same rows.

scikit-learn searches a k-d tree for up to 15 columns, which is slow beyond a few. Here a product of float32 matrices
rules out all but a few rows, and those are measured again. Where distances tie or nearly do, the choice depends on
scikit-learn's own search, so that is asked.
"""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import neighbors

from fsparity.plumbing.arrays import Array, Floats, Indices, Mask

_FEWEST_ROWS, _FEWEST_COLUMNS, _MOST_COLUMNS_OF_A_TREE = 2048, 4, 15
_LARGEST = 1e15  # whose square, summed over the columns, fits a float32
_GROUP, _SPARE = 32, 3
_ESTIMATES_AT_ONCE, _QUERIES_PER_BATCH = 1 << 18, 256


class _Screened:
    """The base model is set to brute force only so that it builds no tree, which is seldom needed."""

    n_neighbors: int

    def fit(self, X: Any, y: Any) -> Self:
        self.algorithm, self.seen_ = "brute", X
        super().fit(X, y)  # type: ignore[misc]
        return self

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        k = n_neighbors or self.n_neighbors
        if X is None or return_distance or sparse.issparse(self.seen_) or len(self.seen_) < _FEWEST_ROWS:
            return _own_search(self.seen_, k).kneighbors(X, return_distance=return_distance)
        return nearest_rows(self.seen_, X, k)


class KNeighborsClassifier(_Screened, neighbors.KNeighborsClassifier):  # type: ignore[misc]
    pass


class KNeighborsRegressor(_Screened, neighbors.KNeighborsRegressor):  # type: ignore[misc]
    pass


FASTER: dict[type, Any] = {
    neighbors.KNeighborsClassifier: KNeighborsClassifier,
    neighbors.KNeighborsRegressor: KNeighborsRegressor,
}


def _own_search(seen: Any, k: int) -> Any:
    return neighbors.NearestNeighbors(n_neighbors=k).fit(seen)


def nearest_rows(seen: Floats, queries: Floats, k: int) -> Indices:
    """Return the k nearest of the `seen` rows for each query, in the order in which scikit-learn gives them."""
    found, is_sure = np.empty((len(queries), k), np.int64), np.zeros(len(queries), bool)
    by_tree = seen.shape[1] <= _MOST_COLUMNS_OF_A_TREE
    if seen.shape[1] >= _FEWEST_COLUMNS and max(np.abs(seen).max(), np.abs(queries).max()) < _LARGEST:
        screen = _Screen(seen, k)
        for start in range(0, len(queries), _QUERIES_PER_BATCH):
            some = slice(start, start + _QUERIES_PER_BATCH)
            found[some], is_sure[some] = screen.nearest(queries[some])
            if is_sure[some].mean() < (0.25 if by_tree else 1):
                break
    if is_sure.all():
        return found
    if not by_tree:  # its rounding may depend on a query's place among the others, so all are asked together
        return np.asarray(_own_search(seen, k).kneighbors(queries, return_distance=False))
    # A tree is at its slowest among equal rows, and gives equal queries the same answer.
    distinct, places = np.unique(queries[~is_sure], axis=0, return_inverse=True)
    found[~is_sure] = _own_search(seen, k).kneighbors(distinct, return_distance=False)[places.ravel()]
    return found


class _Screen:
    """An estimate is a squared distance less the query's squared length, which one product of matrices gives."""

    def __init__(self, seen: Floats, k: int) -> None:
        self._seen, self._k, self._n_groups = seen, k, -(-len(seen) // _GROUP)
        self._factors = np.zeros((seen.shape[1] + 1, _GROUP * self._n_groups), np.float32)
        self._factors[-1] = np.finfo(np.float32).max  # the padding is farther than any row
        self._factors[:-1, : len(seen)], self._factors[-1, : len(seen)] = -2 * seen.T, _squared_lengths(seen)

    def nearest(self, queries: Floats) -> tuple[Indices, Mask]:
        """Return each query's nearest rows, and whether no rounding could change them or their order."""
        extended = np.column_stack((queries, np.ones(len(queries)))).astype(np.float32)
        size = max(16, queries.shape[1], _ESTIMATES_AT_ONCE // len(self._seen))
        parts = [self._candidates(extended[start : start + size]) for start in range(0, len(queries), size)]
        rows, least_of_others = map(np.concatenate, zip(*parts, strict=True))
        distances = np.column_stack([_squared_lengths(self._seen[each] - queries) for each in rows.T])
        order, own = distances.argsort(axis=1)[:, : self._k + 1], _squared_lengths(queries)
        rows, distances = np.take_along_axis(rows, order, 1), np.take_along_axis(distances, order, 1)
        # A row is no longer than the query plus their distance, so this bounds the sizes of the terms that are summed.
        # The 1 covers underflow.
        sizes = (queries.shape[1] + 4) * (8 * own + 2 * distances[:, -1] + 1)
        are_apart = np.diff(distances, axis=1).min(axis=1) > sizes * 2.0**-48
        return rows[:, :-1], are_apart & (least_of_others + own - distances[:, -2] > sizes * 2.0**-22)

    def _candidates(self, extended: Array) -> tuple[Indices, Array]:
        """Return the few rows with the least estimates, and a number that no other row's estimate is below."""
        count, places = self._k + _SPARE, np.arange(len(extended))[:, None]
        estimates = (extended @ self._factors).reshape(len(extended), _GROUP, self._n_groups)
        groups = estimates.min(axis=1).argpartition(count - 1, axis=1)[:, :count]  # these hold the least estimates
        within = estimates[places, :, groups].reshape(len(extended), -1)
        least = within.argpartition(count - 1, axis=1)[:, :count]
        return groups[places, least // _GROUP] + least % _GROUP * self._n_groups, within[places[:, 0], least[:, -1]]


def _squared_lengths(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))
