"""Inertia against the number of clusters."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from kmeans_lib.plots.style import INK


def plot_elbow(
    curve: pd.Series | Mapping[int, float],
    mark: int | None = None,
    *,
    log: bool = False,
    units: str = "",
    title: str = "",
    ax: Axes | None = None,
) -> Axes:
    """Draw the result of :func:`kmeans_lib.elbow_curve`, or a dict from k to inertia.

    ``mark`` is a k to ring, and the inertia's ``units`` are the square of the features'. With
    ``log``, falls by equal percentages look equal, and an inertia of 0 is left out. Without
    ``ax``, a new figure is made.

    >>> ax = plot_elbow({1: 101.0, 2: 1.0, 3: 0.5}, mark=2, units="cm²")
    >>> ax.get_ylabel()
    'inertia (cm²)'
    >>> plt.close(ax.figure)
    """
    if not isinstance(curve, pd.Series | Mapping):
        raise TypeError(
            f"curve must say which k each inertia belongs to, and a {type(curve).__name__} "
            "does not. Pass the result of elbow_curve, or a dict such as {1: 101.0, 2: 1.0}."
        )
    inertias = pd.Series(curve, dtype=float).sort_index()
    if log:
        inertias = inertias[inertias > 0]
    if inertias.empty:
        raise ValueError("curve has no inertia to draw. With log=True it needs one above 0.")
    if mark is not None and mark not in inertias.index:
        raise ValueError(f"mark={mark!r} is not on the curve. Use one of {list(inertias.index)}.")

    ax = ax or plt.subplots()[1]
    ax.plot(inertias.index, inertias, marker="o", markersize=5, clip_on=False)
    if mark is not None:
        ring = (mark, inertias.loc[mark])
        ax.scatter(*ring, s=220, facecolors="none", edgecolors=INK, clip_on=False, zorder=3)
        ax.annotate(f"k = {mark}", ring, xytext=(8, 10), textcoords="offset points")
    if log:
        ax.set_yscale("log")
    else:
        # Start at 0 without fixing the top, so that a second curve on these axes still fits.
        ax.update_datalim([(inertias.index[0], 0)])
        ax.lines[-1].sticky_edges.y.append(0)
        ax.autoscale_view()
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    ylabel = f"inertia ({units})" if units else "inertia"
    ax.set(xlabel="number of clusters, k", ylabel=ylabel, title=title)
    return ax
