"""Points, centres and the borders between clusters, in two dimensions."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from kmeans_lib.checks import as_centres, as_points
from kmeans_lib.playground.drawing import as_plane
from kmeans_lib.plots.style import GREY, INK, cluster_style


def plot_clusters(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    centres: ArrayLike | None = None,
    *,
    features: Sequence[str] = ("feature 1", "feature 2"),
    names: Sequence[str] | None = None,
    title: str = "",
    equal: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw points in their clusters' colours and markers, with the centres as crosses.

    ``X`` is (n, 2) and ``centres`` (k, 2). Points with no label, or a negative one, are grey.
    ``features`` label the axes, and ``names`` the clusters, in a legend. With ``equal``, both axes
    have one scale, so distances look as k-means sees them. Without ``ax``, a new figure is made.
    """
    points = as_plane(as_points(X), most=np.inf)
    clusters = np.full(len(points), -1) if labels is None else np.asarray(labels)
    if clusters.shape != (len(points),) or clusters.dtype.kind not in "iub":
        raise ValueError(f"labels must be {len(points)} whole numbers, one for each row of X.")
    ax = ax or plt.subplots()[1]
    size = np.clip(5000 / len(points), 4, 45)
    for cluster in map(int, np.unique(clusters)):
        style = cluster_style(cluster) if cluster >= 0 else {"color": GREY}
        name = names[cluster] if names is not None and cluster >= 0 else None
        x, y = points[clusters == cluster].T
        ax.scatter(x, y, s=size, alpha=0.8, linewidths=0, label=name, **style)
    if centres is not None:
        x, y = as_centres(centres, 2).T
        colours = [cluster_style(cluster)["color"] for cluster in range(len(x))]
        size = 170 if len(x) <= 8 else 80
        crosses = ax.scatter(x, y, s=size, c=colours, marker="X", edgecolors=INK, linewidths=1.4)
        crosses.set(zorder=4, path_effects=[withStroke(linewidth=3.5, foreground="white")])
    ax.set(xlabel=features[0], ylabel=features[1], title=title)
    if equal:
        ax.set_aspect("equal")
    if names is not None:
        ax.legend()
    return ax
