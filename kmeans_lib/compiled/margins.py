"""The step for few features. It looks only at the points whose label might have changed.

Each point has a *margin*: its runner-up centre is at least that much farther away than its
own. Moving centres wear the margin down, by the triangle inequality, and only a point whose
margin is used up is measured again (after Hamerly, 2010).
"""

import numpy as np

from kmeans_lib.batches import in_parts
from kmeans_lib.compiled.cover import exposed_rows, make_offer
from kmeans_lib.compiled.jit import compiled
from kmeans_lib.compiled.measure import (
    PASS_SIZE,
    ROUND_DOWN,
    ROUND_UP,
    ROW_COST,
    drifts,
    quick_squared_distance,
)
from kmeans_lib.compiled.nearest import relabel
from kmeans_lib.compiled.rows import by_cluster, rows_where
from kmeans_lib.compiled.step import THREAD_COST, CompiledStep
from kmeans_lib.core import Assignment
from kmeans_lib.distances import from_tables
from kmeans_lib.memory import Cover, Offer

# Costs, timed on the shapes in benchmarks/lloyd.py. In multiplications:
SORT_COST = 320  # sorting one row into its cluster's group
WEAR_COST = 40  # wearing down one margin
# In centres scored for one point:
GROUP_COST = 6  # setting up a group, for each centre
LOOK_COST = 20  # fetching and judging the point
# Points tried, and the multiple of their error (2.2² and some more) within which centres count.
PROBES, REACH = 4, 6
# A thread's share of rows: enough to fill the cache, and enough to fill each cluster's group.
CACHED_ROWS, ROWS_A_GROUP = 65_536, 256


@compiled
def wear_of_move(drift: np.ndarray) -> np.ndarray:
    """The most margin that each cluster's points lose: its centre's drift plus any other's."""
    largest = second = np.float32(0)
    for distance in drift:
        largest, second = max(largest, distance), max(second, min(largest, distance))
    wear = np.empty(len(drift), np.float32)
    for j in range(len(drift)):
        wear[j] = ROUND_UP * (drift[j] + (second if drift[j] == largest else largest))
    return wear


@compiled
def doubtful_rows(labels: np.ndarray, margins: np.ndarray, wear: np.ndarray) -> np.ndarray:
    """Wear down every margin, and list the rows that have none left."""
    doubtful = np.empty(len(labels), np.bool_)
    for i in range(len(labels)):
        margins[i] = margins[i] * np.float32(ROUND_DOWN) - wear[np.uint32(labels[i])]
    for i in range(len(labels)):
        doubtful[i] = not margins[i] > 0
    return rows_where(doubtful)


@compiled
def worth_grouping(
    X: np.ndarray, rows: np.ndarray, labels: np.ndarray, centres: np.ndarray
) -> bool:
    """Whether sorting the rows by cluster would rule out enough centres to pay for itself."""
    k, d = centres.shape
    cost = SORT_COST * len(rows) / (d + ROW_COST) + GROUP_COST * k * min(k, len(rows))
    for probe in range(PROBES):
        if cost < len(rows) * k:
            i = rows[probe * len(rows) // PROBES]
            home = np.intp(labels[i])
            reach = REACH * quick_squared_distance(X, np.intp(i), centres, home)
            for j in range(k):
                near = quick_squared_distance(centres, j, centres, home) < reach
                cost += near * len(rows) / PROBES
    return cost < len(rows) * k


@compiled
def reassign(
    X: np.ndarray, centres: np.ndarray, before: np.ndarray, labels: np.ndarray,
    margins: np.ndarray, wear: np.ndarray,
) -> tuple[np.ndarray, int]:  # fmt: skip
    """Fill in the new labels. Returns the rows that moved, and how many were doubtful."""
    for i in range(len(labels)):
        labels[i] = before[i]
    rows = doubtful_rows(before, margins, wear)
    grouped, ends = rows, np.full(1, len(rows), np.intp)
    if worth_grouping(X, rows, labels, centres):
        grouped, ends = by_cluster(rows, labels, len(centres))
    relabel(X, grouped, ends, centres, labels, margins)
    moved = np.uintp(0)
    for i in rows:
        rows[moved] = i
        moved += np.uintp(labels[i] != before[i])
    return rows[:moved].copy(), len(rows)


class MarginStep(CompiledStep):
    """Beyond ``X`` it keeps a label and a margin for each point."""

    def __init__(self, X: np.ndarray, weights: np.ndarray | None = None) -> None:
        super().__init__(X, weights)
        self._margins, self._doubtful = np.empty(len(X), np.float32), len(X)

    def _assign(self, centres: np.ndarray, last: Assignment | None) -> Assignment:
        if last is not None and last.centres.shape == centres.shape:
            return self._worn(last, centres)
        labels, self._doubtful = np.empty(len(self.X), np.int32), len(self.X)

        def part(rows: slice) -> None:
            labels[rows.start] = 0
            every = np.arange(rows.stop - rows.start, dtype=np.uint32)
            ends = np.array([len(every)])
            relabel(self.X[rows], every, ends, centres, labels[rows], self._margins[rows])

        in_parts(part, len(self.X), self._part_size(len(centres)))
        return self._checked(centres, labels)

    def _worn(self, last: Assignment, centres: np.ndarray) -> Assignment:
        labels, wear = np.empty(len(self.X), np.int32), wear_of_move(drifts(last.centres, centres))

        def part(rows: slice) -> int:
            given = last.labels[rows], labels[rows], self._margins[rows]
            moved[rows.start], doubtful = reassign(self.X[rows], centres, *given, wear)
            return doubtful

        moved: dict[int, np.ndarray] = {}
        self._doubtful = sum(in_parts(part, len(self.X), self._part_size(len(centres))))
        self._tally.expect(last.labels, labels, moved)
        return self._answer(centres, labels)

    def _part_size(self, k: int) -> int:
        n, d = self.X.shape
        if WEAR_COST * n + self._doubtful * (k + LOOK_COST) * (d + ROW_COST) < THREAD_COST:
            return n
        return self._share(k, max(CACHED_ROWS, ROWS_A_GROUP * k))

    def offer(self, candidates: np.ndarray, cover: Cover) -> Offer:
        # A point less than halfway from its centre to every candidate stays where it is.
        apart = from_tables(lambda table, rows: table.min(axis=1), cover.centres, candidates)
        safe = np.concatenate(apart) * ROUND_DOWN / 4

        def exposed(rows: slice) -> tuple:
            return exposed_rows(cover.labels[rows], cover.errors[rows], safe, rows.start), None

        size = PASS_SIZE // (self.X.shape[1] + 2 * ROW_COST) + 1
        return make_offer(self, candidates, cover, candidates[0], exposed, len(self.X), size)
