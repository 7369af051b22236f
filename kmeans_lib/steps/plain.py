"""The plain steps: measure every point against every centre, every time, with NumPy alone."""

from typing import Any

import numpy as np

from kmeans_lib import core
from kmeans_lib.batches import in_batches
from kmeans_lib.checks import check_values
from kmeans_lib.distances import TINY, from_tables, in_order
from kmeans_lib.memory import MemoryStep
from kmeans_lib.tally import SparseTally

# Distances that agree to this share are too close for a table of ten good digits to call.
CLOSE_CALL = 1e-7


class NumpyStep(MemoryStep):
    """The step for small jobs, and the oracle for the others.

    >>> step = NumpyStep(np.array([[0.0], [1.0], [10.0]]))
    >>> found = step(np.array([[0.0], [9.0]]))
    >>> found.labels.tolist(), found.sums.tolist(), found.counts.tolist(), found.inertia
    ([0, 0, 1], [[1.0], [10.0]], [2, 1], 2.0)
    """

    def __init__(self, X: np.ndarray, weights: np.ndarray | None = None) -> None:
        check_values(X)
        super().__init__(np.asfortranarray(X) if X.size <= TINY else X, weights)

    def _assign(self, centres: np.ndarray, last: core.Assignment | None) -> core.Assignment:
        def exactly(X: np.ndarray) -> np.ndarray:
            return core.assign(in_order(X), in_order(centres))

        def nearest(table: np.ndarray, rows: slice) -> np.ndarray:
            labels = table.argmin(axis=1)
            best = table[np.arange(len(table)), labels, np.newaxis]
            close = table <= best * (1 + CLOSE_CALL)
            if np.count_nonzero(close) > len(labels):
                ties = np.flatnonzero(close.sum(axis=1) > 1)
                X = self.X[rows][ties]
                found = in_batches(lambda part: exactly(X[part]), len(X), centres.size)
                labels[ties] = np.concatenate(found)
            return labels

        if self.X.size * len(centres) <= TINY:
            return self._answer(centres, exactly(self.X))
        return self._answer(centres, np.concatenate(from_tables(nearest, self.X, centres)))


class SparseStep(MemoryStep):
    """The step for SciPy's sparse rows, which are never made dense. Only the centres are."""

    tally_kind = SparseTally

    def __init__(self, X: Any, weights: np.ndarray | None = None) -> None:
        check_values(X)
        super().__init__(X, weights)

    def _assign(self, centres: np.ndarray, last: core.Assignment | None) -> core.Assignment:
        found = from_tables(lambda table, rows: table.argmin(axis=1), self.X, centres)
        return self._answer(centres, np.concatenate(found))
