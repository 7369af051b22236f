"""Points that are pictures."""

from collections.abc import Sequence
from math import ceil, isqrt

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from kmeans_lib.checks import as_points, check_count

# Beyond this the tiles are too small to read, and each takes milliseconds to lay out.
MOST_IMAGES = 400


def plot_images(X: ArrayLike, titles: Sequence[object] | None = None, columns: int = 10) -> Figure:
    """Draw each row as a square image, with larger values darker, all on one scale.

    ``X`` (n, side * side) holds up to 400 images, such as digits or the centres of their
    clusters. Each may have one of the ``titles`` above it. At most ``columns`` go side by side.

    >>> figure = plot_images([[0, 1, 1, 0], [1, 0, 0, 1]], titles=["rising", "falling"])
    >>> [ax.get_title() for ax in figure.axes]
    ['rising', 'falling']
    >>> plt.close(figure)
    """
    images = as_points(X)
    n, d = images.shape
    side = isqrt(d)
    if side * side != d:
        raise ValueError(f"X has {d} features, which do not make a square image.")
    if n > MOST_IMAGES:
        raise ValueError(f"X has {n} images. Draw at most {MOST_IMAGES}, as in X[:{MOST_IMAGES}].")
    if titles is not None and len(titles) != n:
        raise ValueError(f"There are {len(titles)} titles for {n} images. Give one for each.")
    columns = min(check_count(columns, "columns"), n)
    rows = ceil(n / columns)
    tile = min(6.4 / columns, 1.2)
    title_height = 0 if titles is None else 0.25
    figure = plt.figure(figsize=(columns * tile, rows * (tile + title_height)))
    lightest, darkest = images.min(), images.max()
    for row, image in enumerate(images.reshape(n, side, side)):
        ax = figure.add_subplot(rows, columns, row + 1)
        ax.imshow(image, cmap="binary", vmin=lightest, vmax=darkest)
        ax.set_title("" if titles is None else str(list(titles)[row]), pad=3, parse_math=False)
        ax.set_axis_off()
    return figure
