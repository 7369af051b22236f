"""Lloyd's algorithm. Stopping, ties and empty clusters are decided here, and only here.

Throughout, ``X`` holds n points of d features and there are k centres. These functions
trust their input to be floating point and finite: ``kmeans_lib.checks`` makes it so.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from kmeans_lib.lazy import once, snapshot

LAST_DIGIT = 2.0**-51  #: The most that rounding can move a weighted mean, as a share of it.


def squared_distances(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Squared distance from each point (n, d) to each centre (k, d), as an (n, k) table."""
    differences = X[:, np.newaxis, :] - centres[np.newaxis, :, :]
    return (differences**2).sum(axis=2)


def assign(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Label (n,) of each point's nearest centre. A tie goes to the lowest label."""
    return squared_distances(X, centres).argmin(axis=1)


def totals(
    X: np.ndarray, labels: np.ndarray, k: int, weights: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's sum of points (k, d) and count of points (k,)."""
    weighted = X if weights is None else X * weights[:, np.newaxis]
    sums = [np.bincount(labels, feature, minlength=k) for feature in weighted.T]
    return np.array(sums).T, np.bincount(labels, weights, minlength=k)


def update(sums: np.ndarray, counts: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """New centres (k, d): each cluster's mean. A centre with no points stays where it is."""
    counts = counts[:, np.newaxis]
    means = np.divide(sums, counts, out=centres.copy(), where=counts > 0)
    # A change in the very last digit is the division's rounding, and not a move.
    return np.where(abs(means - centres) <= LAST_DIGIT * abs(centres), centres, means)


def inertia(X: np.ndarray, labels: np.ndarray, centres: np.ndarray) -> float:
    """Sum of the squared distances from the points (n, d) to their own centres (k, d)."""
    return float(((X - centres[labels]) ** 2).sum())


@dataclass(frozen=True, eq=False)
class Assignment:
    """Which centre each point belongs to. It never changes; the rest is worked out on demand."""

    X: np.ndarray  #: The points (n, d).
    centres: np.ndarray  #: The centres (k, d).
    labels: np.ndarray  #: Each point's cluster (n,).
    weights: np.ndarray | None = None  #: How many points each row stands for (n,), if not 1.

    def __post_init__(self) -> None:
        object.__setattr__(self, "centres", snapshot(self.centres))
        object.__setattr__(self, "labels", snapshot(self.labels))

    @once
    def counts(self) -> np.ndarray:
        """Each cluster's count of points (k,)."""
        return np.bincount(self.labels, self.weights, minlength=len(self.centres))

    @once
    def sums(self) -> np.ndarray:
        """Each cluster's sum of points (k, d)."""
        return totals(self.X, self.labels, len(self.centres), self.weights)[0]

    @once
    def means(self) -> np.ndarray:
        """Each cluster's mean (k, d)."""
        return update(self.sums, self.counts, self.centres)

    @once
    def errors(self) -> np.ndarray:
        """Each point's squared distance (n,) to its own centre."""
        return ((self.X - self.centres[self.labels]) ** 2).sum(axis=1)

    @once
    def inertia(self) -> float:
        """The sum of the errors."""
        if self.weights is None:
            return inertia(self.X, self.labels, self.centres)
        return float((self.weights * self.errors).sum())

    def farthest(self, count: int) -> np.ndarray:
        """The rows of up to ``count`` points, farthest from their centres first."""
        errors, count = self.errors, min(count, len(self.labels))
        rows = np.flatnonzero((errors > 0) & (errors >= np.partition(errors, -count)[-count]))
        return rows[np.argsort(-errors[rows], kind="stable")[:count]]

    def moving(self, rows: np.ndarray, clusters: np.ndarray) -> Self:
        """Another assignment, in which these rows belong to these clusters."""
        labels = self.labels.copy()
        labels[rows] = clusters
        return replace(self, labels=labels)


Step = Callable[[np.ndarray], Assignment]  #: Says how points are assigned to centres (k, d).
Update = Callable[[Assignment], np.ndarray]  #: Says where the centres (k, d) move to.


def move_to_means(assignment: Assignment) -> np.ndarray:
    """The update that makes the loop k-means."""
    return assignment.means


def refill(assignment: Assignment) -> Assignment:
    """Hand each empty cluster one of the points that lie farthest from their own centres."""
    if assignment.counts.all():
        return assignment
    empty = np.flatnonzero(assignment.counts == 0)
    rows = assignment.farthest(len(empty))
    return assignment.moving(rows, empty[: len(rows)])


class State(NamedTuple):
    """Where the loop stands."""

    iteration: int  #: How many iterations have run, or 0 for the start.
    centres: np.ndarray  #: The centres (k, d).
    assignment: Assignment  #: The points, assigned to these centres.
    converged: bool  #: Whether the last iteration moved the centres by no more than ``tol``.


def lloyd(
    step: Step,
    centres: np.ndarray,
    max_iter: int = 300,
    tol: float = 0.0,
    update: Update = move_to_means,
) -> Iterator[State]:
    """Yield the start, then the state after each iteration, until the centres stop moving."""
    assignment = step(centres)
    yield State(0, assignment.centres, assignment, converged=False)
    for iteration in range(1, max_iter + 1):
        old, new = assignment.centres, update(refill(assignment))
        moved = not np.array_equal(new, old)
        if moved:
            assignment = step(new)
        converged = not moved or (tol > 0 and float(((new - old) ** 2).sum()) <= tol)
        yield State(iteration, assignment.centres, assignment, converged)
        if converged:
            return
