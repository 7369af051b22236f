"""What chapter 12 states."""

import numpy as np

from kmeans_lib import KMeans


def small_integers_wrap(correct, wrapped):
    assert (wrapped != correct).mean() > 0.5


def the_true_size_in_bits(coded, copies, jpeg, n, ours, pixels, png, size_in_bits, theirs):
    assert n == len(pixels) == 273_280
    assert 20_000 < len(np.unique(pixels @ [65536, 256, 1])) < 100_000
    assert round(24 * n / size_in_bits(n, 16), 1) == 6
    assert png["error"].is_monotonic_decreasing and jpeg["error"].is_monotonic_decreasing
    assert 1.75 < ours < 2.2 and 0.58 < theirs / ours < 0.73
    for bits, error in png.to_numpy():
        assert jpeg.loc[jpeg["error"] <= error, "bits"].min() < bits
    redness = {k: (copies[k][..., 0].astype(int) - copies[k][..., 1]).max() for k in (4, 16)}
    assert redness[4] < 25 and redness[16] > 50
    on_all = KMeans(16, init=coded[16][0], refine=False).fit(pixels)
    assert png.loc[16, "error"] < 1.03 * np.sqrt(on_all.inertia_ / pixels.size)


def a_whole_image_as_one_point(X, commonest, counts, purity):
    assert X.shape == (1797, 64) and commonest.nunique() >= 8
    assert 0.77 < counts.max(axis=1).sum() / len(X) < 0.83
    assert all(purity[counts[value].idxmax()] > 0.95 for value in (0, 6))
    assert counts[1].max() < 0.65 * counts[1].sum() and counts.loc[counts[1].idxmax(), 8] > 50


def labelling_from_a_few_representatives(at_random, chosen, clustered, pool, pool_digit):
    assert len(pool) == 1347 and np.bincount(pool_digit[chosen], minlength=10).min() >= 2
    assert clustered[50].mean() > 90 and 80 < at_random[50].mean() < 84
    assert clustered[50].mean() > at_random[100].mean() + 2
    assert abs(clustered[50].mean() - at_random[200].mean()) < 1.5
    assert (clustered.mean() > at_random.quantile(0.95)).all()
    assert (clustered.mean() - at_random.mean()).is_monotonic_decreasing
