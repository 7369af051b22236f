"""Personal data and self-checks for assignment 3, Choosing k. ``seed`` picks the examples."""

import hashlib
import re
import unicodedata

import numpy as np
import sklearn  # Its parts load when first used, so a notebook being graded pays for few of them.
from scipy.spatial.distance import cdist, pdist
from threadpoolctl import threadpool_limits

from kmeans_lib.selfcheck.hints import expect, indices, numbers, parts, passed, require
from kmeans_lib.selfcheck.watching import Function, watch

READY_MADE = (
    "kmeans_lib.choosing",
    "kmeans_lib.silhouette",
    "sklearn.metrics.cluster._unsupervised",
)


def plain_id(text: object) -> str:
    """The words of an id or a name, without case, accents or punctuation.

    >>> plain_id(" Zoë_O'Neill ")
    'zoe o neill'
    """
    letters = unicodedata.normalize("NFKD", str(text)).casefold()
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", unaccented))


def personal_data(student_id: object) -> np.ndarray:
    """Points (n, 5) in 3 to 8 groups, always the same for the same id.

    >>> personal_data("s1234567").shape[1]
    5
    """
    digest = hashlib.sha256(plain_id(student_id).encode()).digest()
    # Unlike the newer generators, RandomState gives the same numbers in every NumPy version.
    rng = np.random.RandomState(list(digest))
    k = rng.randint(3, 9)
    centres = np.zeros((k, 5))
    while pdist(centres).min() < 9:
        centres = rng.uniform(-7, 7, size=(k, 5))
    X = np.repeat(centres, rng.randint(14, 22, size=k), axis=0)
    return rng.permutation(X + rng.normal(size=X.shape))


def elbow_shares(function: Function, seed: int = 0) -> None:
    """Check task 1."""
    run = watch(function, *READY_MADE, "kmeans_lib.core.inertia")
    X = np.array([[0.0], [2], [10], [12]])
    expect(
        run(X, [np.array([0, 0, 0, 0]), np.array([0, 0, 1, 1])]),
        [1, 4 / 104],
        "Divide each labelling's inertia by the inertia of a single cluster.",
        {
            "These are inertias. Divide by the inertia of a single cluster.": [104, 4],
            "The distances are not squared.": [1, 0.2],
            "That is the share explained. Return the share left over.": [0, 100 / 104],
        },
    )
    gaps = "Labels may be any integers, and the list need not begin with a single cluster."
    expect(run(X, [np.array([7, 7, -3, -3])]), [4 / 104], gaps)
    X = np.random.default_rng(seed).normal([0, 5, 9], size=(30, 3))
    labels = np.arange(30) % 4
    share = 1 / (1 + sklearn.metrics.calinski_harabasz_score(X, labels) * 3 / 26)
    axis = "With several features it goes wrong. Is a mean taken over the wrong axis?"
    expect(run(X, [labels]), [share], axis)
    passed("elbow_shares")


def sharpest_bend(function: Function, seed: int = 0) -> None:
    """Check task 2."""
    run = watch(function, *READY_MADE)
    shares = np.array([1, 0.5, 0.3, 0.1, 0.09, 0.085]) * np.random.default_rng(seed).uniform(0.5, 1)
    expect(
        run([11, 12, 13, 14, 15, 16], shares),
        14,
        "Divide the drop that reaches each k by the drop that leaves it, and take the largest.",
        {
            "That is a position in the list. Return the k that stands there.": 3,
            "That is the largest drop, or the largest difference of drops. Use their ratio.": 12,
            "That k is one too small, or the ratio is upside down.": 13,
            "The elbow is not the minimum: the curve keeps falling.": 16,
        },
    )
    flat = "A drop that is zero or negative should count as 1e-12."
    expect(run([1, 2, 3, 4, 5], np.array([1, 0.5, 0.2, 0.21, 0.1])), 3, flat)
    expect(run([1, 2, 3, 4], np.array([1, 0.1, 0.1, 0.1])), 2, flat)
    tie = "When ratios tie, return the smallest of those ks."
    expect(run([1, 2, 3, 4, 5], np.array([1, 0.5, 0.25, 0.125, 0.0625])), 2, tie)
    passed("sharpest_bend")


def mean_distances(function: Function, seed: int = 0) -> None:
    """Check task 3."""
    run = watch(function, *READY_MADE)
    line = np.array([[0.0], [2], [7], [11]])
    D = cdist(line, line)
    expect(
        run(D, np.array([0, 0, 1, 1])),
        [[2, 9], [2, 7], [6, 4], [10, 4]],
        "Give a row a point and a column a cluster, holding the mean of the distances in D.",
        {
            "A point's distance to itself is counted. Leave it out of its own cluster's mean.": (
                [[1, 9], [1, 7], [6, 2], [10, 2]]
            ),
            "Subtract 1 from the size of the point's own cluster only.": (
                [[2, 18], [2, 14], [12, 4], [20, 4]]
            ),
        },
    )
    alone = "A point alone in its cluster has no mean distance to it: that entry should be NaN."
    expect(run(D, np.array([1, 1, 1, 0]))[-1:], [[np.nan, 8]], alone)
    X = np.random.default_rng(seed).normal(size=(12, 2))
    D, labels = cdist(X, X), np.arange(12) % 3
    table = numbers(run(D, labels), (12, 3))
    totals = 4 * table.sum(axis=1) - table[range(12), labels]
    expect(totals, D.sum(axis=1), "It goes wrong with three clusters.")
    passed("mean_distances")


def silhouettes(function: Function, seed: int = 0) -> None:
    """Check task 4."""
    run = watch(function, *READY_MADE)
    means = np.array([[1, 4, 8], [10, 2, 5], [9, 3, 6.0]]) * np.random.default_rng(seed).uniform(
        1, 2
    )
    values, neighbours = parts(run(means, np.arange(3)), "values", "neighbours")
    expect(
        values,
        [0.75, 0.6, -0.5],
        "Each value is (b - a) / max(a, b).",
        {
            "The sign is wrong: it is b - a.": [-0.75, -0.6, 0.5],
            "The point's own cluster must be left out when finding b.": [0, 0, -0.5],
            "b is the nearest other cluster, not the mean of the others.": [5 / 6, 11 / 15, 0],
            "Divide by the larger of a and b, not always by b.": [0.75, 0.6, -1],
        },
    )
    expect(neighbours, [1, 2, 1], "A neighbour is the label of the nearest other cluster.")
    odd = np.array([[np.nan, 3], [0, 0]])
    values, neighbours = parts(run(odd, np.arange(2)), "values", "neighbours")
    expect(values, [0, 0], "The value is 0 for a point alone, and also when a and b are both 0.")
    expect(neighbours, [1, 0], "A point alone in its cluster still has a neighbour.")
    passed("silhouettes")


def best_clustering(function: Function, seed: int = 0) -> None:
    """Check task 5. The clusters may be numbered in any order."""
    run = watch(function, *READY_MADE)
    groups = np.repeat(np.arange(4), [8, 10, 12, 14])
    X = 12 * np.eye(4)[groups] + np.random.default_rng(seed).normal(size=(44, 4))
    k, labels, score = parts(run(X, [2, 4, 6]), "k", "labels", "score")
    position = {"That is a position in `ks`. Return the k that stands there.": 1}
    expect(k, 4, "Choose the k in `ks` with the highest mean silhouette.", position)
    agreement = sklearn.metrics.adjusted_rand_score(groups, indices(labels, 44, 6, "labels"))
    expect(agreement, 1, "Return the labels of the best k, not of the last one tried.")
    squared = sklearn.metrics.silhouette_score(X, groups, metric="sqeuclidean")
    expect(
        score,
        sklearn.metrics.silhouette_score(X, groups),
        "The score is the mean of all the points' silhouettes.",
        {"The silhouette uses plain distances, not squared ones.": squared},
    )
    passed("best_clustering")


def my_verdict(function: Function, student_id: object) -> None:
    """Check task 6, on the student's own data."""
    answer = watch(function, *READY_MADE)()
    k, row, value = parts(answer, "k", "the row", "its silhouette")
    X = personal_data(student_id)
    own = "Is X the data of your own id? Run the notebook again from the top."
    require(numbers(k, ()) in range(2, 11), "k should be a whole number from 2 to 10.")
    peer = sklearn.cluster.KMeans(n_init=10, random_state=0)
    with threadpool_limits(1):  # On a busy machine, 90 tiny fits would each wait for every core.
        fits = [peer.set_params(n_clusters=size).fit_predict(X) for size in range(2, 11)]
    labels = max(fits, key=lambda labels: sklearn.metrics.silhouette_score(X, labels))
    expect(k, labels.max() + 1, f"Another k has a higher mean silhouette. {own}")
    values = sklearn.metrics.silhouette_samples(X, labels)
    surest = {"That row has the highest silhouette. Find the lowest.": values.argmax()}
    expect(row, values.argmin(), f"Another row has a lower silhouette. {own}", surest)
    require(abs(numbers(value, ()) - values.min()) < 1e-3, "That is not this row's silhouette.")
    passed("my_verdict")
