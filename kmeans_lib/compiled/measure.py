"""Distances that are reported or relied on, and so are worked out in float64."""

from typing import Any

import numpy as np

from kmeans_lib.compiled.jit import compiled, reordered

# Factors that outweigh a few float32 roundings, and the least that float32 holds in full.
ROUND_UP, ROUND_DOWN, SMALLEST = 1.000001, 0.9999998, 1e-37
# Values in one thread's share of a pass that measures a single distance for each point.
PASS_SIZE = 2**20
# Handling a row takes about as long as reading this many more features.
ROW_COST = 8


@reordered
def quick_squared_distance(X: np.ndarray, i: int, centres: np.ndarray, j: int) -> float:
    """From point i to centre j, with the features added in whatever order is fastest."""
    total = 0.0
    for f in range(X.shape[1]):
        total += (X[i, f] - centres[j, f]) ** 2
    return total


@compiled
def own_distances(X: np.ndarray, labels: np.ndarray, centres: np.ndarray, errors: Any) -> None:
    """Fill ``errors`` with each point's squared distance to its own centre."""
    for i in range(len(X)):
        errors[i] = quick_squared_distance(X, i, centres, np.uintp(labels[i]))


@reordered
def complete_squares(
    X: np.ndarray, centres: np.ndarray, sizes: np.ndarray, table: np.ndarray, lost: float
) -> float:
    """Turn a table of x·c into ``|x|² + |c|² - 2 x·c``, and return the sum of the |x|².

    An entry below the share ``lost`` of |x|² has lost its digits, and is measured again.
    """
    total = 0.0
    for i in range(len(X)):
        size, again = 0.0, 0
        for f in range(X.shape[1]):
            size += X[i, f] ** 2
        for j in range(len(centres)):
            table[i, j] = size + sizes[j] - 2 * table[i, j]
            again += table[i, j] <= lost * size
        for j in range(len(centres) if again else 0):
            if table[i, j] <= lost * size:
                table[i, j] = quick_squared_distance(X, i, centres, j)
        total += size
    return total


@compiled
def drifts(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """How far, at most, each centre has moved."""
    drift = np.empty(len(old), np.float32)
    for j in range(len(old)):
        distance = np.sqrt(quick_squared_distance(old, j, new, j))
        drift[j] = max(distance * ROUND_UP, SMALLEST) if distance else 0
    return drift
