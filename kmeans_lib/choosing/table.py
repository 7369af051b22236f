"""Fit every k, and score each fit by every criterion."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from kmeans_lib.checks import is_sparse
from kmeans_lib.choosing import criteria
from kmeans_lib.choosing.elbow import count_distinct
from kmeans_lib.choosing.resampling import against_noise, stability
from kmeans_lib.choosing.rounding import unround
from kmeans_lib.choosing.sweep import best_fits, labelings, quick_fits
from kmeans_lib.core import Assignment, move_to_means
from kmeans_lib.cosine import unit_rows
from kmeans_lib.search.descent import Search
from kmeans_lib.silhouette import silhouette_score

SILHOUETTE_SAMPLE = 5000  # A mean silhouette from this many points is good to about 0.01.
SPARSE_AXES = 100  # Sparse points are compared with noise along this many of their main axes.
COLUMNS = [
    "inertia", "silhouette", "calinski_harabasz", "gap", "gap_error", "stability",
    "bend", "crowding", "quietness",
]  # fmt: skip


def score_every_k(raw: Any, k_max: int, metric: str, search: Search) -> tuple[pd.DataFrame, dict]:
    """The table of criteria, and the size of each k's smallest cluster."""
    cosine, sparse, n, rng = metric == "cosine", is_sparse(raw), raw.shape[0], search.rng
    X = unit_rows(raw) if cosine else raw
    distinct = count_distinct(X, k_max + criteria.LOOK_AHEAD + 1)
    quick = quick_fits(X, min(k_max + criteria.LOOK_AHEAD, distinct), search)
    fits = best_fits(X, quick, search)
    inertias = np.array([fit.inertia for fit in fits]) / (2 if cosine else 1)
    inertias[distinct - 1 :] = 0  # With a centre on every distinct point, the rest is rounding.
    fits, quick, smallest = fits[:k_max], quick[:k_max], {1: n}

    table = pd.DataFrame(np.nan, pd.RangeIndex(1, len(fits) + 1, name="k"), COLUMNS)
    table["inertia"] = inertias[:k_max]
    table["calinski_harabasz"] = criteria.calinski_harabasz(inertias, n)[:k_max]
    table["bend"] = criteria.bends(inertias)[:k_max]
    if len(fits) == 1:
        return table, smallest

    # The references are dense points with plain means. To be fair, so are the data here.
    dense, plain = _main_axes(X, rng) if sparse else X, replace(search, update=move_to_means)
    quick = quick_fits(dense, len(fits), plain) if sparse or cosine else quick
    smooth = unround(dense if sparse else raw, distinct <= k_max, rng)
    smooth = unit_rows(smooth) if cosine and not sparse else smooth
    table.update(against_noise(dense, smooth, quick, plain))
    table["stability"] = stability(X, fits, search)
    for k, labels in enumerate(labelings(X, fits[1:]), start=2):
        means = Assignment(dense, np.zeros((k, dense.shape[1])), labels).means
        table.at[k, "crowding"] = criteria.crowding(smooth, means, labels)
        table.at[k, "silhouette"] = silhouette_score(
            X, labels, SILHOUETTE_SAMPLE, rng, metric=metric
        )
        smallest[k] = np.bincount(labels).min()
    return table, smallest


def _main_axes(X: Any, rng: np.random.Generator) -> np.ndarray:
    from sklearn.decomposition import PCA

    if min(X.shape) <= SPARSE_AXES:
        return X.toarray()
    return PCA(SPARSE_AXES, random_state=int(rng.integers(2**31))).fit_transform(X)
