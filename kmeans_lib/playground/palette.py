"""The colours and markers of clusters, for every kind of figure."""

from collections.abc import Sized

import numpy as np
from numpy.typing import ArrayLike

# Okabe and Ito's colour-blind-safe colours, then three of Paul Tol's.
COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
    "#332288", "#999933", "#882255",
)  # fmt: skip
# matplotlib's name for each marker, and its SVG outline about 10 units wide. Eight markers
# against nine colours, so that 72 clusters all look different.
MARKERS = {
    "o": "m-5 0c0-6.7 10-6.7 10 0s-10 6.7-10 0",
    "s": "m-4.5-4.5h9v9h-9z",
    "^": "m0-6 6 11h-12z",
    "D": "m0-6 6 6-6 6-6-6z",
    "v": "m0 6 6-11h-12z",
    "P": "m-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
    "<": "m-6 0 11 6v-12z",
    "h": "m0-6 5 3v6l-5 3-5-3v-6z",
}
OUTLINES = tuple(MARKERS.values())
INK, GREY = "#222222", "#8A8A8A"


def paints(labels: ArrayLike | None, things: Sized) -> tuple[list[str], list[str]]:
    """A colour and an outline for each of n things, from labels or from memberships (n, k)."""
    given, n = np.asarray(-1 if labels is None else labels), len(things)
    if given.ndim == 2 and len(given) == n and ((given >= 0) & (given <= 1 + 1e-9)).all():
        pure = [list(bytes.fromhex(colour[1:])) for colour in np.resize(COLOURS, given.shape[1])]
        mixed = np.clip(given @ pure, 0, 255).round().astype(np.uint8)
        return [f"#{rgb.tobytes().hex()}" for rgb in mixed], paints(given.argmax(axis=1), mixed)[1]
    if given.shape not in ((), (n,)) or given.dtype.kind not in "iubf" or (given % 1).any():
        raise ValueError(f"labels must be {n} whole numbers, or {n} rows of shares from 0 to 1.")
    clusters = np.broadcast_to(given, n).astype(int).tolist()
    colours = [COLOURS[j % len(COLOURS)] if j >= 0 else GREY for j in clusters]
    return colours, [OUTLINES[max(j, 0) % len(OUTLINES)] for j in clusters]
