"""What every step over data in memory offers, beyond assigning points to centres."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from kmeans_lib.core import Assignment
from kmeans_lib.distances import from_tables
from kmeans_lib.lazy import sealed, snapshot
from kmeans_lib.tally import TalliedAssignment, Tally


class Cover(NamedTuple):
    """Seeding's notes: the ``centres`` so far, and each point's label and error among them."""

    centres: np.ndarray
    labels: np.ndarray
    errors: np.ndarray


class Offer(NamedTuple):
    """How much inertia each of m candidates would save as one more centre of a cover."""

    savings: np.ndarray  #: Estimates (m,), good to a fraction of a percent.
    exactly: Callable[[np.ndarray], np.ndarray]  #: The true savings of the candidates named.
    accept: Callable[[np.ndarray], Any]  #: Writes those named into the labels and errors.


class MemoryStep(ABC):
    """A :data:`kmeans_lib.core.Step` over points ``X`` (n, d), with positive ``weights`` (n,).

    An answer depends on the arguments alone. What a step remembers only makes it come sooner.
    """

    tally_kind: Any = Tally
    #: Whether every point may go to any cluster. If not, the search moves only whole centres.
    unbound = True

    def __init__(self, X: Any, weights: np.ndarray | None = None) -> None:
        self.X, self.weights, self._tally = X, weights, self.tally_kind(X, weights)
        self._last: Assignment | None = None

    def __call__(self, centres: np.ndarray) -> Assignment:
        """Assign every point to the nearest of the centres (k, d)."""
        centres = snapshot(np.ascontiguousarray(centres, dtype=float))
        # Forgotten meanwhile, so that an interrupted call leaves nothing half up to date.
        last, self._last = self._last, None
        if last is None or last.centres is not centres:
            last = self._assign(centres, last)
        self._last = last
        return last

    @abstractmethod
    def _assign(self, centres: np.ndarray, last: Assignment | None) -> Assignment:
        """The assignment to ``centres``, given the step's previous answer if there is one."""

    def _answer(self, centres: np.ndarray, labels: np.ndarray) -> Assignment:
        return TalliedAssignment(self.X, centres, sealed(labels), self.weights, self._tally)

    def offer(self, candidates: np.ndarray, cover: Cover) -> Offer:
        """Weigh up the candidates (m, d) as further centres of the cover."""

        def save(table: np.ndarray, rows: slice) -> np.ndarray:
            return self.weigh(np.maximum(cover.errors[rows] - table.T, 0), rows).sum(axis=1)

        def take(table: np.ndarray, rows: slice) -> None:
            for label, column in enumerate(table.T, start=len(cover.centres)):
                cover.labels[rows][column < cover.errors[rows]] = label
                np.minimum(cover.errors[rows], column, out=cover.errors[rows])

        savings: Any = sum(from_tables(save, self.X, candidates))
        return Offer(savings, savings.take, lambda won: from_tables(take, self.X, candidates[won]))

    def distances(self, centres: np.ndarray) -> np.ndarray:
        """Distance from each point to each centre (k, d), as an (n, k) table of X's dtype."""
        table = np.empty((self.X.shape[0], len(centres)), self.X.dtype)

        def fill(squares: np.ndarray, rows: slice) -> None:
            np.sqrt(squares, out=table[rows], casting="same_kind")

        from_tables(fill, self.X, centres)
        return table

    def weigh(self, values: np.ndarray, rows: Any = ...) -> np.ndarray:
        """A value for each point, or each of these ``rows``, times the point's weight."""
        return values if self.weights is None else values * self.weights[rows]
