"""Each public feature's time and memory, at a usual size and at ten times that."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import sparse

import kmeans_lib as lib
from benchmarks.memory import cost
from benchmarks.timing import header, row
from kmeans_lib import KMeans, plots
from kmeans_lib.playground import draw

K = 12


def points(n: int, d: int = 7) -> np.ndarray:
    """Skewed, overlapping groups of unequal size: nothing was tuned on their like."""
    rng = np.random.default_rng(11)
    centres, shares = rng.normal(0, 2, (K, d)), rng.dirichlet(np.full(K, 2))
    return centres[rng.choice(K, n, p=shares)] + rng.gamma(2, 0.7, (n, d))


def words(n: int) -> Any:
    """Rows of 30 words from 20,000, some far commoner than others."""
    columns = np.random.default_rng(11).zipf(1.2, 30 * n) % 20_000
    return sparse.csr_array((np.ones(30 * n), (np.arange(30 * n) // 30, columns)), (n, 20_000))


def table(n: int) -> pd.DataFrame:
    return pd.DataFrame(np.exp(points(n) / 3).round(2)).add_prefix("spend ").reset_index()


def fit(X: Any, **settings: Any) -> KMeans:
    return KMeans(K, random_state=0, **settings).fit(X)


def stream(X: np.ndarray) -> None:
    model = KMeans(K, random_state=0)
    for batch in np.array_split(X, len(X) // 1000):
        model.partial_fit(batch)


def plot(X: np.ndarray, folder: Path) -> None:
    figure = Figure()
    plots.plot_clusters(X[:, :2], np.arange(len(X)) % K, ax=figure.subplots())
    figure.savefig(folder / "plot.png")


def features(folder: Path) -> list[tuple[str, int, Callable[[int], Any], Callable[[Any], Any]]]:
    """Each one's name, its usual number of rows, what makes its input, and the call."""
    model, segments = fit(points(2000)), partial(lib.cluster_table, k=4)
    segments(table(2000)).save_model(folder / "model.json")

    def labelled(n: int) -> tuple:
        return points(n), np.arange(n) % K

    def csv(n: int) -> Path:
        table(n).to_csv(folder / f"{n}.csv", index=False)
        return folder / f"{n}.csv"

    def result(n: int) -> Any:
        return segments(table(n))

    return [
        ("`fit`", 200_000, points, fit),
        ("`fit`, 200 features", 20_000, partial(points, d=200), fit),
        ("`fit`, cosine", 200_000, points, partial(fit, metric="cosine")),
        ("`fit`, sparse", 20_000, words, fit),
        ("`fit`, one feature", 200_000, partial(points, d=1), fit),
        ("`fit`, equal sizes", 6000, points, lambda X: fit(X, size_max=len(X) // K)),
        ("`partial_fit`", 200_000, points, stream),
        ("`predict`", 200_000, points, model.predict),
        ("`transform`", 200_000, points, model.transform),
        ("`kmeans_plusplus`", 200_000, points, partial(lib.kmeans_plusplus, n_clusters=K)),
        ("`trace`", 5000, points, lambda X: lib.trace(X, X[:K], 20)),
        ("`elbow_curve`", 20_000, points, partial(lib.elbow_curve, random_state=0)),
        ("`choose_k`", 20_000, points, partial(lib.choose_k, random_state=0)),
        ("`silhouette_score`, of all pairs", 5000, labelled, lambda a: lib.silhouette_score(*a)),
        ("`plot_clusters`", 20_000, points, partial(plot, folder=folder)),
        ("`draw`", 2000, partial(points, d=2), lambda X: draw(X)._repr_html_()),
        ("`read_table`", 100_000, csv, lib.read_table),
        ("`cluster_table`", 100_000, table, lib.cluster_table),
        ("`report`", 100_000, result, lambda r: r.report(folder / "r.html", overwrite=True)),
        ("`save`", 100_000, result, lambda r: r.save(folder / "r.csv", overwrite=True)),
        ("A saved model's `predict`", 100_000, csv, lib.load_model(folder / "model.json").predict),
    ]


def main() -> None:
    header("Feature", "Rows", "Seconds", "At ten times", "MB", "At ten times")
    with TemporaryDirectory() as folder:
        for name, n, make, call in features(Path(folder)):
            usual = partial(call, make(n))
            costs = zip(cost(usual, usual), cost(partial(call, make(10 * n)), usual), strict=True)
            seconds, megabytes = costs
            row(name, f"{n:,}", *(f"{s:.2g}" for s in seconds), *map(round, megabytes))
