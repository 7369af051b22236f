"""Add up and measure the points of each cluster: accurately, and with no large temporary arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kmeans_lib import core
from kmeans_lib.batches import in_batches
from kmeans_lib.distances import TINY, from_tables, pair_distances
from kmeans_lib.lazy import once

# Up to this many values (32 MB once split), the split points are kept for reuse.
KEPT = 2**21
# Up to this many centres for each feature, a matrix product adds up sooner than counting does.
FEW_CENTRES = 4


def split_digits(values: np.ndarray, bound: Any) -> tuple[np.ndarray, np.ndarray]:
    """Leading digits, which add up with no rounding while totals stay in ``bound``; the rest.

    Summing the two apart keeps a far-off cluster's mean right to its last digit.
    """
    leading = (values + 4 * bound) - 4 * bound
    return leading, values - leading


class Tally:
    """What an assignment asks about dense points ``X`` (n, d), given their labels (n,)."""

    def __init__(self, X: Any, weights: np.ndarray | None) -> None:
        self.X, self.weights = X, weights

    def counts(self, labels: np.ndarray, k: int) -> np.ndarray:
        if self.weights is None:
            return np.bincount(labels, minlength=k)
        parts = split_digits(self.weights, self.weights.sum())
        return np.add(*(np.bincount(labels, part, k) for part in parts))

    def sums(self, labels: np.ndarray, k: int) -> np.ndarray:
        def add_up(rows: slice) -> np.ndarray:
            parts = self._whole[rows] if self.X.size <= KEPT else self._split(rows)
            if k <= FEW_CENTRES * d:
                return (labels[rows] == np.arange(k)[:, np.newaxis]) @ parts
            return core.totals(parts, labels[rows], k)[0]

        n, d = self.X.shape
        both: Any = sum(in_batches(add_up, n, 2 * d + min(k, FEW_CENTRES * d)))
        return both[:, :d] + both[:, d:]

    def means(self, found: core.Assignment) -> np.ndarray:
        return core.update(found.sums, found.counts, found.centres)

    def errors(self, labels: np.ndarray, centres: np.ndarray) -> np.ndarray:
        if self.X.size <= TINY:
            return ((self.X - centres[labels]) ** 2).sum(axis=1)
        return pair_distances(self.X, np.arange(len(labels)), centres, labels)

    @once
    def _bound(self) -> np.ndarray:
        total = len(self.X) if self.weights is None else self.weights.sum()
        return total * np.maximum(self.X.max(axis=0), -self.X.min(axis=0), dtype=float)

    @once
    def _whole(self) -> np.ndarray:
        return self._split(slice(None))

    def _split(self, rows: slice) -> np.ndarray:
        X = self.X[rows] if self.weights is None else self.X[rows] * self.weights[rows, np.newaxis]
        return np.hstack(split_digits(X, self._bound))


class SparseTally(Tally):
    """The same for sparse rows, from their stored values alone."""

    def sums(self, labels: np.ndarray, k: int) -> np.ndarray:
        X, d, lengths = self.X, self.X.shape[1], np.diff(self.X.indptr)
        values = X.data * (np.float64(1) if self.weights is None else self.weights.repeat(lengths))
        parts = split_digits(values, np.bincount(X.indices, abs(values), d)[X.indices])
        cells = np.repeat(labels.astype(np.intp) * d, lengths) + X.indices
        return np.add(*(np.bincount(cells, part, k * d) for part in parts)).reshape(k, d)

    def errors(self, labels: np.ndarray, centres: np.ndarray) -> np.ndarray:
        def own(table: np.ndarray, rows: slice) -> np.ndarray:
            return table[np.arange(len(table)), labels[rows]]

        return np.concatenate(from_tables(own, self.X, centres))


@dataclass(frozen=True, eq=False)
class TalliedAssignment(core.Assignment):
    """An assignment that leaves the arithmetic to its step's tally."""

    tally: Any = None

    @once
    def counts(self) -> np.ndarray:
        return self.tally.counts(self.labels, len(self.centres))

    @once
    def sums(self) -> np.ndarray:
        return self.tally.sums(self.labels, len(self.centres))

    @once
    def means(self) -> np.ndarray:
        return self.tally.means(self)

    @property
    def errors(self) -> np.ndarray:  # type: ignore[override]
        """Not kept, since the search holds several assignments at once."""
        return self.tally.errors(self.labels, self.centres)

    @once
    def inertia(self) -> float:
        return float((self.errors if self.weights is None else self.errors * self.weights).sum())
