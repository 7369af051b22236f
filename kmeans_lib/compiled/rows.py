"""List and group row numbers quickly."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from kmeans_lib.compiled.jit import compiled


@compiled
def rows_where(flags: np.ndarray) -> np.ndarray:
    """``np.flatnonzero``. Reading 32 flags into one number spares the processor a guess at each."""
    rows, count = np.empty(len(flags), np.uint32), np.uintp(0)
    for first in range(0, len(flags), 32):
        bits = np.uint32(0)
        for bit in range(min(32, len(flags) - first)):
            bits |= np.uint32(flags[np.uintp(first + bit)]) << np.uint32(bit)
        while bits:
            rows[count] = first + trailing_zeros(bits)
            count += np.uintp(1)
            bits &= bits - np.uint32(1)
    return rows[:count]


@compiled
def by_cluster(rows: np.ndarray, labels: np.ndarray, k: int) -> tuple:
    """Counting sort: the rows grouped by ``labels[rows]``, and where each group ends."""
    ends, grouped = np.zeros(k + 1, np.intp), np.empty(len(rows), np.uint32)
    for i in rows:
        ends[np.uint32(labels[i] + 1)] += 1
    for j in range(k):
        ends[j + 1] += ends[j]
    for i in rows:
        label = np.uint32(labels[i])
        grouped[np.uintp(ends[label])] = i
        ends[label] += 1
    return grouped, ends[:k]
