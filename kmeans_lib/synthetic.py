"""Made-up points in the plane, each set built to show one thing about k-means.

Every function returns the points (n, 2) and the group (n,) that each was drawn from.
"""

import numpy as np
from numpy.typing import ArrayLike

Sample = tuple[np.ndarray, np.ndarray]

TRIANGLE = ((-4.0, -2.0), (4.0, -2.0), (0.0, 4.0))


def _round_groups(sizes: list[int], centres: ArrayLike, spreads: ArrayLike, seed: int) -> Sample:
    # RandomState's numbers are frozen, so a seed draws the same points in every NumPy.
    rng, groups = np.random.RandomState(seed), np.repeat(range(len(sizes)), sizes)
    spread = np.broadcast_to(spreads, len(sizes))[groups, np.newaxis]
    X, order = rng.normal(np.array(centres)[groups], spread), rng.permutation(len(groups))
    return X[order], groups[order]


def _thirds(n: int) -> list[int]:
    return [(n + 2) // 3, (n + 1) // 3, n // 3]


def blobs(n: int = 240, random_state: int = 0) -> Sample:
    """Three round groups of equal size: the case that k-means is made for.

    >>> X, groups = blobs(90)
    >>> X.shape, np.bincount(groups).tolist()
    ((90, 2), [30, 30, 30])
    """
    return _round_groups(_thirds(n), TRIANGLE, 1.0, random_state)


def moons(n: int = 240, random_state: int = 0) -> Sample:
    """Two interlocking crescents, which no straight border separates.

    >>> np.bincount(moons(100)[1]).tolist()
    [50, 50]
    """
    rng, sizes = np.random.RandomState(random_state), [n // 2, n - n // 2]
    upper, lower = (np.exp(1j * np.linspace(0, np.pi, size)) for size in sizes)
    order = rng.permutation(n)
    arcs = np.concatenate([upper, 1 + 0.5j - lower])[order]
    X = rng.normal(np.column_stack([arcs.real, arcs.imag]), 0.06)
    return X, np.repeat([0, 1], sizes)[order]


def stretched(n: int = 240, random_state: int = 0) -> Sample:
    """Three long, thin groups that lie side by side on a slant.

    >>> np.bincount(stretched(90)[1]).tolist()
    [30, 30, 30]
    """
    rows = ((0.0, -2.0), (0.0, 0.0), (0.0, 2.0))
    X, groups = _round_groups(_thirds(n), rows, 0.25, random_state)
    cos, sin = np.cos(np.pi / 6), np.sin(np.pi / 6)
    return (X * [12, 1]) @ np.array([[cos, sin], [-sin, cos]]), groups


def unequal(n: int = 240, random_state: int = 0) -> Sample:
    """One wide group, and two tight ones that each hold a twentieth of the points.

    >>> np.bincount(unequal(100)[1]).tolist()
    [90, 5, 5]
    """
    small, centres = n // 20, ((0.0, 0.0), (6.0, 1.3), (6.0, -1.3))
    return _round_groups([n - 2 * small, small, small], centres, (1.6, 0.3, 0.3), random_state)


def outliers(n: int = 240, random_state: int = 0) -> Sample:
    """Three round groups, then four far-off points whose group is -1.

    >>> outliers()[1][-4:].tolist()
    [-1, -1, -1, -1]
    """
    far = np.array([[34.0, 17.0], [36.0, 21.0], [38.0, 16.0], [39.0, 19.0]])
    X, groups = blobs(n - len(far), random_state)
    return np.vstack([X, far]), np.append(groups, [-1] * len(far))


def uniform(n: int = 240, random_state: int = 0) -> Sample:
    """Points spread evenly over the unit square: one group, and nothing to find.

    >>> uniform(50)[0].shape
    (50, 2)
    """
    return np.random.default_rng(random_state).random((n, 2)), np.zeros(n, dtype=int)
