"""The inputs that the fitting benchmarks run on."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from sklearn.datasets import load_iris, load_sample_image, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances_argmin

from kmeans_lib import KMeans
from kmeans_lib.compiled import cache
from kmeans_lib.steps import is_large

IRIS_OPTIMA = {
    2: 152.347952, 3: 78.851441, 4: 57.228473, 5: 46.446182, 6: 39.039987,
    7: 34.298230, 8: 29.988944, 9: 27.786092, 10: 25.834055,
}  # fmt: skip


class Shape(NamedTuple):
    """A kind of data, its size, and the k to fit."""

    kind: str
    n: int
    d: int
    k: int
    dtype: str = "float64"

    def __str__(self) -> str:
        return f"{self.kind}, {self.n:,} × {self.d}, k={self.k}, {self.dtype}"

    def make(self) -> np.ndarray:
        if self.kind == "Iris":
            X = load_iris().data
        elif self.kind == "photo":
            X = load_sample_image("china.jpg").reshape(-1, 3) / 255
        elif self.kind == "blobs":
            X = make_blobs(self.n, self.d, centers=self.k, cluster_std=2, random_state=7)[0]
        else:
            X = np.random.default_rng(7).normal(size=(self.n, self.d))
        assert X.shape == (self.n, self.d)
        return X.astype(self.dtype)


def photo(k: int, dtype: str = "float64") -> Shape:
    return Shape("photo", 273_280, 3, k, dtype)


def load_compiled(X: Any) -> None:
    """Get past the wait for the compiler, as someone who fits such data often has."""
    cache.EARNED = 0
    warnings.simplefilter("ignore", ConvergenceWarning)  # on Dask's workers too
    if is_large(X[:12_000], 100):
        for weights in None, 2:
            KMeans(100, max_iter=3, random_state=0).fit(X[:12_000], sample_weight=weights)
        KMeans(8, refine=False, max_iter=1).fit_transform(X[:12_000])


def true_inertia(X: np.ndarray, centres: np.ndarray) -> float:
    """Every library's centres are judged by this one float64 sum, not by its own report."""
    X, centres = X.astype(float, copy=False), centres.astype(float)
    return float(((X - centres[pairwise_distances_argmin(X, centres)]) ** 2).sum())
