"""The criteria that need other data: noise to compare with, and subsets to refit."""

from typing import Any

import numpy as np
import pandas as pd

from kmeans_lib.choosing.criteria import adjusted_rand, crowding
from kmeans_lib.choosing.sweep import labelings, quick_fits
from kmeans_lib.search.descent import Fit, Search
from kmeans_lib.silhouette import sample_clusters

# Sets of noise, and refitted subsets: enough for a spread, and most of choose_k's time.
REFERENCES, SUBSETS, SUBSET_SHARE = 20, 5, 0.8
# The most points in a reference or a subset: this many, or this many for each cluster.
SAMPLE, SAMPLE_A_CLUSTER = 2000, 30


def reference(spreads: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """n uniform points (n, d) whose singular values are exactly ``spreads`` (d,).

    The match is exact so that a small sample's accidental shape is not taken for clusters.
    """
    box = rng.random((n, len(spreads)))
    left, _, right = np.linalg.svd(box - box.mean(axis=0), full_matrices=False)
    return left @ right * spreads


def against_noise(
    X: np.ndarray, smooth: np.ndarray, quick: list[Fit], search: Search
) -> pd.DataFrame:
    """Each k's ``gap``, ``gap_error`` and ``quietness``, against uniform references.

    The data enter with their quick fits, as the references do: better fits for one side
    would look like structure. Crowding is measured on ``smooth``, the unrounded ``X``.
    """

    def measure(points: np.ndarray, fits: list[Fit]) -> np.ndarray:
        each = zip(fits, labelings(points, fits), strict=True)
        return np.log([(fit.inertia, crowding(points, fit.centres, own)) for fit, own in each]).T

    n = min(len(X), max(SAMPLE, SAMPLE_A_CLUSTER * len(quick), 2 * X.shape[1]))
    spreads = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[: n - 1]
    references = (reference(spreads, n, search.rng) for _ in range(REFERENCES))
    noise = [measure(points, quick_fits(points, len(quick), search)) for points in references]
    gap_error, crowding_error = np.std(noise, axis=0, ddof=1) * np.sqrt(1 + 1 / REFERENCES)
    with np.errstate(divide="ignore", invalid="ignore"):
        gap, quieter = np.mean(noise, axis=0) - measure(smooth, quick)
    gap[0] = gap_error[0] = 0  # At k = 1 the references match the data by construction.
    # Counts are never surer than this, even if every reference gave the same ones.
    quietness = quieter / np.maximum(crowding_error, 1 / np.sqrt(n))
    columns = {"gap": gap, "gap_error": gap_error, "quietness": quietness}
    return pd.DataFrame(columns, range(1, len(quick) + 1))


def stability(X: Any, fits: list[Fit], search: Search) -> np.ndarray:
    """Each k's mean adjusted Rand index between its fit and fresh fits of random subsets."""
    size = max(SAMPLE, SAMPLE_A_CLUSTER * len(fits))
    sample = X[sample_clusters(next(labelings(X, fits[-1:])), size, search.rng)[0]]
    n, original = sample.shape[0], list(labelings(sample, fits))
    scores = np.full((SUBSETS, len(fits)), np.nan)
    for row in scores:
        subset = sample[search.rng.choice(n, int(np.ceil(SUBSET_SHARE * n)), replace=False)]
        refitted = list(labelings(sample, quick_fits(subset, len(fits), search)))
        # A subset may hold fewer than k distinct points, and then its last fit is the best.
        for k in range(1, len(fits)):
            row[k] = adjusted_rand(original[k], refitted[min(k, len(refitted) - 1)])
    return scores.mean(axis=0)
