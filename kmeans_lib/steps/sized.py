"""A step that keeps every cluster's size within bounds, at the least inertia that allows.

Give each cluster a *price*, added to every squared distance to it. At the right prices, each
point's cheapest cluster is the answer. Last time's prices are nearly right, so OR-Tools'
minimum-cost flow has to decide only the close calls; the new prices then prove the whole optimal.
"""

from typing import Any

import numpy as np

from kmeans_lib.core import Assignment
from kmeans_lib.distances import from_tables
from kmeans_lib.memory import Cover, MemoryStep, Offer
from kmeans_lib.steps.picking import make_step

# The step holds a few (n, k) tables.
MOST_PAIRS = 2 * 10**8
# Close calls at first, for each point too many or too few and for each cluster; and how fast
# they grow until they are enough. Chosen on the shapes in benchmarks/specialists.py.
CALLS, GROWTH = 6, 3
# The solver takes whole numbers: the largest cost becomes this, over the number of nodes.
COST_RANGE = 2.0**56


def check_sizes(n: int, k: int, least: int, most: int) -> None:
    """Refuse bounds that n points in k clusters cannot meet."""
    if k * least > n:
        raise ValueError(
            f"{k} clusters of size_min={least} need {k} × {least} = {k * least} points, but "
            f"there are {n}. Lower size_min to {n // k}, or lower n_clusters."
        )
    if k * most < n:
        raise ValueError(
            f"{k} clusters of size_max={most} hold {k} × {most} = {k * most} points, but "
            f"there are {n}. Raise size_max to {-(-n // k)}, or raise n_clusters."
        )
    if n * k > MOST_PAIRS:
        raise ValueError(
            f"With size_min or size_max, points times clusters may be at most {MOST_PAIRS:,}, "
            f"not {n * k:,}. Split the data into regions first."
        )


class SizedStep(MemoryStep):
    """Bounds the sizes of k clusters. With any other number of centres it is the ``free`` step."""

    unbound = False

    def __init__(self, free: MemoryStep, k: int, least: int | None, most: int | None) -> None:
        super().__init__(free.X)
        n = free.X.shape[0]
        self.free, self.k, self.least, self.most = free, k, least or 0, min(most or n, n)
        check_sizes(n, k, self.least, self.most)
        self._prices = np.zeros(k)

    def sample(self, size: int, rng: np.random.Generator) -> "SizedStep":
        """A step over ``size`` of the points, with the bounds scaled to match."""
        n = self.X.shape[0]
        free = make_step(self.X[np.sort(rng.choice(n, size, replace=False))], self.k)
        return SizedStep(free, self.k, self.least * size // n, -(-self.most * size // n))

    def offer(self, candidates: np.ndarray, cover: Cover) -> Offer:
        return self.free.offer(candidates, cover)

    def _assign(self, centres: np.ndarray, last: Assignment | None) -> Assignment:
        nearest = self.free(centres)
        if len(centres) != self.k or not self._misfits(nearest.counts):
            return nearest
        if last is None or len(last.centres) != self.k:
            self._prices = np.zeros(self.k)
        table = np.concatenate(from_tables(lambda part, rows: part, self.X, centres))
        labels = self._cheapest(table)
        moved = np.flatnonzero(labels != nearest.labels)
        return nearest.moving(moved, labels[moved])

    def _misfits(self, counts: np.ndarray) -> int:
        return int(abs(counts - counts.clip(self.least, self.most)).sum())

    def _cheapest(self, table: np.ndarray) -> np.ndarray:
        extra = table + self._prices
        guess, each = extra.argmin(axis=1), np.arange(len(table))
        extra -= extra[each, guess, np.newaxis]
        extra[each, guess] = np.inf
        counts, every = np.bincount(guess, minlength=self.k), extra.size - len(extra)
        calls = CALLS * (self._misfits(counts) + self.k)
        while True:
            calls = min(calls, every)
            limit = np.partition(extra.ravel(), calls - 1)[calls - 1]
            rows, targets = np.divmod(np.flatnonzero(extra <= limit), self.k)
            costs = table[rows, targets] - table[rows, guess[rows]]
            if (solved := self._flow(guess, counts, rows, targets, costs)) is not None:
                labels, unit = solved
                if self._priced(table, labels, unit) or calls == every:
                    return labels
            calls *= GROWTH

    def _flow(self, guess: Any, counts: Any, rows: Any, targets: Any, costs: Any) -> tuple | None:
        """The best labels if only these moves are allowed, and the costs' rounding; or None."""
        solver = _solver()
        free, places = np.unique(rows, return_inverse=True)
        clusters, sink, nodes = np.arange(self.k), self.k, self.k + 1 + np.arange(len(free))
        unit = (abs(costs).max() or 1) * (self.k + len(free)) / COST_RANGE * self.k
        # Points flow out of their cluster, through their own node, and into another cluster.
        moves = solver.add_arcs_with_capacity_and_unit_cost(
            nodes[places], targets, np.ones_like(rows), np.rint(costs / unit).astype(np.int64)
        )
        for tails, heads, room in (guess[free], nodes, 1), (clusters, sink, self.most - self.least):
            arcs = np.broadcast_arrays(tails, heads, room, 0)
            solver.add_arcs_with_capacity_and_unit_cost(*map(np.ascontiguousarray, arcs))
        spare = counts - self.least
        solver.set_nodes_supplies(np.arange(self.k + 1), np.append(spare, -spare.sum()))
        if solver.solve() != solver.OPTIMAL:
            return None
        taken, labels = solver.flows(moves) > 0, guess.copy()
        labels[rows[taken]] = targets[taken]
        return labels, unit

    def _priced(self, table: np.ndarray, labels: np.ndarray, unit: float) -> bool:
        """Find prices at which no point would move. There are none unless the labels are best."""
        counts, passing = np.bincount(labels, minlength=self.k), np.full((self.k + 1,) * 2, np.inf)
        members = np.split(np.argsort(labels.astype(np.uint16), kind="stable"), counts.cumsum())
        for j in np.flatnonzero(counts):
            own = np.ascontiguousarray(table[members[j]].T)
            passing[j, :-1] = (own - own[j]).min(axis=1) + unit
        # A chain of moves may also run from a cluster that can shrink to one that can grow.
        passing[:-1, -1][counts < self.most] = passing[-1, :-1][counts > self.least] = 0
        cheapest = np.zeros(self.k + 1)
        for _ in range(self.k + 2):  # Bellman and Ford: still falling after this means a cycle
            cheaper = np.minimum(cheapest, (cheapest[:, np.newaxis] + passing).min(axis=0))
            if np.array_equal(cheaper, cheapest):
                self._prices = -cheapest[:-1]
                return True
            cheapest = cheaper
        return False


def _solver() -> Any:
    try:
        from ortools.graph.python.min_cost_flow import SimpleMinCostFlow
    except ImportError as error:
        raise ImportError("size_min and size_max need OR-Tools: pip install ortools") from error
    return SimpleMinCostFlow()
