"""The one look that every figure shares."""

from typing import Any

import matplotlib.pyplot as plt

from kmeans_lib.playground.palette import COLOURS, GREY, INK, MARKERS

__all__ = ["COLOURS", "GREY", "INK", "cluster_style", "use_style"]

STYLE: dict[Any, Any] = {
    # Small figures with large type stay legible when a phone shrinks them.
    "figure.figsize": (5.6, 3.8),
    "figure.dpi": 130,
    "font.size": 12,
    "axes.titlesize": 12,
    "legend.fontsize": 11,
    "figure.constrained_layout.use": True,
    # Opaque white, so that the ink shows on a dark page too.
    "figure.facecolor": "white",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": plt.cycler(color=COLOURS),
    "legend.frameon": False,
}


def use_style() -> None:
    """Give all later matplotlib figures the book's sizes and colours."""
    plt.rcParams.update(STYLE)


def cluster_style(cluster: int) -> dict[str, Any]:
    """The ``color`` and ``marker`` of a cluster, the same in every figure."""
    marker = list(MARKERS)[cluster % len(MARKERS)]
    return {"color": COLOURS[cluster % len(COLOURS)], "marker": marker}
