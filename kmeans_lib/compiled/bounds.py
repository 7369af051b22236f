"""The step for many features. A tile of similar points is scored against few of the centres.

Each tile has a *bound* for each centre: every one of its points is at least that much farther
from that centre than from its own. As with margins, moving centres wear bounds down, and a
centre is scored only once its bound is used up (after Elkan, 2003, with a tile for a point).
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from kmeans_lib.batches import in_parts
from kmeans_lib.compiled.cover import make_offer
from kmeans_lib.compiled.jit import compiled, inlined
from kmeans_lib.compiled.lanes import (
    LANES,
    TOGETHER,
    if_less,
    load,
    lowest,
    not_above,
    repeat,
    root,
    store,
)
from kmeans_lib.compiled.measure import PASS_SIZE, ROUND_DOWN, ROUND_UP, drifts
from kmeans_lib.compiled.nearest import settle, two_lowest
from kmeans_lib.compiled.rows import by_cluster
from kmeans_lib.compiled.scores import SHORTEST, aligned, score_error
from kmeans_lib.compiled.step import THREAD_COST, CompiledStep
from kmeans_lib.compiled.tiles import (
    LENGTH,
    SIZE,
    UPPER,
    coarse_error,
    empty_tiles,
    fill_tiles,
    round_centres,
    score_tile,
)
from kmeans_lib.core import Assignment
from kmeans_lib.memory import Cover, Offer

# The pivot is the median of this many rows: near most points, whatever the outliers.
PIVOT_ROWS = 15
# Tiles are sorted by cluster again once this share of neighbouring rows have parted company.
MIXED = 0.45
PAIRS = 500  # about twice as many as are looked at to tell
# More than any bound, and less than the infinity that marks a listed centre.
HUGE = 1e30


@inlined
def list_spent(bounds: np.ndarray, limit: float, near: np.ndarray, count: int) -> int:
    """Add to ``near`` the centres whose bound is at most ``limit``, and never list them again."""
    for block in range(len(bounds)):
        bits = not_above(load(bounds, block), repeat(limit))
        while bits:
            lane = trailing_zeros(bits)
            near[count], bounds[block, lane] = block * LANES + lane, np.inf
            count, bits = count + 1, bits & (bits - 1)
    return count


@compiled
def relabel_tiles(
    X: np.ndarray, rows: np.ndarray, tiles: np.ndarray, centres: np.ndarray, rounded: tuple,
    drift: np.ndarray, all_bounds: np.ndarray, labels: np.ndarray,
) -> None:  # fmt: skip
    """Set the labels of the tiles' ``rows``. Bounds and drifts are laid out in rows of 16.

    With no bounds, every centre is scored. With them, UPPER holds each point's distance to its
    own centre, or a little more, and the bounds are measured from that.
    """
    (k, d), height, keeping = centres.shape, tiles.shape[1], len(all_bounds) > 0
    error, slack, sizes = coarse_error(d), score_error(d), rounded[2]
    near = np.zeros(k + TOGETHER, np.uint32)
    scores, notes = aligned(len(near)), aligned(2)
    flat_bounds, flat_drift = all_bounds.reshape(len(all_bounds), drift.size), drift.ravel()
    for j in range(k):
        near[j] = j
    for t in range(len(tiles)):
        tile, bounds, count = tiles[t], all_bounds[t] if keeping else drift, k
        if keeping:
            count, stirred = list_spent(bounds, 0, near, 0), False
            for block in range(len(bounds)):
                worn = load(bounds, block) * repeat(ROUND_DOWN) - load(drift, block)
                store(bounds, block, worn)
                stirred |= not_above(worn, repeat(0)) != 0
            for j in near[:count]:
                stirred |= flat_drift[j] > 0
            for j in near[:count]:
                flat_bounds[t, j] = np.inf if stirred else 0
            if not stirred:
                continue

        # Last time's contenders say how far the points now are from a centre, and so how much
        # bound the other centres need.
        size, scored, wear = load(tile, height - SIZE), 0, np.float32(0)
        while scored < count:
            score_tile(tile, rounded, near, scored, count, error, scores)
            best, second, winner = two_lowest(scores, count)
            store(notes, 0, winner)
            for lane in range(LANES):
                notes[1, lane] = sizes[near[np.uint32(notes[0, lane])]]
            span = root(load(notes, 1)) + repeat(SHORTEST)
            doubt = repeat(2 * error) * span * (span + load(tile, height - LENGTH))
            ceiling = best + doubt + repeat(slack) * size + repeat(2 * SHORTEST**2)
            upper, scored = root(ceiling + size) * repeat(ROUND_UP), count
            if keeping and count < k:
                closer = load(tile, height - UPPER) * repeat(ROUND_DOWN) - upper
                wear = -lowest(if_less(repeat(-HUGE), closer, closer, repeat(-HUGE)))
                count = list_spent(bounds, wear, near, count)

        store(notes, 1, ceiling)
        close = not_above(second, ceiling)
        for lane in range(min(LANES, len(rows) - t * LANES)):
            i = rows[t * LANES + lane]
            if close >> lane & 1:
                labels[i] = settle(X, i, centres, near, count, scores, lane, notes[1, lane])
            else:
                labels[i] = near[np.uint32(notes[0, lane])]
        if keeping:
            store(tile, height - UPPER, upper)
            for block in range(len(bounds)):
                store(bounds, block, load(bounds, block) - repeat(wear))
            size = size * repeat(1 - slack)
            for place in range(count):
                square = load(scores, place) + size
                gap = if_less(upper * upper, square, root(square) - upper, repeat(0))
                flat_bounds[t, near[place]] = lowest(gap)


class BoundStep(CompiledStep):
    """Beyond ``X`` it keeps the tiles, and k bounds for each. One pass alone keeps neither."""

    def __init__(self, X: np.ndarray, weights: np.ndarray | None = None) -> None:
        super().__init__(X, weights)
        self._pivot = np.sort(X[:: len(X) // PIVOT_ROWS + 1], axis=0)
        self._pivot = self._pivot[len(self._pivot) // 2].copy()
        self._order = np.arange(len(X), dtype=np.uint32)
        self._tiles: np.ndarray | None = None
        self._bounds = np.empty((0, 0, LANES), np.float32)

    def _assign(self, centres: np.ndarray, last: Assignment | None) -> Assignment:
        n, k = len(self.X), len(centres)
        drift = np.zeros((-(-k // LANES), LANES), np.float32)
        labels = np.empty(n, np.int32) if last is None else last.labels.copy()
        if last is None:
            self._bounds = self._bounds[:0]
        elif self._sorted_anew(last) or not len(self._bounds) or len(last.centres) != k:
            self._bounds = np.zeros((-(-n // LANES), *drift.shape), np.float32)
            self._bounds[:, -1, (k - 1) % LANES + 1 :] = np.inf
            drift[0, 0] = 1
        else:
            drift.ravel()[:k] = drifts(last.centres, centres)
        rounded = round_centres(centres, self._pivot)

        def part(some: slice) -> None:
            rows, tiles = self._tiled(some)
            bounds = self._bounds[some]
            relabel_tiles(self.X, rows, tiles, centres, rounded, drift, bounds, labels)

        in_parts(part, -(-n // LANES), self._part_size(k))
        return self._checked(centres, labels)

    def _part_size(self, k: int) -> int:
        most = PASS_SIZE // self.X.shape[1] // (4 if self._tiles is None else 1)
        alone = self.X.size * (k + LANES) < THREAD_COST
        return -(-(len(self.X) if alone else self._share(k, most + 1)) // LANES)

    def _tiled(self, some: slice) -> tuple[np.ndarray, np.ndarray]:
        """The rows of some tiles, and those tiles."""
        rows = self._order[some.start * LANES : some.stop * LANES]
        if self._tiles is not None:
            return rows, self._tiles[some]
        tiles = empty_tiles(len(rows), self.X.shape[1])
        fill_tiles(self.X, rows, self._pivot, tiles)
        return rows, tiles

    def _keep_tiles(self, tiles: np.ndarray | None) -> None:
        def part(some: slice) -> None:
            rows = self._order[some.start * LANES : some.stop * LANES]
            fill_tiles(self.X, rows, self._pivot, kept[some])

        kept, self._tiles = empty_tiles(*self.X.shape) if tiles is None else tiles, None
        in_parts(part, len(kept), self._part_size(1))
        self._tiles = kept

    def _sorted_anew(self, last: Assignment) -> bool:
        """Regroup the tiles by cluster, if they have become mixed."""
        (n, k), pairs = (len(self.X), len(last.centres)), self._order[: len(self.X) // 2 * 2]
        first, second = last.labels[pairs.reshape(-1, 2)[:: n // PAIRS + 1]].T
        if self._tiles is not None and np.sum(first != second) <= (k / n + MIXED) * len(first):
            return False
        self._order = by_cluster(np.arange(n, dtype=np.uint32), last.labels, k)[0]
        self._keep_tiles(self._tiles)
        return True

    def offer(self, candidates: np.ndarray, cover: Cover) -> Offer:
        if self._tiles is None:
            self._keep_tiles(None)
        count, size = -(-len(self.X) // LANES), PASS_SIZE // (self.X.shape[1] * LANES) + 1
        return make_offer(self, candidates, cover, self._pivot, self._tiled, count, size, True)
