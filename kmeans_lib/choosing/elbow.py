"""The elbow curve: how inertia falls as the number of clusters grows."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from kmeans_lib.checks import Seed, as_points, check_k, is_sparse
from kmeans_lib.search.function import k_means


def elbow_curve(X: ArrayLike, k_max: int = 10, random_state: Seed = None) -> pd.Series:
    """Fit the default :class:`KMeans` for each k from 1 to ``k_max``, and keep the inertias.

    The points ``X`` (n, d) are used in their own units. With a whole number as the seed,
    ``KMeans(k, random_state=random_state)`` gives the clusters behind the curve's value at k.
    The Series is indexed by ``k``, and is 0 once every distinct point has a centre of its own.
    To have k chosen for you, see :func:`choose_k`.

    >>> curve = elbow_curve([[0], [1], [10], [11]], k_max=4, random_state=0)
    >>> curve.round(2).to_dict()
    {1: 101.0, 2: 1.0, 3: 0.5, 4: 0.0}
    """
    points = as_points(X)
    ks = pd.RangeIndex(1, check_k(k_max, len(points), "k_max") + 1, name="k")
    curve = pd.Series(0.0, index=ks, name="inertia")
    for k in range(1, count_distinct(points, limit=len(ks) + 1)):
        curve.loc[k] = k_means(points, k, random_state=random_state)[2]
    return curve


def count_distinct(X: Any, limit: int) -> int:
    """How many different rows there are, reading no further once ``limit`` are found."""
    if is_sparse(X):  # Different rows all but never share a random combination.
        X = X @ np.random.default_rng(0).random((X.shape[1], 2))
    seen = set()
    for point in X:
        seen.add(tuple(point))
        if len(seen) == limit:
            break
    return len(seen)
