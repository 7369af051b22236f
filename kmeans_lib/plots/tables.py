"""Draw the result of ``cluster_table``: where its rows lie, and what sets each segment apart."""

import textwrap
from collections.abc import Iterable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kmeans_lib.plots.clusters import plot_clusters
from kmeans_lib.plots.style import INK

MOST_POINTS, MOST_FEATURES = 5000, 15


def plot_table(result: Any) -> Figure:
    """Draw :func:`plot_map` above :func:`plot_profiles`, and return the figure."""
    heights = [3.8, _profile_height(result)]
    figure = plt.figure(figsize=(6.6, sum(heights)), layout="constrained")
    above, below = figure.subfigures(2, height_ratios=heights, squeeze=False).flat
    plot_map(result, above.add_subplot())
    plot_profiles(result, below.add_subplot())
    return figure


def plot_map(result: Any, ax: Axes | None = None) -> Axes:
    """Draw about 5,000 rows by segment. Over two features are shown by principal components."""
    rows, xy, kept = result.flatten(MOST_POINTS)
    labels, numbers = result.labels[rows], result.values.select_dtypes(float)
    axes = ["principal component 1", "principal component 2"]
    title = f"This view keeps {kept:.0%} of the variance"
    if as_measured := numbers.shape[1] == result.points.shape[1] <= 2:
        shown = numbers.to_numpy()[rows]
        shown = np.where(np.isnan(shown), np.nan_to_num(result.profiles.to_numpy()[labels]), shown)
        xy[:, : shown.shape[1]], axes, title = (
            shown,
            [*_fit_to_draw(numbers), "spread out at random"],
            "",
        )
    names = [f"segment {cluster}" for cluster in range(result.k)]
    equal = not as_measured
    ax = plot_clusters(xy, labels, features=axes, names=names, title=title, equal=equal, ax=ax)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=result.k // 13 + 1, handletextpad=0)
    ax.locator_params(axis="x", nbins=5)
    return ax


def plot_profiles(result: Any, ax: Axes | None = None) -> Axes:
    """Draw each segment's means, or shares, in the 15 features in which they differ most."""
    ax = ax or plt.subplots(figsize=(6.6, _profile_height(result)), layout="constrained")[1]
    values = pd.get_dummies(result.values, prefix_sep=": ", dtype=float)
    means = values.groupby(result.labels).mean()
    z = ((means - values.mean()) / values.std(ddof=0)).fillna(0).to_numpy().T
    shown = np.sort(np.argsort(-(z**2 @ result.sizes.to_numpy()))[:MOST_FEATURES])
    image = ax.imshow(z[shown], cmap="RdBu_r", vmin=-2, vmax=2, aspect="auto")
    if result.k <= 10:
        for (row, cluster), mean in np.ndenumerate(means.to_numpy().T[shown]):
            text = f"{mean:,.0f}" if 100 <= abs(mean) < 1e6 else f"{mean:.3g}"
            ink = "white" if abs(z[shown[row], cluster]) > 1.2 else INK
            size = min(11, 58 / result.k)
            ax.text(cluster, row, text, ha="center", va="center", color=ink, fontsize=size)
    ax.set_xticks(range(0, result.k, result.k // 13 + 1))
    ax.set_yticks(range(len(shown)), _fit_to_draw(values.columns[shown]), fontsize=10)
    some = f": {len(shown)} of {len(z)} features" if len(shown) < len(z) else ""
    ax.set(xlabel="segment", title=f"Means{some or ', in the original units'}")
    ax.figure.colorbar(image, ax=ax, extend="both", label="standard deviations\nfrom overall mean")
    return ax


def _profile_height(result: Any) -> float:
    return 1.2 + 0.38 * np.clip(result.points.shape[1], 3, MOST_FEATURES)


def _fit_to_draw(names: Iterable[Any]) -> list[str]:
    """The names, wrapped. Matplotlib would read $...$ as a formula."""
    wrapped = (textwrap.fill(str(name), 22, max_lines=2, placeholder="…") for name in names)
    return [name.replace("$", r"\$") for name in wrapped]
