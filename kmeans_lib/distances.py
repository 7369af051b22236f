"""The table of :func:`kmeans_lib.core.squared_distances`, sooner, for dense or sparse points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kmeans_lib import core
from kmeans_lib.batches import in_batches
from kmeans_lib.checks import is_sparse

# Up to this many differences, chapter 3's own line is quicker than a matrix product.
TINY = 2**14
# A squared distance below this share of |x|² has lost five of its sixteen digits.
LOST = 1e-5
# NumPy is slow along a short axis, so fewer features than this are stored column by column.
NARROW = 16


def dense_rows(X: Any, rows: Any) -> np.ndarray:
    """A float64 copy of a few rows of ``X``."""
    return (X[rows].toarray() if is_sparse(X) else X[rows]).astype(float)


def squared_lengths(X: Any) -> np.ndarray:
    """|x|² for each row (n,), in float64."""
    if is_sparse(X):
        squares = np.square(X.data, dtype=float), X.indices, X.indptr
        return type(X)(squares, X.shape) @ np.ones(X.shape[1])
    return np.einsum("ij,ij->i", X, X, dtype=float)


def in_order(X: np.ndarray) -> np.ndarray:
    """``X`` column by column. NumPy then adds features in order, as every step does in a tie."""
    return np.asfortranarray(X, dtype=float)


def measurer(centres: np.ndarray, sparse: bool = False) -> Callable[[Any], np.ndarray]:
    """A function from points (n, d) to their squared distances (n, k), good to ten digits.

    It forms ``|x|² - 2 x·c + |c|²``, and measures again wherever that loses too many.
    """
    k, d = centres.shape
    if sparse:
        centre_sizes, pulls = squared_lengths(centres), np.multiply(centres.T, -2, order="C")
    else:  # measured from amid the centres, which keeps the squares small
        pivot = np.sort(centres[:: k // 5 + 1], axis=0)[min(k, 4) // 2]
        shifted = centres - pivot
        pulls = np.column_stack([-2 * shifted, np.ones(k), squared_lengths(shifted)]).T

    def measure(X: Any) -> np.ndarray:
        if sparse:
            sizes = squared_lengths(X)
            table = centre_sizes + X @ pulls + sizes[:, np.newaxis]
        elif X.size * k <= TINY:
            return core.squared_distances(in_order(X), in_order(centres))
        else:
            left = np.empty((len(X), d + 2), order="F" if d < NARROW else "C")
            sizes = squared_lengths(np.subtract(X, pivot, out=left[:, :d]))
            left[:, d], left[:, -1] = sizes, 1
            table = left @ pulls
        rows, columns = np.divmod(np.flatnonzero(table < LOST * sizes.max(initial=0)), k)
        lost = table[rows, columns] < LOST * sizes[rows]
        if lost.any():
            rows, columns = rows[lost], columns[lost]
            table[rows, columns] = pair_distances(X, rows, centres, columns)
        return table

    return measure


def pair_distances(X: Any, rows: Any, centres: np.ndarray, columns: Any) -> np.ndarray:
    """The squared distance (m,) from each of ``X[rows]`` to its partner in ``centres[columns]``."""

    def measure(part: slice) -> np.ndarray:
        return squared_lengths(dense_rows(X, rows[part]) - centres[columns[part]])

    return np.concatenate(in_batches(measure, len(rows), X.shape[1]))


def from_tables(summary: Callable[[np.ndarray, slice], Any], X: Any, centres: np.ndarray) -> list:
    """``summary(table, rows)`` for each batch of X. No whole (n, k) table is made."""
    n, sparse = X.shape[0], is_sparse(X)
    if n * centres.size <= TINY and not sparse:
        return [summary(core.squared_distances(in_order(X), in_order(centres)), slice(None))]
    measure, width = measurer(centres, sparse), X.nnz // n if sparse else X.shape[1]
    return in_batches(lambda rows: summary(measure(X[rows]), rows), n, len(centres) + width)
