"""KMeans in scikit-learn's place: its own tests, and the same complaints about the same input."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import cluster
from sklearn.datasets import load_iris, make_blobs

from kmeans_lib import KMeans, k_means, kmeans_plusplus

ROOT = Path(__file__).parents[2]
IRIS = load_iris().data


def test_the_oracle_is_scikit_learns_own():
    for oracle in cluster.KMeans, cluster.k_means, cluster.kmeans_plusplus:
        assert oracle.__module__.startswith("sklearn.")


def test_scikit_learns_own_tests_pass_or_are_explained(tmp_path):
    subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "-p",
            "tests.estimator.swap_in",
            "-k",
            "not minibatch",
        ]
        + ["-p", "no:cacheprovider", "--pyargs", "sklearn.cluster.tests.test_k_means"],
        cwd=tmp_path,
        env=os.environ
        | {
            "PYTHONPATH": str(ROOT),
            "OMP_NUM_THREADS": "1",
            "OUTCOMES": str(tmp_path / "outcomes.json"),
        },
    )
    outcomes = json.loads((tmp_path / "outcomes.json").read_text())
    failed = {name.split("[")[0] for name, passed in outcomes.items() if not passed}
    print(sum(outcomes.values()), "of", len(outcomes), "pass")
    assert len(outcomes) > 140
    assert np.mean(list(outcomes.values())) >= 0.85
    explained = re.findall(r"`(test_\w+)`", (ROOT / "docs" / "scikit-learn.md").read_text())
    assert failed <= set(explained)


@pytest.mark.parametrize(
    ("settings", "X", "weights", "phrase"),
    [
        ({}, [[0], [np.nan], [1]], None, "Input X contains NaN"),
        ({}, [[0], [np.inf], [1]], None, "Input X contains infinity"),
        ({}, [0, 1, 2], None, "Expected 2D array, got 1D array"),
        ({}, np.zeros((3, 2, 2)), None, "Found array with dim 3"),
        ({}, np.zeros((0, 2)), None, r"Found array with 0 sample\(s\)"),
        ({}, np.zeros((3, 0)), None, r"Found array with 0 feature\(s\)"),
        ({}, [["a"], ["b"]], None, "could not convert string to float"),
        ({}, [[0, 1], [2]], None, "inhomogeneous shape"),
        ({}, [[0]], None, "n_samples=1 should be >= n_clusters=2"),
        ({}, IRIS, [1, 2], r"sample_weight.shape == \(2,\), expected \(150,\)"),
        ({}, IRIS, np.full(150, np.nan), "Input sample_weight contains NaN"),
        *(
            ({name: value}, IRIS, None, f"The '{name}' parameter of KMeans must be")
            for name, value in {
                "n_clusters": 0, "init": "best", "n_init": 0, "max_iter": 1.5, "tol": -1,
                "algorithm": "full", "copy_x": "no", "random_state": "x", "verbose": -1,
            }.items()
        ),
    ],
)  # fmt: skip
def test_the_same_input_gets_the_same_kind_of_error(settings, X, weights, phrase):
    kinds = set()
    for kind in cluster.KMeans, KMeans:
        with pytest.raises(ValueError, match=phrase) as caught:
            kind(**{"n_clusters": 2} | settings).fit(X, sample_weight=weights)
        kinds.add(caught.type)
    assert len(kinds) == 1


@pytest.mark.filterwarnings("ignore:The centres were still moving")
def test_given_centres_are_a_warm_start():
    ours, theirs = (
        kind(3, init=IRIS[:3], max_iter=1).fit(IRIS) for kind in (KMeans, cluster.KMeans)
    )
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert KMeans(3, init=IRIS[:3], refine=True).fit(IRIS).inertia_ == pytest.approx(78.851441)


def test_a_monthly_refit_keeps_the_labels_that_scikit_learn_keeps():
    before, after = np.split(np.random.default_rng(0).lognormal(size=(4000, 3)), 2)
    start = KMeans(8, random_state=0).fit(before).cluster_centers_
    theirs = cluster.KMeans(8, init=start, tol=0).fit(after)
    assert np.array_equal(KMeans(8, init=start).fit(after).labels_, theirs.labels_)


def test_a_random_start_with_no_search_is_tried_ten_times():
    plain = {"init": "random", "refine": False, "random_state": 0}
    auto, ten, one = (
        KMeans(9, **plain, **n).fit(IRIS) for n in ({}, {"n_init": 10}, {"n_init": 1})
    )
    assert auto.inertia_ == ten.inertia_ < one.inertia_


def test_weights_of_one_are_no_weights():
    plain, weighted = (KMeans(6, random_state=0).fit(IRIS, sample_weight=w) for w in (None, 1))
    assert np.array_equal(plain.labels_, weighted.labels_)


def test_the_functions_return_what_scikit_learns_do():
    centres, rows = kmeans_plusplus(IRIS, 2, sample_weight=np.arange(150) > 147)
    assert sorted(rows) == [148, 149] and np.array_equal(centres, IRIS[rows])
    *found, iterations = k_means(IRIS, 3, init=IRIS[:3], return_n_iter=True)
    *expected, their_iterations = cluster.k_means(IRIS, 3, init=IRIS[:3], return_n_iter=True, tol=0)
    assert iterations == their_iterations
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours, theirs)


@pytest.mark.parametrize("step", ["numpy", "margins"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_sparse_input_equals_dense_and_is_never_made_so(use_step, step, dtype):
    use_step(step)
    X = sparse.random_array((600, 300), density=0.1, dtype=dtype, random_state=0).tocoo()
    weights, start = np.random.default_rng(0).integers(3, size=600), X.toarray()[:5] + 0.01
    ours = KMeans(5, init=start).fit(X, sample_weight=weights)
    dense = KMeans(5, init=start).fit(X.toarray(), sample_weight=weights)
    assert np.array_equal(ours.labels_, dense.labels_)
    assert ours.score(X) == pytest.approx(dense.score(X.toarray()))
    np.testing.assert_allclose(ours.transform(X), dense.transform(X.toarray()), rtol=1e-6)

    rows, columns = np.arange(50_000), np.random.default_rng(0).integers(50_000, size=50_000)
    huge = sparse.csr_array((np.ones(50_000, dtype), (rows, columns)))  # 10 GB or more if dense
    model = KMeans(2, refine=False, random_state=0).fit(huge)
    assert np.array_equal(model.predict(huge), model.labels_)


def test_sparse_points_far_from_the_origin():
    X, truth = make_blobs(200, 3, centers=[[0, 0, 0], [9, 0, 0]], random_state=0)
    X[:, 2] = 1.7e12
    labels = KMeans(2, random_state=0).fit_predict(sparse.csr_array(X))
    assert np.array_equal(labels == labels[0], truth == truth[0])


def test_column_names_of_mixed_types_are_still_checked():
    frame = pd.DataFrame(IRIS, columns=["a", 1, "c", 3])
    model = KMeans(3).fit(frame)
    assert np.array_equal(model.predict(frame), model.labels_)
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[[1, "a", "c", 3]])


@pytest.mark.parametrize("library", ["pyarrow", "polars"])
def test_other_libraries_frames(library):
    module, frame = pytest.importorskip(library), pd.DataFrame(IRIS, columns=list("abcd"))
    convert = module.table if library == "pyarrow" else module.from_pandas
    for fitted in frame, convert(frame):
        model = KMeans(3).fit(fitted)
        assert np.array_equal(model.predict(convert(frame)), model.labels_)
        with pytest.raises(ValueError, match="same order"):
            model.predict(convert(frame[list("bacd")]))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"refine": False},
        {"init": [[0], [50], [100]]},
        {"init": lambda X, k, random_state: X[:k]},
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_first_batch_may_have_fewer_rows_than_clusters(settings):
    model = KMeans(3, random_state=0, **settings)
    for value in 0, 50, 100, 2, 52, 102:
        model.partial_fit([[value]])
    assert sorted(model.cluster_centers_.ravel()) == [1, 51, 101]
    assert model.counts_.tolist() == [2, 2, 2]


def test_centres_edited_in_place_are_obeyed(every_step):
    model = KMeans(2, init=[[0], [10]]).fit([[0], [10]])
    assert model.predict([[4]]) == 0
    model.cluster_centers_[1] = 5
    assert model.predict([[4]]) == 1


def test_weights_may_be_passed_by_position():
    weights, model = np.arange(150), KMeans(3, random_state=0)
    expected = KMeans(3, random_state=0).fit(IRIS, sample_weight=weights)
    assert np.array_equal(model.fit_predict(IRIS, None, weights), expected.labels_)
    assert np.array_equal(model.fit_transform(IRIS, None, weights), expected.transform(IRIS))


def test_a_function_as_init_gets_its_own_copy_of_every_row():
    def last_rows(X, k, random_state):
        start, X[:] = X[[148, 149]], 0
        return start

    X, weights = np.tile(IRIS, (60, 1)), np.arange(9000) // 150 == 59
    model = KMeans(2, init=last_rows, n_init=1).fit(X, sample_weight=weights)
    assert np.array_equal(X[:150], IRIS)
    assert model.inertia_ == pytest.approx(KMeans(2, init=IRIS[148:]).fit(IRIS).inertia_)


def test_a_column_may_be_called_column_names():
    frame = pd.DataFrame(IRIS, columns=["column_names", *"bcd"])
    assert KMeans(2).fit(frame).feature_names_in_[0] == "column_names"
