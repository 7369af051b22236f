"""Cluster sums that stay exact while points come and go."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from kmeans_lib.batches import TABLE_SIZE, in_parts, thread_count
from kmeans_lib.compiled.jit import compiled, inlined
from kmeans_lib.compiled.measure import PASS_SIZE, ROW_COST, own_distances
from kmeans_lib.compiled.rows import rows_where
from kmeans_lib.core import LAST_DIGIT, Assignment

# Threads share the clusters if rows are this wide, and there are this many values to add.
SHARED_WIDTH, SHARED_VALUES = 32, 50_000


@inlined
def add_value(value: float, j: int, f: int, sums: np.ndarray, lost: np.ndarray) -> None:
    """Add to ``sums[j, f]``, and to ``lost[j, f]`` exactly what the rounding lost (Knuth)."""
    old = sums[j, f]
    sums[j, f] = total = old + value
    kept = total - old
    lost[j, f] += (old - (total - kept)) + (value - kept)


@compiled
def changed_rows(labels: np.ndarray, before: np.ndarray) -> np.ndarray:
    """The rows whose label is not what it was."""
    changed = np.empty(len(labels), np.bool_)
    for i in range(len(labels)):
        changed[i] = labels[i] != before[i]
    return rows_where(changed)


@compiled
def move_rows(
    X: np.ndarray, weights: np.ndarray, labels: np.ndarray, rows: np.ndarray, sign: float,
    low: int, high: int, sums: np.ndarray, lost: np.ndarray,
) -> None:  # fmt: skip
    """Add the ``rows`` to their clusters, or with a ``sign`` of -1 take them away.

    Only clusters in ``range(low, high)`` are touched.
    """
    for i in rows:
        j, weight = np.uint32(labels[i]), sign * weights[i] if len(weights) else sign
        if low <= j < high:
            for f in range(X.shape[1]):
                add_value(weight * X[i, f], j, f, sums, lost)
            add_value(weight, j, X.shape[1], sums, lost)


@compiled
def read_means(sums: np.ndarray, lost: np.ndarray, centres: np.ndarray, means: np.ndarray) -> None:
    """:func:`kmeans_lib.core.update` in one pass, which matters for the large centres of text."""
    d = centres.shape[1]
    for j in range(len(centres)):
        count = sums[j, d] + lost[j, d]
        for f in range(d):
            mean, centre = (sums[j, f] + lost[j, f]) / count, centres[j, f]
            moved = count > 0 and abs(mean - centre) > LAST_DIGIT * abs(centre)
            means[j, f] = mean if moved else centre


class RunningTally:
    """A :class:`kmeans_lib.tally.Tally` that keeps its sums, and moves only changed rows."""

    def __init__(self, X: Any, weights: np.ndarray | None) -> None:
        self.X, self.weights = X, np.empty(0) if weights is None else weights
        self._lightest = 1.0 if weights is None else weights.min()
        self._labels: np.ndarray | None = None
        self._tables = np.empty((2, 0, 0))  # the sums, with counts last; and what rounding lost
        self._expected: tuple = None, None, {}

    def counts(self, labels: np.ndarray, k: int) -> np.ndarray:
        return np.add(*self._updated(labels, k)[:, :, -1])

    def sums(self, labels: np.ndarray, k: int) -> np.ndarray:
        return np.add(*self._updated(labels, k)[:, :, :-1])

    def means(self, found: Assignment) -> np.ndarray:
        (k, d), means = found.centres.shape, np.empty(found.centres.shape)
        tables = *self._updated(found.labels, k), found.centres, means
        in_parts(lambda some: read_means(*(t[some] for t in tables)), k, TABLE_SIZE // d + 1)
        return means

    def errors(self, labels: np.ndarray, centres: np.ndarray) -> np.ndarray:
        errors, size = np.empty(len(labels)), PASS_SIZE // (self.X.shape[1] + ROW_COST) + 1
        in_parts(
            lambda r: own_distances(self.X[r], labels[r], centres, errors[r]), len(labels), size
        )
        return errors

    def expect(self, before: np.ndarray, labels: np.ndarray, moved: dict[int, np.ndarray]) -> None:
        """Note which rows, counted from each part's start, differ between two labellings."""
        self._expected = before, labels, moved

    def _updated(self, labels: np.ndarray, k: int) -> np.ndarray:
        if labels is self._labels:
            return self._tables
        before, self._labels = self._labels, None
        if before is None or self._tables.shape[1] != k:
            self._tables = np.zeros((2, k, self.X.shape[1] + 1))
            self._move(0, np.arange(len(labels), dtype=np.uint32), labels, 1.0)
        else:
            for start, rows in self._changes(before, labels):
                self._move(start, rows, labels, 1.0)
                self._move(start, rows, before, -1.0)
            # Values of very different sizes can leave a trace, which would pass for a point.
            counts = self._tables[0, :, -1] + self._tables[1, :, -1]
            if counts.min() < self._lightest / 2:
                self._tables[:, counts < self._lightest / 2] = 0
        self._labels, self._expected = labels, (None, None, {})
        return self._tables

    def _changes(self, before: np.ndarray, labels: np.ndarray) -> Iterable[tuple[int, np.ndarray]]:
        if before is self._expected[0] and labels is self._expected[1]:
            return sorted(self._expected[2].items())
        return [(0, changed_rows(labels, before))]

    def _move(self, start: int, rows: np.ndarray, labels: np.ndarray, sign: float) -> None:
        k, d = self._tables.shape[1], self.X.shape[1]
        points = self.X[start:], self.weights[start:], labels[start:], rows, sign
        # A cluster belongs to one thread, so its points are always added in the same order.
        shared = d >= SHARED_WIDTH and len(rows) * d > SHARED_VALUES
        size = -(-k // thread_count()) if shared else k
        in_parts(lambda own: move_rows(*points, own.start, own.stop, *self._tables), k, size)
