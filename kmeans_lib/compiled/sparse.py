"""The compiled step for sparse rows. Its kernels take SciPy's (values, features, starts)."""

from typing import Any

import numpy as np

from kmeans_lib.batches import in_parts
from kmeans_lib.checks import check_values
from kmeans_lib.compiled.jit import compiled, inlined
from kmeans_lib.compiled.lanes import LANES, load, repeat, store
from kmeans_lib.compiled.scores import LONGEST, SHORTEST, aligned, score_error
from kmeans_lib.compiled.sums import RunningTally, add_value
from kmeans_lib.core import Assignment
from kmeans_lib.distances import LOST, from_tables, pair_distances, squared_lengths
from kmeans_lib.lazy import once
from kmeans_lib.memory import MemoryStep

# Stored values, times blocks of centres, in one thread's share: a fifth of a millisecond's worth.
SHARE = 2**17


@compiled
def fill_block(centres: np.ndarray, block: np.ndarray) -> None:
    """Write up to sixteen centres into the columns of a float32 ``block`` (d, LANES)."""
    for f in range(centres.shape[1]):
        for j in range(len(centres)):
            block[f, j] = centres[j, f]


@inlined
def exact_score(X: tuple, i: int, centres: np.ndarray, j: int, sizes: np.ndarray) -> float:
    """``|c|² - 2 x·c`` in float64."""
    values, features, starts = X
    dot = 0.0
    for entry in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
        dot += values[entry] * centres[j, np.uintp(features[entry])]
    return sizes[j] - 2 * dot


@compiled
def lowest_scores(
    X: tuple, lengths: np.ndarray, centres: np.ndarray, sizes: np.ndarray, blocks: np.ndarray,
    labels: np.ndarray, scores: np.ndarray,
) -> None:  # fmt: skip
    """Each row's label, from estimates in float32; and its score, if those were too close."""
    values, features, starts = X
    table, k, longest = aligned(len(blocks)), len(sizes), 0.0
    dots, near = table.ravel(), np.empty(k, np.intp)
    for size in sizes:
        longest = max(longest, np.sqrt(size) + SHORTEST)
    for i in range(len(labels)):
        for b in range(len(blocks)):
            block, total = blocks[b], repeat(0.0)
            for entry in range(np.uintp(starts[i]), np.uintp(starts[i + 1])):
                total += repeat(values[entry]) * load(block, np.uintp(features[entry]))
            store(table, b, total)
        ceiling = np.inf
        if max(lengths[i], longest) < LONGEST:
            for j in range(k):
                ceiling = min(ceiling, sizes[j] - 2 * dots[j])
            ceiling += (
                4 * score_error(starts[i + 1] - starts[i]) * longest * (lengths[i] + SHORTEST)
            )
        count = 0
        for j in range(k):
            near[count] = j
            count += not sizes[j] - 2 * dots[j] > ceiling
        labels[i], scores[i] = near[0], np.inf
        for j in near[: count if count > 1 else 0]:
            score = exact_score(X, i, centres, j, sizes)
            if score < scores[i]:
                labels[i], scores[i] = j, score


@compiled
def own_scores(X: tuple, centres: np.ndarray, sizes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each row's score with its own centre."""
    scores = np.empty(len(labels))
    for i in range(len(labels)):
        scores[i] = exact_score(X, i, centres, np.intp(labels[i]), sizes)
    return scores


@compiled
def move_sparse_rows(
    X: tuple, weights: np.ndarray, labels: np.ndarray, rows: np.ndarray, sign: float,
    sums: np.ndarray, lost: np.ndarray,
) -> None:  # fmt: skip
    """:func:`kmeans_lib.compiled.sums.move_rows`, for sparse rows."""
    values, features, starts = X
    for i in rows:
        j, weight = labels[i], sign * weights[i] if len(weights) else sign
        for entry in range(starts[i], starts[i + 1]):
            add_value(weight * values[entry], j, np.uintp(features[entry]), sums, lost)
        add_value(weight, j, sums.shape[1] - 1, sums, lost)


class RunningSparseTally(RunningTally):
    """The running tally of sparse rows."""

    @once
    def sizes(self) -> np.ndarray:
        """Each point's |x|² (n,)."""
        return squared_lengths(self.X)

    def errors(self, labels: np.ndarray, centres: np.ndarray) -> np.ndarray:
        X, sizes = (self.X.data, self.X.indices, self.X.indptr), self.sizes
        errors = sizes + own_scores(X, centres, squared_lengths(centres), labels)
        lost = np.flatnonzero(errors < LOST * sizes)
        errors[lost] = pair_distances(self.X, lost, centres, labels[lost])
        return errors

    def _move(self, start: int, rows: np.ndarray, labels: np.ndarray, sign: float) -> None:
        X = self.X.data, self.X.indices, self.X.indptr
        move_sparse_rows(X, self.weights, labels, rows, sign, *self._tables)


class CompiledSparseStep(MemoryStep):
    """Scores sixteen centres at once."""

    tally_kind = RunningSparseTally

    def __init__(self, X: Any, weights: np.ndarray | None = None) -> None:
        check_values(X)
        super().__init__(X, weights)
        self._lengths, self._blocks = np.sqrt(self._tally.sizes), np.empty(0, np.float32)

    def _assign(self, centres: np.ndarray, last: Assignment | None) -> Assignment:
        (n, d), count, sizes = self.X.shape, -(-len(centres) // LANES), squared_lengths(centres)
        labels, scores = np.empty(n, np.int32), np.empty(n)
        if len(self._blocks) != count:
            self._blocks = aligned(count * d).reshape(count, d, LANES)

        def part(rows: slice) -> None:
            X = self.X.data, self.X.indices, self.X.indptr[rows.start :]
            given = self._lengths[rows], centres, sizes, self._blocks
            lowest_scores(X, *given, labels[rows], scores[rows])

        in_parts(
            lambda j: fill_block(centres[j], self._blocks[j.start // LANES]), len(sizes), LANES
        )
        in_parts(part, n, SHARE * n // (self.X.nnz * count + 1) + 1)
        if len(lost := np.flatnonzero(scores < (LOST - 1) * self._tally.sizes)):
            found = from_tables(lambda table, rows: table.argmin(axis=1), self.X[lost], centres)
            labels[lost] = np.concatenate(found)
        return self._answer(centres, labels)
