"""choose_k on data whose answer is known, and its criteria against independent values."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics

from benchmarks.choosing_accuracy import BLOBS, CLOUDS, FAMILIES, SHAPES
from benchmarks.shapes import IRIS_OPTIMA
from kmeans_lib import KMeans, choose_k, datasets, synthetic
from kmeans_lib.choosing import criteria, resampling, rule
from kmeans_lib.plots.choice import plot_silhouettes

IRIS = datasets.iris().drop(columns="species")
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def iris_choice():
    return choose_k(IRIS, random_state=0)


def groups_at(centres, size, spread=1.0):
    X = np.repeat(np.array(centres, float), size, axis=0)
    return X + spread * np.random.default_rng(0).normal(size=X.shape)


def test_iris_has_two_clusters_and_perhaps_three(iris_choice):
    assert iris_choice.k == 2
    assert "Also plausible: k = 3." in iris_choice.verdict
    assert repr(iris_choice) == iris_choice.verdict


def test_iris_table_matches_known_optima_and_scikit_learn(iris_choice):
    table = iris_choice.table
    assert list(table.index) == list(range(1, 21))
    optima = [IRIS_OPTIMA[k] for k in range(2, 9)]
    np.testing.assert_allclose(table.inertia.loc[2:8], optima, rtol=0.01)
    for k in (2, 3):
        labels = KMeans(k, random_state=0).fit(IRIS).labels_
        assert table.silhouette[k] == pytest.approx(metrics.silhouette_score(IRIS, labels))
        expected = metrics.calinski_harabasz_score(IRIS, labels)
        assert table.calinski_harabasz[k] == pytest.approx(expected)
    assert table.loc[2:].notna().all(axis=None)
    assert table.stability[2] > 0.95 > table.stability[20]


# That family includes clusters too small for k-means to find, so sizes have their own test.
@pytest.mark.parametrize("kind", [kind for kind in BLOBS + CLOUDS if kind != "unequal sizes"])
def test_finds_the_true_k(kind):
    X, k = FAMILIES[kind](np.random.default_rng(2))
    assert choose_k(X, k + 4, random_state=0).k == k


@pytest.mark.parametrize("kind", SHAPES)
def test_says_when_clusters_are_not_round(kind):
    X, _ = FAMILIES[kind](np.random.default_rng(2))
    assert "round" in choose_k(X, random_state=0).verdict


def test_separate_clusters_may_differ_twentyfold_in_size():
    X = groups_at([[0, 0], [12, 0], [0, 12], [12, 12]], [300, 100, 40, 15])
    assert choose_k(X, 8, random_state=0).k == 4


def test_eight_groups_on_a_line():
    choice = choose_k(groups_at(20 * np.arange(8)[:, None], 25), random_state=0)
    assert choice.k == 8
    assert choice.verdict.startswith("k = 8: strong evidence.")
    assert "round" not in choice.verdict
    assert "edge" not in choice.verdict


def test_nested_groups_give_the_finer_k_and_mention_the_coarser():
    choice = choose_k(groups_at([[0, 0], [0, 9], [99, 0], [99, 9]], 30), 8, random_state=0)
    assert choice.verdict == "k = 4: strong evidence. Also plausible: k = 2."


@pytest.mark.parametrize("k_max", [6, 9])
def test_says_when_k_max_is_or_may_be_too_low(k_max):
    grid = 12 * np.indices((3, 3)).reshape(2, -1).T
    assert "edge of the range" in choose_k(groups_at(grid, 30), k_max, random_state=0).verdict


def test_rounded_noise_has_no_clusters():
    ratings = np.random.default_rng(0).integers(1, 6, (400, 3))
    assert choose_k(ratings, 10, random_state=0).k == 1


def test_large_data_keep_a_rare_cluster():
    X = groups_at([[0, 0], [10, 0], [0, 500]], [15_000, 15_000, 2])
    choice = choose_k(X, 5, random_state=0)
    assert choice.k == 3
    assert "smallest cluster has size 2" in choice.verdict
    assert choice.table.inertia[3] == pytest.approx(KMeans(3, random_state=0).fit(X).inertia_)


def test_offset_and_unit_change_nothing():
    X = synthetic.blobs(90)[0]
    plain, moved = (choose_k(Y, 3, random_state=0) for Y in (X, 60 * X + 1.7e9))
    assert plain.verdict == moved.verdict
    np.testing.assert_allclose(moved.table.inertia, 3600 * plain.table.inertia, rtol=1e-6)


def test_a_seed_repeats_the_table():
    first, second = (choose_k(IRIS, 4, random_state=7).table for _ in range(2))
    pd.testing.assert_frame_equal(first, second, check_exact=True)


@pytest.mark.parametrize(
    ("values", "k", "rows"),
    [([4], 1, 1), ([0, 9], 1, 1), ([0.1] * 9, 1, 1), ([1, 1, 1, 5, 5, 5], 2, 2)],
)
def test_k_max_is_lowered_to_what_the_points_allow(values, k, rows):
    choice = choose_k(np.reshape(values, (-1, 1)), random_state=0)
    assert (choice.k, len(choice.table)) == (k, rows)
    plt.close(choice.plot())


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 2)), min_size=1, max_size=14))
def test_any_small_table_gets_an_answer(rows):
    choice = choose_k(np.array(rows) / 10, random_state=0)
    assert 1 <= choice.k <= len(choice.table) <= len(set(rows))
    assert choice.verdict.startswith(f"k = {choice.k}")
    assert choice.table.inertia.is_monotonic_decreasing


@pytest.mark.parametrize("k_max", [0, 2.5, None, 501])
def test_bad_k_max_is_named(k_max):
    with pytest.raises(ValueError, match="k_max"):
        choose_k(np.arange(2000).reshape(-1, 1), k_max)


def test_only_long_runs_show_a_bar(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr("kmeans_lib.choosing.choice.PATIENCE", 0)
    choose_k(IRIS, 3)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr("kmeans_lib.choosing.choice.SMALL_JOB", 0)
    choose_k(IRIS, 3)
    assert "Choosing k" in capsys.readouterr().err


def test_crowding_counts_the_border_against_the_emptier_centre():
    X = np.array([[0, 0, 0, 0, 0, 4.5, 10, 10, 10.0]]).T
    labels = np.repeat([0, 1], [6, 3])
    assert criteria.crowding(X, np.array([[0.0], [10.0]]), labels) == (1 + 2) / (3 + 2)


@pytest.mark.parametrize(("k", "other_k"), [(2, 1), (3, 3), (5, 40)])
def test_adjusted_rand_equals_scikit_learn(k, other_k):
    rng = np.random.default_rng(k)
    a = rng.integers(k, size=200)
    b = np.where(rng.random(200) < 0.6, a, rng.integers(other_k, size=200)) % other_k
    assert criteria.adjusted_rand(a, b) == pytest.approx(metrics.adjusted_rand_score(a, b))


def test_references_have_the_spreads_asked_for():
    points = resampling.reference(np.array([9.0, 2.0, 0.5]), 40, np.random.default_rng(0))
    np.testing.assert_allclose(points.T @ points, np.diag([81, 4, 0.25]), atol=1e-9)


def test_a_sharp_bend_with_crowded_borders_is_passed_over():
    columns = {"bend": [9, 2.2, 4], "crowding": [0.1, 0.5, 1], "gap": 1, "gap_error": 0.1}
    table = pd.DataFrame(columns | {"quietness": 0}, index=[2, 3, 4])
    assert rule.recommend(table) == 2


def test_plot_draws_every_criterion(iris_choice):
    figure = iris_choice.plot()
    curves = {ax.get_label(): ax.lines[1].get_ydata() for ax in figure.axes}
    plt.close(figure)
    for name in ("silhouette", "calinski_harabasz", "gap", "stability", "bend", "crowding"):
        np.testing.assert_array_equal(curves[name], iris_choice.table[name])
    np.testing.assert_allclose(np.exp(curves["inertia"]), iris_choice.table.inertia)


def test_silhouette_plot_marks_the_mean_and_keeps_names_as_text():
    X, names = [[0], [2], [8], [12]], ["$\\bad$", "$\\bad$", "b", "b"]
    ax = plot_silhouettes(X, names)
    ax.figure.canvas.draw()
    plt.close(ax.figure)
    assert [label.get_text() for label in ax.get_yticklabels()] == ["$\\bad$", "b"]
    assert ax.lines[0].get_xdata()[0] == pytest.approx(metrics.silhouette_score(X, names))


def whole_number_noise(kind, rng):
    if kind == "logged counts":
        return np.log1p(rng.poisson(3, (600, 2)))
    if kind == "rooted counts":
        return np.sqrt(rng.poisson(2, (500, 2)))
    X = rng.integers(1, 5 if kind == "four ratings" else 6, (500, 2)).astype(float)
    X[: {"one mean": 1, "many means": 25}.get(kind, 0)] = X.mean(axis=0)
    return X


@pytest.mark.parametrize(
    "kind", ["logged counts", "rooted counts", "one mean", "many means", "four ratings"]
)
def test_noise_made_of_whole_numbers_has_no_clusters(kind):
    assert choose_k(whole_number_noise(kind, np.random.default_rng(1)), random_state=0).k == 1


def test_the_directions_of_such_noise_have_no_clusters():
    X = whole_number_noise("five ratings", np.random.default_rng(1))
    assert choose_k(X, random_state=0, metric="cosine").k == 1


def test_clusters_made_of_whole_numbers_are_found():
    X = groups_at([[0, 0], [9, 0], [0, 9]], 150).round()
    assert choose_k(X, 8, random_state=0).k == 3


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_by_cosine_only_directions_count(container):
    rng = np.random.default_rng(0)
    topics = rng.random((4, 150)) < 0.15
    X = rng.poisson(3 * topics.repeat(50, axis=0)) * rng.lognormal(0, 2, (200, 1))
    choice = choose_k(container(X), 7, random_state=0, metric="cosine")
    assert choice.k == 4
    model = KMeans(4, metric="cosine", random_state=0).fit(X)
    assert choice.table.inertia[4] == pytest.approx(model.inertia_)
    expected = metrics.silhouette_score(X, model.labels_, metric="cosine")
    assert choice.table.silhouette[4] == pytest.approx(expected)
