"""Real embeddings, against SuperKMeans, faiss and scikit-learn. Also draws inertia against time."""

from functools import partial
from itertools import count, zip_longest
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import LogLocator, NullFormatter
from sklearn.cluster import KMeans as SklearnKMeans
from superkmeans import SuperKMeans

from benchmarks.lloyd import fit_faiss
from benchmarks.shapes import load_compiled, true_inertia
from benchmarks.timing import header, race, row
from benchmarks.vectors import embeddings
from kmeans_lib import KMeans, kmeans_plusplus
from kmeans_lib.plots import cluster_style, use_style

FIGURE = Path(__file__).parent.parent / "docs" / "embeddings.png"
JOBS = [
    ("sentences", 22_500, 50), ("sentences", 22_500, 150), ("sentences", 22_500, 1000),
    ("sentences", 22_500, 4000), ("tokens", 100_000, 1000), ("tokens", 500_000, 500),
]  # fmt: skip
ITERATIONS = 25
# scikit-learn's seeding takes minutes beyond this many points times clusters.
MOST_FOR_SKLEARN = 90_000_000


def fit_superkmeans(X: np.ndarray, k: int, hierarchical: bool) -> np.ndarray:
    every_point = {"sampling_fraction": 1.0, "max_points_per_cluster": len(X)}
    return SuperKMeans(k, X.shape[1], hierarchical, iters=ITERATIONS, **every_point).train(X)


def plain(k: int, iterations: int) -> KMeans:
    return KMeans(k, init="random", n_init=1, refine=False, max_iter=iterations, random_state=0)


def compare(name: str, X: np.ndarray, k: int, ax: Any) -> list[object]:
    """Print the race to each specialist's inertia, and return the row for the default fit."""
    peers: dict[str, Any] = {
        "SuperKMeans": partial(fit_superkmeans, X, k, False),
        "hierarchical": partial(fit_superkmeans, X, k, True),
        "faiss": partial(fit_faiss, X, k, ITERATIONS),
        "our default": lambda: KMeans(k, random_state=0).fit(X).cluster_centers_,
    }
    if len(X) * k <= MOST_FOR_SKLEARN:
        peers["scikit-learn"] = lambda: SklearnKMeans(k, random_state=0).fit(X).cluster_centers_
    ends = {peer: (t.seconds, true_inertia(X, t.result)) for peer, t in race(peers, 1).items()}

    curve: list[tuple[float, float]] = []
    goal = min(ends[peer][1] for peer in ("SuperKMeans", "hierarchical", "faiss"))
    for attempt in count(1):
        iterations = max(attempt, round(1.25**attempt))
        timed = race({"ours": partial(plain(k, iterations).fit, X)}, 0.2)["ours"]
        curve.append((timed.seconds, timed.result.inertia_))
        if timed.result.n_iter_ < iterations or timed.result.inertia_ <= goal:
            break
    cells = []
    for seconds, inertia in (ends[peer] for peer in ("SuperKMeans", "hierarchical", "faiss")):
        reached = [own for own, found in curve if found <= inertia]
        short = f"ends {curve[-1][1] / inertia - 1:+.2%}, at {seconds / curve[-1][0]:.1f}"
        cells.append(seconds / reached[0] if reached else short)
    row(name, *cells)

    if ax is not None:
        ax.plot(*zip(*curve, strict=True), label="our plain run", **cluster_style(0))
        for number, (peer, point) in enumerate(ends.items(), start=1):
            ax.plot(*point, label=peer, linestyle="", markersize=9, **cluster_style(number))
        ax.set(title=name, xscale="log", xlabel="seconds", ylabel="inertia")
        ax.xaxis.set(major_locator=LogLocator(subs=(1, 3)), minor_formatter=NullFormatter())
        ax.xaxis.set_major_formatter("{x:g}")

    seeding = race({"ours": partial(kmeans_plusplus, X, k, random_state=0)}, 1)["ours"]
    lloyd = race({"ours": partial(KMeans(k, init=seeding.result[0]).fit, X)}, 1)["ours"]
    (seconds, inertia), theirs = ends["our default"], ends.get("scikit-learn")
    versus = [theirs[0] / seconds, f"{inertia / theirs[1] - 1:+.2%}"] if theirs else ["", ""]
    return [name, f"{seconds:.3g}", *versus, f"{seeding.seconds:.3g}", f"{lloyd.seconds:.3g}"]


def main() -> None:
    use_style()
    figure, axes = plt.subplots(2, 2, figsize=(9, 7), layout="constrained")
    header("Time to reach its inertia", "× SuperKMeans", "× its hierarchical", "× faiss")
    defaults = []
    for (kind, n, k), ax in zip_longest(JOBS, axes.flat):
        X = embeddings(kind, n)
        load_compiled(X)
        defaults.append(compare(f"{n:,} {kind}, k={k}", X, k, ax))
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.savefig(FIGURE, dpi=90)
    print()
    header(
        "Default fit", "Ours (s)", "× scikit-learn", "Inertia", "k-means++ (s)", "Lloyd after (s)"
    )
    for cells in defaults:
        row(*cells)
