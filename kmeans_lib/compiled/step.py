"""What the two compiled steps for dense data share: checks, shares of work, and distances."""

import numpy as np

from kmeans_lib.batches import in_batches, thread_count
from kmeans_lib.checks import LARGEST_VALUE, check_values
from kmeans_lib.compiled.measure import complete_squares
from kmeans_lib.compiled.sums import RunningTally
from kmeans_lib.core import Assignment
from kmeans_lib.distances import LOST, squared_lengths
from kmeans_lib.lazy import sealed, snapshot
from kmeans_lib.memory import MemoryStep

# Multiplications between two chances for Ctrl-C: well under a second's worth.
PROMPT = 10**10
# The fewest multiplications that repay waking a thread (benchmarks/lloyd.py).
THREAD_COST = 10**7


class CompiledStep(MemoryStep):
    """A step that keeps notes on the points, and so need not measure them all again."""

    tally_kind = RunningTally

    def __init__(self, X: np.ndarray, weights: np.ndarray | None = None) -> None:
        # Numba compiles apart for read-only arrays: make them all so, and compile once.
        super().__init__(sealed(np.ascontiguousarray(X).view()), weights)

    def distances(self, centres: np.ndarray) -> np.ndarray:
        (n, d), centres = self.X.shape, snapshot(np.ascontiguousarray(centres))
        table, sizes = np.empty((n, len(centres)), self.X.dtype), squared_lengths(centres)

        def part(rows: slice) -> float:
            points = sealed(self.X[rows].astype(float, copy=False))
            squares = points @ centres.T
            total = complete_squares(points, centres, sizes, squares, LOST)
            np.sqrt(squares, out=table[rows], casting="same_kind")
            return total

        with np.errstate(all="ignore"):
            if not sum(in_batches(part, n, len(centres) + d)) <= LARGEST_VALUE**2:
                check_values(self.X)
        return table

    def _checked(self, centres: np.ndarray, labels: np.ndarray) -> Assignment:
        """The answer, unless a label of -1 shows that a kernel met what is no number."""
        if labels.min() < 0:
            check_values(self.X)
            check_values(centres, "centres")
        return self._answer(centres, labels)

    def _share(self, k: int, most: int) -> int:
        """Rows for a thread to take at a time. It changes the speed, and never the result."""
        (n, d), threads = self.X.shape, thread_count()
        rounds = -(-n // (threads * min(most, PROMPT // (k * d) + 1)))
        return -(-n // (threads * rounds))
