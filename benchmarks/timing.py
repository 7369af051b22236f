"""Time rivals side by side."""

import time
from collections.abc import Callable, Mapping
from statistics import median
from typing import Any, NamedTuple


class Timed(NamedTuple):
    seconds: float
    result: Any


def race(jobs: Mapping[str, Callable[[], Any]], budget: float = 2.0) -> dict[str, Timed]:
    """Median time of each job. They take turns, each up to 5 times or ``budget`` seconds."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    results = {}
    for _ in range(5):
        for name, job in jobs.items():
            if sum(times[name]) < budget:
                time.sleep(0.15)  # the last job's OpenMP and BLAS threads spin for a while
                start = time.perf_counter()
                results[name] = job()
                times[name].append(time.perf_counter() - start)
    return {name: Timed(median(times[name]), results[name]) for name in jobs}


def row(*cells: object) -> None:
    """Print a row of a Markdown table. Floats are ratios, and get one decimal."""
    texts = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def header(*titles: str) -> None:
    """Print the head of a Markdown table."""
    row(*titles)
    row(*["---"] * len(titles))
