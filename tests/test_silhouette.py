"""Silhouettes against their definition and against scikit-learn."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import metrics

from kmeans_lib import datasets, silhouette_samples, silhouette_score


def by_definition(X, labels):
    values = []
    for distances, label in zip(cdist(X, X), labels, strict=True):
        own = labels == label
        a = distances[own].sum() / max(own.sum() - 1, 1)
        b = min(distances[labels == other].mean() for other in set(labels) - {label})
        values.append((b - a) / max(a, b) if own.sum() > 1 and max(a, b) > 0 else 0)
    return np.array(values)


@pytest.mark.parametrize(("n", "d", "k"), [(5, 1, 2), (300, 2, 200), (1500, 10, 3), (900, 70, 40)])
def test_equals_scikit_learn(n, d, k):
    rng = np.random.default_rng(n)
    X, labels = rng.normal(size=(n, d)), rng.permutation(n) % k
    expected = metrics.silhouette_samples(X, labels)
    np.testing.assert_allclose(silhouette_samples(X, labels), expected, atol=1e-10)
    assert silhouette_score(X, labels) == pytest.approx(expected.mean())


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.integers(0, 10**6), st.integers(3, 40), st.integers(1, 4))
def test_follows_the_definition_with_repeats_singletons_and_any_strip(seed, n, rows):
    rng = np.random.default_rng(seed)
    X, labels = rng.integers(3, size=(n, 2)), rng.integers(rng.integers(2, n), size=n)
    labels[:2] = 0, 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kmeans_lib.silhouette.STRIP", rows)
        values = silhouette_samples(X, labels)
    np.testing.assert_allclose(values, by_definition(X, labels), atol=1e-7)


def test_labels_may_be_names():
    flowers = datasets.iris()
    X, species = flowers.drop(columns="species"), flowers.species
    assert silhouette_score(X, species) == pytest.approx(metrics.silhouette_score(X, species))


@pytest.mark.parametrize("offsets", [(1.7e9, 1.7e9), (0, 1e11)])
def test_large_offsets_change_nothing(offsets):
    X = np.add.outer(offsets, [0, 1, 2, 10, 11, 12.0]).reshape(-1, 1)
    labels = np.arange(12) // 3
    np.testing.assert_allclose(silhouette_samples(X, labels), by_definition(X, labels), atol=1e-7)


def test_memory_stays_far_below_a_distance_table():
    X = np.random.default_rng(0).normal(size=(12_000, 2))
    tracemalloc.start()
    silhouette_samples(X, X[:, 0] > 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10e6


def test_a_sample_keeps_a_rare_cluster_and_does_not_overweight_it():
    labels = np.repeat([0, 1], [4998, 2])
    X = np.random.default_rng(0).normal(size=(5000, 2)) * np.where(labels, 0.01, 1)[:, None]
    X[labels == 1] += 2
    estimates = [silhouette_score(X, labels, 100, seed) for seed in range(40)]
    assert np.mean(estimates) == pytest.approx(silhouette_score(X, labels), abs=0.01)
    assert len(set(estimates)) == 40
    assert estimates[3] == silhouette_score(X, labels, 100, 3)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 0, 0], "at least 2 clusters"),
        ([0, 1, 2], "fewer clusters than points"),
        ([0, 1], "one label a row"),
        ([0, 1, np.nan], "missing"),
    ],
)
def test_bad_labels_are_named(labels, message):
    with pytest.raises(ValueError, match=message):
        silhouette_score([[0], [1], [2]], labels)


def test_bad_sample_size_is_named():
    with pytest.raises(ValueError, match="sample_size"):
        silhouette_score([[0], [1], [2]], [0, 0, 1], sample_size=0)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan"])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix])
def test_other_metrics_and_sparse_points(metric, container):
    rng = np.random.default_rng(0)
    X, labels = rng.random((90, 5)), np.append(rng.integers(4, size=89), 7)
    expected = metrics.silhouette_samples(X, labels, metric=metric)
    np.testing.assert_allclose(silhouette_samples(container(X), labels, metric=metric), expected)


def test_a_table_of_distances_can_be_sampled():
    X, labels = np.random.default_rng(0).random((90, 5)), np.arange(90) % 3
    found = silhouette_score(metrics.pairwise_distances(X), labels, 40, 0, metric="precomputed")
    assert found == pytest.approx(silhouette_score(X, labels, 40, 0))
