"""Silhouettes: how much nearer each point is to its own cluster than to the next one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.batches import in_batches
from kmeans_lib.checks import Seed, as_generator, as_points, check_count, is_sparse
from kmeans_lib.cosine import unit_rows

STRIP = 40  # Points measured at once: enough for a quick product, and few enough for the cache.
FEWEST_SAMPLED = 10  # A sample keeps at least this many points of each cluster, or all it has.
NO_ANGLE = 1e-14  # A cosine distance below this is rounding.


def silhouette_samples(
    X: Any, labels: ArrayLike, *, metric: Any = "euclidean", **options: Any
) -> np.ndarray:
    """The silhouette of every point: (b - a) / max(a, b).

    Here a is the point's mean distance to the rest of its own cluster, and b its mean
    distance to the nearest other cluster. A point that is alone in its cluster scores 0.
    Time grows with n squared, and memory only with n.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n, d)
        The points.
    labels : array-like of shape (n,)
        Each point's cluster, as a number or a name. There must be 2 to n - 1 clusters.
    metric : str or function
        "euclidean"; "cosine", whose time grows only with n; or any other of scikit-learn's,
        with its ``options``.

    Returns
    -------
    ndarray of shape (n,)
        Values from -1 (in the wrong cluster) through 0 (on a border) to 1.

    Examples
    --------
    >>> silhouette_samples([[0], [2], [8], [12]], [0, 0, 1, 1]).round(2).tolist()
    [0.8, 0.75, 0.43, 0.64]
    """
    points = as_points(X, sparse=True)
    return _silhouettes(points, _number_clusters(labels, points.shape[0]), metric, options)


def silhouette_score(
    X: Any,
    labels: ArrayLike,
    sample_size: int | None = None,
    random_state: Seed = None,
    *,
    metric: Any = "euclidean",
    **options: Any,
) -> float:
    """The mean silhouette of all the points, or an estimate of it from a sample.

    It runs from -1 to 1, and higher means better separated. With ``sample_size``, about that
    many points are drawn, as ``random_state`` decides: each cluster gives its share, but at least
    10 points (or all it has), and counts in the mean by its true size. The other arguments are
    those of :func:`silhouette_samples`.

    >>> round(silhouette_score([[0], [2], [8], [12]], [0, 0, 1, 1]), 2)
    0.65
    """
    points = as_points(X, sparse=True)
    clusters, weights = _number_clusters(labels, points.shape[0]), None
    if sample_size is not None and check_count(sample_size, "sample_size") < len(clusters):
        rows, weights = sample_clusters(clusters, sample_size, as_generator(random_state))
        clusters = clusters[rows]
        points = points[rows][:, rows] if metric == "precomputed" else points[rows]
    return float(np.average(_silhouettes(points, clusters, metric, options), weights=weights))


def sample_clusters(
    labels: np.ndarray, size: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """About ``size`` rows that leave no cluster out, and how many points each stands for."""
    counts = np.bincount(labels)
    shares = np.round(counts * size / len(labels)).astype(int)
    quotas = np.minimum(counts, np.maximum(shares, FEWEST_SAMPLED))
    members = np.split(np.argsort(labels, kind="stable"), counts.cumsum()[:-1])
    drawn = [rng.choice(m, quota, replace=False) for m, quota in zip(members, quotas, strict=True)]
    rows = np.concatenate(drawn)
    return rows, counts[labels[rows]] / quotas[labels[rows]]


def _number_clusters(labels: ArrayLike, n: int) -> np.ndarray:
    """Check the labels, and renumber them from 0 with none unused."""
    if np.shape(labels) != (n,):
        raise ValueError(f"labels has shape {np.shape(labels)}. Give one label a row: ({n},).")
    names = np.asarray(labels)
    if names.dtype.kind not in "iub":
        if any(name is None or str(name) in ("<NA>", "NaT") or name != name for name in names):
            raise ValueError("labels has missing values. Leave out the rows that have no cluster.")
        names = names.astype(str) if names.dtype == object else names
    _, first, clusters = np.unique(names, return_index=True, return_inverse=True)
    if not 2 <= len(first) < n:
        raise ValueError(
            f"Number of labels is {len(first)}, for {n} points. A silhouette needs at least 2 "
            "clusters, and fewer clusters than points."
        )
    # In order of appearance, so that renaming the clusters changes no sample.
    return np.argsort(np.argsort(first))[clusters]


def _silhouettes(points: Any, clusters: np.ndarray, metric: Any, options: dict) -> np.ndarray:
    if options or not (metric == "cosine" or metric == "euclidean" and not is_sparse(points)):
        from sklearn.metrics import silhouette_samples as theirs

        return theirs(points, clusters, metric=metric, **options)
    order, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    points = points.astype(np.float64, copy=False)
    if metric == "cosine":
        a, b = _mean_cosine_distances(unit_rows(points)[order], sizes)
    else:
        a, b = _mean_distances(np.asfortranarray(points[order]), sizes)
    larger = np.maximum(a, b)
    defined = np.repeat(sizes > 1, sizes) & (larger > 0)
    values = np.empty(len(order))
    values[order] = np.divide(b - a, larger, out=np.zeros(len(order)), where=defined)
    return values


def _mean_cosine_distances(units: Any, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As :func:`_mean_distances`. A mean cosine is one product, with the cluster's mean."""
    ends, clusters = sizes.cumsum(), np.repeat(range(len(sizes)), sizes)
    sums = [units[end - size : end].sum(axis=0) for size, end in zip(sizes, ends, strict=True)]
    means = np.column_stack(sums) / sizes

    def measure(rows: slice) -> np.ndarray:
        table, own = 1 - units[rows] @ means, clusters[rows]
        table[table < NO_ANGLE] = 0
        a = table[range(len(own)), own] * sizes[own] / np.maximum(sizes[own] - 1, 1)
        table[range(len(own)), own] = np.inf
        return np.array([a, table.min(axis=1)])

    a, b = np.hstack(in_batches(measure, len(clusters), len(sizes)))
    return a, b


def _mean_distances(points: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each point's a (n,) and b (n,), given points sorted into clusters of these sizes."""
    n, ends = len(points), sizes.cumsum()
    a, b = np.empty(n), np.full(n, np.inf)
    for cluster, (start, end) in enumerate(zip(ends - sizes, ends, strict=True)):
        left, right = _factors(points[start:], end - start)
        totals = np.zeros(n)  # From each point to all of this cluster.
        for first in range(start, end, STRIP):
            # A strip is measured against itself and all later points, so each pair is met once.
            last = min(first + STRIP, end)
            strip = left[first - start : last - start] @ right[:, first - start :]
            np.fill_diagonal(strip, 0)
            np.sqrt(np.abs(strip, out=strip), out=strip)
            sums = np.add.reduceat(strip, np.append(first, ends[cluster:-1]) - first, axis=1)
            totals[first:last] += sums[:, 0]
            totals[last:] += np.ones(len(strip)) @ strip[:, len(strip) :]
            to_later = (sums[:, 1:] / sizes[cluster + 1 :]).min(axis=1, initial=np.inf)
            b[first:last] = np.minimum(b[first:last], to_later)
        a[start:end] = totals[start:end] / max(sizes[cluster] - 1, 1)
        b[end:] = np.minimum(b[end:], totals[end:] / sizes[cluster])
    return a, b


def _factors(points: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Matrices whose product is the squared distance from the first ``size`` points to all.

    The product forms |x|^2 - 2 x.y + |y|^2, which loses its digits far from the origin.
    So the origin moves to the cluster's mean, from which no point is farther than its a.
    """
    right = np.ones((points.shape[1] + 2, len(points)))
    moved = np.subtract(points, points[0], out=right[:-2].T)
    moved -= moved[:size].mean(axis=0)
    right[-1] = np.einsum("ij,ij->i", moved, moved)
    return np.column_stack([-2 * moved[:size], right[-1, :size], np.ones(size)]), right
