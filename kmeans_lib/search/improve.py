"""Search past a local minimum, keeping a change only if it lowers the inertia.

The numbers were tuned on Iris, on the sets named in docs/choosing-k.md and on the shapes in
benchmarks/search.py. docs/architecture.md says what each part of the search is worth.
"""

import numpy as np

from kmeans_lib.memory import MemoryStep
from kmeans_lib.moves import move_points, swap_centres
from kmeans_lib.search.descent import Fit, Search, better
from kmeans_lib.seeding import ROUNDING, coreset, greedy_tries
from kmeans_lib.steps.picking import make_step, work
from kmeans_lib.steps.sized import SizedStep

# With fewer points the search is thorough. With more, it aims to cost less than one plain run
# of scikit-learn's.
SMALL = 10_000
# Swaps in a row that may fail: on large data; and on small, the fewest and the most.
PATIENCE, SMALL_PATIENCE, MOST_PATIENCE = 4, 8, 50
# The same where a search must be brief, and where each iteration solves a flow.
BRIEF, SIZED_PATIENCE = 2, 8
# Between those two, failed swaps on small data may add up to this much `work`, or this many
# for each cluster. Iris at k = 8 to 10 needs them all.
SMALL_WORK, PATIENCE_A_CLUSTER = 5e7, 8
# A swap moves up to this many centres, or this share of them. Where swaps are few, none may
# move over a third: merging that many separate pairs would undo good clusters.
FEW, SHARE = 4, 0.1
# A swap has failed unless it gains this share of the inertia. A smaller gain is still kept.
WORTHWHILE = 0.001
# A trial stops once an iteration gains about this share of the inertia.
ROUGH = 2e-6
# Single-point moves gain at most about this many points' share of the inertia.
NEAR = 3
# Rounds of such moves, on small data and on large.
ROUNDS, LARGE_ROUNDS = 20, 3
# A sample that shows a misplaced centre has at least: these points; these for each cluster; these
# for each cluster and feature; and this share of the data.
SAMPLE, SAMPLE_A_CLUSTER, SAMPLE_A_FEATURE, SAMPLE_SHARE = 2000, 100, 1, 1 / 64
# A descent of more iterations than this has crossed a plain of nearly equal minima. Trying
# others gets this share of the excess, counting a swap itself as so many iterations.
QUICK, PLAIN_SHARE, SWAP_COST = 20, 0.5, 15
# Iterations for swaps on large data. With thousands of clusters, small gains would go on and on.
LARGE_BUDGET = 300


def improve(search: Search, step: MemoryStep, fit: Fit) -> Fit:
    """The best fit found from ``fit``, which is returned if there is none better."""
    n, k = step.X.shape[0], len(fit.centres)
    if k == 1 or fit.inertia == 0 or (fit.converged and not step(fit.centres).counts.all()):
        return fit
    if n < SMALL and search.patience is None:
        affordable = min(SMALL_WORK / work(step.X, k), PATIENCE_A_CLUSTER * k, MOST_PATIENCE)
        patience = max(affordable, SMALL_PATIENCE)
        return swap(search, step, polish(search, step, fit), patience, thorough=True)

    each = max(SAMPLE_A_CLUSTER, SAMPLE_A_FEATURE * step.X.shape[1])
    size = int(max(SAMPLE, each * k, SAMPLE_SHARE * n))
    sampled = n > 2 * size
    if sampled:
        best = swap_on_sample(search, step, fit, size)
    elif search.patience:
        best = swap(search, step, fit, search.patience)
    else:
        best = swap(search, step, fit, PATIENCE, budget=LARGE_BUDGET)
    # Only all the data can tell nearly equal minima apart.
    best = swap(search, step, best, budget=PLAIN_SHARE * (fit.iterations - QUICK))
    if best is not fit:
        best = search.descend(step, best.centres)
    # Single points matter only in small clusters; but an unfinished descent always goes on.
    return polish(search, step, best, LARGE_ROUNDS * (not sampled or not best.converged), sampled)


def swap_on_sample(search: Search, step: MemoryStep, fit: Fit, size: int) -> Fit:
    """Swap on a weighted sample, which is far cheaper, and try any gain on all the data."""
    if isinstance(step, SizedStep):
        sample: MemoryStep = step.sample(size, search.rng)
    else:
        points, weights = coreset(step(fit.centres), size, search.rng)
        sample = make_step(points, len(fit.centres), weights)
    tol = rough_tol(step, fit)
    start = search.descend(sample, fit.centres, tol)
    found = swap(search, sample, start, search.patience or PATIENCE)
    if not worthwhile(found, start):
        return fit
    return better(fit, search.descend(step, found.centres, tol))


def swap(
    search: Search, step: MemoryStep, best: Fit, patience: float = np.inf, *,
    budget: float = np.inf, thorough: bool = False,
) -> Fit:  # fmt: skip
    """Swap centres until ``patience`` swaps in a row fail, or a ``budget`` of iterations is spent.

    Trials stop early. If ``thorough``, those that may win are finished and polished,
    unless they end at a minimum that has been met before.
    """
    n, k = step.X.shape[0], len(best.centres)
    most = min(n - k, max(min(FEW, k if thorough else k // 3), int(SHARE * k), 1))
    least, failures = 1 if thorough else most // 2 + 1, 0
    met = [best.inertia]
    while failures < patience and budget > SWAP_COST and best.inertia > 0 and most > 0:
        count = int(search.rng.integers(least, most + 1))
        start = swap_centres(step, best.centres, count, greedy_tries(k), search.rng)
        fit = search.descend(step, start, rough_tol(step, best))
        budget -= SWAP_COST + fit.iterations
        new = thorough and all(abs(fit.inertia - old) > ROUNDING * old for old in met)
        if new and fit.inertia < best.inertia * (1 + NEAR / n):
            met.append(fit.inertia)
            fit = polish(search, step, search.descend(step, fit.centres))
        failures = 0 if worthwhile(fit, best) else failures + 1
        if fit.inertia < best.inertia * (1 - ROUNDING):
            best = fit
            met.append(fit.inertia)
    return best


def polish(
    search: Search, step: MemoryStep, fit: Fit, rounds: int = ROUNDS, only_finish: bool = False
) -> Fit:
    """Alternate single-point moves with Lloyd's algorithm, for as long as that gains."""
    for _ in range(rounds):
        if fit.converged and only_finish:
            break
        centres = move_points(step, fit.centres, search.update) if fit.converged else fit.centres
        if centres is None or (moved := search.descend(step, centres)).inertia >= fit.inertia:
            break
        fit = moved
    return fit


def worthwhile(new: Fit, old: Fit) -> bool:
    """Whether the gain is a sign that there may be more to find."""
    return new.inertia < old.inertia * (1 - WORTHWHILE)


def rough_tol(step: MemoryStep, fit: Fit) -> float:
    """The squared move at which an update gains the share ROUGH of the inertia."""
    weight = step.X.shape[0] if step.weights is None else step.weights.sum()
    return ROUGH * fit.inertia * len(fit.centres) / weight
