"""What chapter 17 states, and its own code set against independent implementations."""

from itertools import combinations
from statistics import median

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture


def _k_medians_cost(points, centres):
    """One run, written apart from the book's loop."""
    for _ in range(100):
        table = cdist(points, centres, "cityblock")
        clusters = [points[table.argmin(axis=1) == j] for j in range(len(centres))]
        medians = [[median(feature) for feature in c.T] for c in clusters if len(c)]
        if np.array_equal(medians, centres):
            break
        centres = medians
    return table.min(axis=1).sum()


def the_opening(X, birds, labels, misplaced):
    assert len(X) == 342 and misplaced(labels) == 25 and birds[0, 0] == 39.1


def the_median_is_the_best_centre(costs, trials, values):
    assert trials[costs.argmin()] == np.median(values) == 2 and np.mean([38, 39, 391]) == 156


def k_medians_agrees_with_a_plain_version(X, k_medians, starts):
    for k in (2, 3, 5):
        ours = cdist(X, k_medians(X, k)[0], "cityblock").min(axis=1).sum()
        assert np.isclose(ours, min(_k_medians_cost(X, start) for start in starts(X, k)))


def a_slipped_decimal_point(X, birds, k_means, k_medians, misplaced, starts):
    slipped = X.copy()
    slipped[0, 0] += (391 - 39.1) / birds[:, 0].std()
    by_means, (centres, by_medians) = k_means(slipped, 3, random_state=0)[1], k_medians(slipped, 3)
    assert (by_means == by_means[0]).sum() == 1
    clean = misplaced(k_medians(X, 3)[1])
    assert abs(misplaced(by_medians) - clean) <= 2 and 25 < clean < 35 < misplaced(by_means)
    # It is no luck of the starts: giving the slip a centre would cost k-medians more.
    alone = min(_k_medians_cost(slipped[1:], start) for start in starts(X, 2))
    assert alone > cdist(slipped, centres, "cityblock").min(axis=1).sum()


def the_slip_spoils_the_scale(birds, k_medians, misplaced, offsets, scales):
    usual, robust = (misplaced(k_medians(offsets / scale, 3)[1]) for scale in scales.values())
    assert scales["standard deviation"][0] > 3 * birds[:, 0].std()
    assert usual >= 68 and robust < 35


def sigma_turns_a_mixture_into_k_means(X, centres, labels, soft_k_means):
    wide, equal = soft_k_means(X, centres, 1.5)
    assert np.allclose(wide, X.mean(axis=0), atol=1e-6) and np.allclose(equal, 1 / 3)
    narrow, hard = soft_k_means(X, centres, 0.01)
    assert np.allclose(narrow, centres, atol=1e-6) and (hard.argmax(axis=1) == labels).all()


def em_agrees_with_scikit_learn(X, misplaced, run):
    shares, means, covariances = map(np.array, zip(*run[0][1], strict=True))
    start = {"weights_init": shares, "means_init": means}
    theirs = GaussianMixture(3, precisions_init=np.linalg.inv(covariances), tol=1e-12, **start)
    theirs.set_params(max_iter=1000).fit(X)
    likelihood, _, r = run[-1]
    assert abs(theirs.score(X) * len(X) - likelihood) < 0.01
    assert np.allclose(theirs.predict_proba(X), r, atol=0.02)
    assert (np.diff([entry[0] for entry in run]) > 0).all()
    assert 11 <= misplaced(r.argmax(axis=1)) <= 14


def the_mixture_mends_two_shapes(k_means, mixture, shapes):
    for shape, (points, groups) in shapes.items():
        k = groups.max() + 1
        assert adjusted_rand_score(groups, k_means(points, k, random_state=0)[1]) < 0.6
        agreement = adjusted_rand_score(groups, mixture(points, k)[2].argmax(axis=1))
        assert agreement < 0.6 if shape == "crescents" else agreement > 0.95


def bic_finds_three(X, bic, ks):
    fits = (GaussianMixture(k, n_init=3, tol=1e-6, max_iter=999, random_state=0) for k in ks)
    theirs = [model.fit(X).bic(X) for model in fits]
    assert np.allclose(bic[:3], theirs[:3], atol=0.1)
    assert ks[np.argmin(bic)] == ks[np.argmin(theirs)] == 3


def wards_rises_add_up_to_the_inertia(X, by_ward, inertia, rises):
    clusters = [X[by_ward == j] for j in range(3)]
    assert np.isclose(rises[:-2].sum(), sum(len(c) * c.var(axis=0).sum() for c in clusters))
    assert rises[:-2].sum() > 1.05 * inertia
    assert round(8 * 100_000 * 99_999 / 2 / 1e9) == 40


def wards_last_branch_is_mixed(by_ward, leaves, names):
    last = names[by_ward == by_ward[leaves[-1]]]
    assert min(np.mean(last == "Chinstrap"), np.mean(last == "Gentoo")) > 0.3


def dbscan_needs_a_gap(X, crescent, moons, radii, species):
    def agreement(points, groups, eps):
        return adjusted_rand_score(groups, DBSCAN(eps, min_samples=5).fit_predict(points))

    assert sum(agreement(moons, crescent, eps) == 1 for eps in radii) >= 4
    assert max(agreement(X, species, eps) for eps in np.arange(0.1, 0.8, 0.01)) < 0.75
    small, larger = (DBSCAN(eps, min_samples=5).fit_predict(X) for eps in (0.25, 0.35))
    assert (small < 0).sum() > 40 and larger.max() == 0
    assert adjusted_rand_score(species[small >= 0], small[small >= 0]) > 0.8


def no_method_wins_everywhere(names, scores):
    best = scores.eq(scores.min(axis=1), axis=0)
    wins = best[best.sum(axis=1) == 1].sum().to_dict()
    assert wins == {"k-means": 1, "k-medians": 0, "mixture": 2, "Ward": 1}
    without_length = scores[~scores.index.str.contains("length|all")]
    assert without_length.min(axis=None) == 68 == (names == "Chinstrap").sum()
    assert np.ptp(scores, axis=0).mean() > np.ptp(scores, axis=1).mean()


def chinstraps_need_the_bills_length(k_means, k_medians, mixture, names, standardised):
    for columns in combinations([1, 2, 3], 2):
        points = standardised[:, columns]
        for labels in [
            k_means(points, 3, random_state=0)[1],
            k_medians(points, 3)[1],
            mixture(points, 3)[2].argmax(axis=1),
            cut_tree(linkage(points, "ward"), 3).ravel(),
        ]:
            assert max(np.mean(names[labels == j] == "Chinstrap") for j in range(3)) < 0.5
