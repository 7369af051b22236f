"""The default fit on small data, where it searches hardest, against one run and against ten."""

from functools import partial

import numpy as np
from sklearn import datasets
from sklearn.cluster import KMeans as SklearnKMeans

from benchmarks.shapes import load_compiled
from benchmarks.timing import header, race, row
from kmeans_lib import KMeans


def main() -> None:
    jobs = [
        (name, getattr(datasets, f"load_{name}")().data, k)
        for name, k in [("iris", 3), ("wine", 4), ("breast_cancer", 12), ("digits", 10)]
    ]
    jobs.append(("noise", np.random.default_rng(7).normal(size=(60, 20_000)), 8))
    header("Data", "Ours (s)", "× one run", "Inertia", "× n_init=10", "Inertia")
    for name, X, k in jobs:
        if name == "digits":  # the first that is large enough for compiled code
            load_compiled(X)
        models = {
            "ours": KMeans(k, random_state=0),
            "one": SklearnKMeans(k, random_state=0),
            "ten": SklearnKMeans(k, n_init=10, random_state=0),
        }
        ours, *peers = race({name: partial(m.fit, X) for name, m in models.items()}).values()
        cells: list[object] = []
        for peer in peers:
            excess = ours.result.inertia_ / peer.result.inertia_ - 1
            cells += [f"{peer.seconds / ours.seconds:.2g}", f"{excess:+.3%}"]
        shape = f"{name.replace('_', ' ')}, {len(X):,} × {X.shape[1]:,}, k={k}"
        row(shape, f"{ours.seconds:.2g}", *cells)
