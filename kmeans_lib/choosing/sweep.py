"""Fit every k in one go, each fit starting from its neighbour's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_lib.choosing.criteria import LOOK_AHEAD, bends
from kmeans_lib.distances import dense_rows
from kmeans_lib.memory import MemoryStep
from kmeans_lib.moves import merge_cheapest
from kmeans_lib.search.descent import Fit, Search, better
from kmeans_lib.search.improve import improve, polish
from kmeans_lib.seeding import add_centres, coreset
from kmeans_lib.steps.picking import make_step

ITERATIONS = 20  # A warm start is nearly there, and more iterations change little.
TRIES = 8  # Each new centre is the best of this many points.
POLISH = 5  # Rounds of single-point moves after each fit of a careful sweep.
SEARCHED = 2  # The sharpest bends get the full search: one for the answer, one for its rival.
# Larger data are searched on a sample of this many points, or this many for each cluster.
SAMPLE, SAMPLE_A_CLUSTER = 10_000, 100


def quick_fits(X: Any, k_max: int, search: Search) -> list[Fit]:
    """Good fits of ``X`` (n, d) for k = 1 to ``k_max``, or until the inertia is zero."""
    step = make_step(X, k_max)
    return sweep(step, [search.descend(step, dense_rows(X, [0]))], k_max, search, rounds=0)


def best_fits(X: Any, quick: list[Fit], search: Search) -> list[Fit]:
    """Improve the quick fits, searching on a sample if ``X`` is large."""
    k_max = len(quick)
    whole = step = make_step(X, k_max)
    size = max(SAMPLE, SAMPLE_A_CLUSTER * k_max)
    if X.shape[0] > size:
        points, weights = coreset(whole(quick[-1].centres), size, search.rng)
        step = make_step(points, k_max, weights)
    fits = [search.descend(step, fit.centres) for fit in quick]
    fits = sweep(step, sweep(step, fits, k_max, search), k_max, search)
    # A poor fit at k + 1 would fake a bend at k, so the sharpest get KMeans's full search.
    thorough = replace(search, max_iter=Search.max_iter)
    sharpest = np.argsort(-bends(np.array([fit.inertia for fit in fits]))[:-LOOK_AHEAD])[:SEARCHED]
    for row in sorted({*sharpest, *sharpest + 1}):
        fits[row] = improve(thorough, step, thorough.descend(step, fits[row].centres))
    fits = sweep(step, fits, k_max, search)
    if step is whole:
        return fits
    return list(map(better, quick, (search.descend(whole, fit.centres) for fit in fits)))


def sweep(
    step: MemoryStep, fits: list[Fit], k_max: int, search: Search, rounds: int = POLISH
) -> list[Fit]:
    """Go up to ``k_max`` adding centres and back down merging them, keeping each k's best fit."""
    best = dict(enumerate(fits, start=1))

    def offer(start: np.ndarray) -> None:
        fit = polish(search, step, search.descend(step, start), rounds)
        best[len(start)] = better(best.get(len(start), fit), fit)

    k = 1
    while k < k_max and best[k].inertia > 0:
        offer(add_centres(step, best[k].centres, 1, TRIES, search.rng))
        k += 1
    for above in range(k, 2, -1):
        offer(merge_cheapest(best[above].centres, step(best[above].centres).counts, 1))
    return list(best.values())


def labelings(X: Any, fits: list[Fit]) -> Iterator[np.ndarray]:
    """The labels (n,) that each fit gives to the points (n, d)."""
    step = make_step(X, len(fits))
    return (step(fit.centres).labels for fit in fits)
