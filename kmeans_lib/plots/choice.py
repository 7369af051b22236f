"""The evidence for a number of clusters: every criterion against k, and silhouette plots."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from kmeans_lib.plots.style import COLOURS, GREY, INK, cluster_style
from kmeans_lib.silhouette import silhouette_samples

PANELS = {
    "inertia": "log of inertia",
    "bend": "bend",
    "silhouette": "silhouette",
    "calinski_harabasz": "Calinski-Harabasz",
    "gap": "gap, ± 2 errors",
    "crowding": "crowding (low is good)",
    "stability": "stability",
}


def plot_criteria(table: pd.DataFrame, k: int, levels: dict[str, float]) -> Figure:
    """Draw the table of :func:`kmeans_lib.choose_k`, a panel for each criterion, marking ``k``.

    A dashed line shows each of the ``levels`` that a criterion must pass.
    """
    finite = table.replace([np.inf, -np.inf], np.nan)
    finite["inertia"] = np.log(table.inertia.where(table.inertia > 0))
    first, *rest = PANELS
    layout: list[Any] = [[first, first], rest[:2], rest[2:4], rest[4:]]
    figure, axes = plt.subplot_mosaic(layout, figsize=(6.8, 8), sharex=True, layout="constrained")
    for name, ax in axes.items():
        ax.axvline(k, color=COLOURS[1], linewidth=6, alpha=0.4)
        ax.plot(finite[name], marker="o", markersize=4, color=COLOURS[0])
        ax.set_title(PANELS[name], loc="left")
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        ax.tick_params(labelbottom=True)
    low, high = finite.gap - 2 * finite.gap_error, finite.gap + 2 * finite.gap_error
    axes["gap"].fill_between(table.index, low, high, color=COLOURS[0], alpha=0.2, linewidth=0)
    for name, level in {"gap": 0, **levels}.items():
        axes[name].axhline(level, color=GREY, linestyle="--", linewidth=1)
    for name in layout[-1]:
        axes[name].set_xlabel("number of clusters, k")
    figure.suptitle(f"Recommended: k = {k}")
    return figure


def plot_silhouettes(
    X: ArrayLike, labels: ArrayLike, *, title: str = "", ax: Axes | None = None
) -> Axes:
    """Draw each point's silhouette as a thin bar, cluster by cluster, and a line at the mean.

    ``labels`` (n,) are numbers or names. The default title gives the mean. Without ``ax``, a
    new figure is made.

    >>> plot_silhouettes([[0], [2], [8], [12]], [0, 0, 1, 1]).get_title()
    'mean silhouette 0.65'
    """
    values = silhouette_samples(X, labels)
    names, clusters = np.unique(labels, return_inverse=True)
    ax = ax or plt.subplots()[1]
    top, middles = 0.0, []
    for cluster, name in enumerate(names):
        bars = -np.sort(-values[clusters == cluster])
        colour = cluster_style(int(name) if names.dtype.kind in "iu" else cluster)["color"]
        edges = top + np.arange(len(bars) + 1)
        ax.fill_betweenx(edges, np.append(bars, 0), step="post", color=colour, linewidth=0.3)
        middles.append(edges.mean())
        top = edges[-1] + 0.03 * len(values)
    ax.axvline(values.mean(), color=INK, linestyle="--", linewidth=1.2)
    ax.set_yticks(middles, [str(name) for name in names], parse_math=False)
    ax.set(xlabel="silhouette", ylabel="cluster", xlim=(min(values.min(), 0) - 0.05, 1))
    ax.set(ylim=(top, -0.03 * len(values)), title=title or f"mean silhouette {values.mean():.2f}")
    return ax
