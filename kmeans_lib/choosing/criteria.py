"""Scores for a series of fits, k = 1, 2, 3 and so on."""

import numpy as np

from kmeans_lib.distances import measurer

PRIOR_COUNT = 2  # Added to both counts, so that a handful of points cannot make a quiet border.
LOOK_AHEAD = 2  # A bend at k is judged against the falls at this many further k.
BAND = 1 / 6  # The line between two centres is cut in thirds: this is half of one.


def calinski_harabasz(inertias: np.ndarray, n: int) -> np.ndarray:
    """Spread between clusters over spread within them, from each k's inertia. NaN at k = 1."""
    k = np.arange(1, len(inertias) + 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return (inertias[0] - inertias) / (k - 1) / (inertias / (n - k))


def bends(inertias: np.ndarray) -> np.ndarray:
    """The fall in log inertia on reaching each k, over the larger of the next two falls.

    Looking two ahead keeps one small fall, by chance or from a poor fit, from making a bend.

    >>> bends(np.array([1600.0, 100.0, 50.0, 25.0])).round(2).tolist()
    [nan, 4.0, 1.0, nan]
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        logs = np.pad(np.log(inertias), (1, LOOK_AHEAD), constant_values=np.nan)
        falls = np.maximum(-np.diff(logs), 0)
        # The fall to zero inertia is infinite. It is a bend itself, and must not hide others.
        finite = np.where(np.isinf(falls), np.nan, falls)
        ratios = falls[:-2] / np.fmax(finite[1:-1], finite[2:])
    return np.where(np.isinf(falls[:-2]), np.inf, ratios)


def crowding(X: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> float:
    """Points on the borders over points at the centres: about 1 if one cloud was merely cut.

    Each cluster is paired with its nearest neighbour, and their points are placed along the
    line from one centre (0) to the other (1). Those within 1/6 of the middle are counted
    against those within 1/6 of the emptier centre.
    """
    apart = measurer(centres)(centres)
    apart[apart == 0] = np.inf
    pairs = {(min(i, j), max(i, j)) for i, j in enumerate(apart.argmin(axis=1)) if i != j}
    on_borders = at_centres = 0
    for i, j in pairs:
        members = X[(labels == i) | (labels == j)]
        along = (members - centres[i]) @ (centres[j] - centres[i]) / apart[i, j]
        first, middle, second = (abs(along - [[0], [0.5], [1]]) < BAND).sum(axis=1)
        on_borders += middle + PRIOR_COUNT
        at_centres += min(first, second) + PRIOR_COUNT
    return on_borders / at_centres if pairs else np.nan


def adjusted_rand(a: np.ndarray, b: np.ndarray) -> float:
    """How far two labellings (n,) agree on which points go together: 1 wholly, 0 by chance."""
    counts = map(np.bincount, (a, b, a * (b.max() + 1) + b))
    in_a, in_b, in_both = (count @ (count - 1.0) for count in counts)  # Pairs put together.
    by_chance = in_a * in_b / (len(a) * (len(a) - 1))
    return (in_both - by_chance) / ((in_a + in_b) / 2 - by_chance)
