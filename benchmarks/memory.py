"""How far a fit raises its process's peak memory, at a usual size and at ten times that."""

import ctypes
import re
import time
from collections.abc import Callable
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import faiss
from sklearn.cluster import KMeans as SklearnKMeans

from benchmarks.shapes import Shape
from benchmarks.timing import header, row
from kmeans_lib import KMeans
from kmeans_lib.compiled import cache

SHAPES = [
    Shape("blobs", 500_000, 4, 20),
    Shape("blobs", 5_000_000, 4, 20),
    Shape("blobs", 30_000, 256, 50, "float32"),
    Shape("blobs", 300_000, 256, 50, "float32"),
]
FITS: dict[str, Callable[[Any, int], Any]] = {
    "ours": lambda X, k: KMeans(k, max_iter=10).fit(X),
    "refine=False": lambda X, k: KMeans(k, max_iter=10, refine=False).fit(X),
    "Lloyd": lambda X, k: SklearnKMeans(k, max_iter=10).fit(X),
    "faiss": lambda X, k: faiss.Kmeans(
        X.shape[1], k, niter=10, max_points_per_centroid=len(X)
    ).train(X),
}


def _peak() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def cost(job: Callable[[], Any], warm_up: Callable[[], Any]) -> tuple[float, float]:
    """The job's seconds, and the megabytes by which it raises the peak of a process of its own.

    ``warm_up`` first loads the code there. It needs Linux.
    """

    def measure() -> None:
        cache.EARNED = 0
        warm_up()
        ctypes.CDLL(None).malloc_trim(0)  # or the job would reuse, unseen, what that has freed
        Path("/proc/self/clear_refs").write_text("5")
        before, start = _peak(), time.perf_counter()
        job()
        sender.send((time.perf_counter() - start, (_peak() - before) / 1e6))

    receiver, sender = get_context("fork").Pipe(duplex=False)
    process = get_context("fork").Process(target=measure)
    process.start()
    sender.close()
    process.join()
    return receiver.recv()


def main() -> None:
    header("Data", "Input (MB)", *FITS)
    for shape in SHAPES:
        X, k = shape.make(), shape.k
        costs = [cost(partial(fit, X, k), partial(fit, X[:10_000], k)) for fit in FITS.values()]
        row(shape, round(X.nbytes / 1e6), *(round(megabytes) for _, megabytes in costs))
