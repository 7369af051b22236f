"""Two ways out of a local minimum. Each proposes centres for Lloyd's algorithm to start from."""

import numpy as np

from kmeans_lib.core import Assignment, Update, lloyd, move_to_means
from kmeans_lib.distances import from_tables, measurer, squared_lengths
from kmeans_lib.memory import MemoryStep
from kmeans_lib.seeding import ROUNDING, add_centres

# Iterations in which added centres settle: enough to show which are needed least.
SETTLING = 2
# Clusters that look for a new partner together: the product is little dearer than for one.
AT_ONCE = 32
# Given to every cluster, so that merging two empty ones is not 0 / 0.
TRACE_OF_WEIGHT = 1e-150


def swap_centres(
    step: MemoryStep, centres: np.ndarray, count: int, tries: int, rng: np.random.Generator
) -> np.ndarray:
    """Add ``count`` centres where the error is, let them settle, and merge as many away.

    Growing and then shrinking is the idea of Fritzke's breathing k-means; choosing where
    by chance, that of Fränti's random swap.
    """
    # Bounds on sizes do not hold for the extra centres, and settling would undo their work.
    settling = SETTLING if step.unbound else 0
    *_, grown = lloyd(step, add_centres(step, centres, count, tries, rng), settling)
    return merge_cheapest(grown.centres, grown.assignment.counts, count)


def merge_cheapest(centres: np.ndarray, sizes: np.ndarray, count: int) -> np.ndarray:
    """Merge the ``count`` separate pairs of clusters whose merging adds the least inertia.

    Merging clusters of sizes a and b adds ab / (a + b) times their centres' squared distance.
    There must be at least ``2 * count`` centres (k, d), with ``sizes`` (k,).
    """
    k, sizes = len(centres), sizes + TRACE_OF_WEIGHT
    merged, kept, free = centres.copy(), np.ones(k, bool), np.ones(k, bool)
    partners, cheapest = np.zeros(k, np.intp), np.zeros(k)

    def find_partners(table: np.ndarray, part: slice | np.ndarray) -> None:
        rows = np.arange(k)[part]
        costs = table / np.add.outer(1 / sizes[rows], 1 / sizes)
        costs[np.arange(len(rows)), rows] = costs[:, ~free] = np.inf
        partners[rows], cheapest[rows] = costs.argmin(axis=1), costs.min(axis=1)

    from_tables(find_partners, centres, centres)
    measure = measurer(centres)
    while count:
        a = int(cheapest.argmin())
        if not free[partners[a]]:
            jilted = np.flatnonzero(free & ~free[partners])
            next_up = jilted[np.argsort(cheapest[jilted], kind="stable")[:AT_ONCE]]
            find_partners(measure(centres[next_up]), next_up)
            continue
        a, b = sorted([a, partners[a]])
        merged[a] += (centres[b] - centres[a]) * sizes[b] / (sizes[a] + sizes[b])
        kept[b] = free[a] = free[b] = False
        cheapest[a] = cheapest[b] = np.inf
        count -= 1
    return merged[kept]


def move_points(
    step: MemoryStep, centres: np.ndarray, update: Update = move_to_means
) -> np.ndarray | None:
    """Centres (k, d) after Hartigan's single-point moves, or None if no move lowers the inertia.

    The ``centres`` must be where the ``update``, to means or to directions, leaves them.
    """
    now = step(centres)
    if not (step.unbound and now.counts.all()):
        return None
    # A direction resists being moved as a mean would whose size was the length of its sum.
    lengths = 1.0 if update is move_to_means else np.sqrt(squared_lengths(now.means))
    rows, targets, added = gainful_moves(now, now.counts * lengths + TRACE_OF_WEIGHT)
    # Each move gains on its own, but together they may not. Try all, then the better half...
    count = len(rows)
    while count:
        moved = now.moving(rows[:count], targets[:count])
        new = update(moved)
        closer = squared_lengths(moved.means - now.centres) - squared_lengths(moved.means - new)
        if moved.counts.all() and added[:count].sum() < (moved.counts * closer).sum():
            return new
        count //= 2
    return None


def gainful_moves(now: Assignment, sizes: np.ndarray) -> tuple[np.ndarray, ...]:
    """The rows that would gain by changing cluster, best first; where to; and the error that
    each adds until the centres follow.

    A point of weight w at squared distance e from a cluster of size m saves w e m / (m - w)
    by leaving it, and costs w e m / (m + w) to join it: the centres move too.
    """
    weights = np.broadcast_to(1.0 if now.weights is None else now.weights, len(now.labels))
    left = 1 - weights / sizes.take(now.labels)
    saved = now.errors / np.where(left > ROUNDING, left, np.inf)

    def weigh_up(table: np.ndarray, rows: slice) -> tuple[np.ndarray, ...]:
        each = np.arange(len(table))
        costs, own = table / (1 + weights[rows, np.newaxis] / sizes), now.labels[rows]
        costs[each, own] = np.inf
        targets = costs.argmin(axis=1)
        gains = weights[rows] * (saved[rows] * (1 - ROUNDING) - costs[each, targets])
        return gains, targets, weights[rows] * (table[each, targets] - table[each, own])

    found = from_tables(weigh_up, now.X, now.centres)
    gains, targets, added = map(np.concatenate, zip(*found, strict=True))
    best = np.flatnonzero(gains > 0)
    best = best[np.argsort(-gains[best], kind="stable")]
    return best, targets[best], added[best]
