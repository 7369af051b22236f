"""Pick the step for a job. All give the same labels, so the choice changes only the time."""

from contextlib import suppress
from functools import cache
from pkgutil import resolve_name
from time import perf_counter
from typing import Any

import numpy as np

from kmeans_lib.checks import is_sparse
from kmeans_lib.compiled import cache as compiled_cache
from kmeans_lib.core import Assignment
from kmeans_lib.memory import Cover, MemoryStep, Offer
from kmeans_lib.steps.plain import NumpyStep, SparseStep

# From this much work in a pass, a whole fit repays loading Numba: see `work`.
LARGE = 400_000
# From this much, compiled code is the quicker, if it has been loaded for another job.
MIDDLING = 30_000
# From this much, a single plain pass would take a second or more.
HUGE = 2 * 10**10
# From this many features and clusters, bounds on tiles beat margins (benchmarks/lloyd.py).
WIDE, MANY = 48, 12
# Bounds take n k / 4 bytes. They may take this many, or twice as many as the points do.
BOUND_BYTES = 2**28
# The kernels number rows in 32 bits, and their error bounds assume fewer features than this.
MOST_ROWS, MOST_FEATURES = 2**31, 10**6

_loaded: set[tuple[str, np.dtype]] = set()


def work(X: Any, k: int) -> float:
    """Roughly the multiplications in a plain pass, counting the cost of each row and centre."""
    n, d = X.shape
    return (X.nnz + d + 4 * n if is_sparse(X) else n * (d + 4)) * (k + 8.0)


def is_large(X: Any, k: int) -> bool:
    """Whether compiled code would help. For Iris and its like it never does."""
    return work(X, k) >= (MIDDLING if (compiled_class(X, k), X.dtype) in _loaded else LARGE)


@cache
def can_compile() -> bool:
    """Whether Numba is there, and switched on."""
    with suppress(ImportError):
        return not resolve_name("numba").config.DISABLE_JIT
    return False


def compiled_class(X: Any, k: int) -> str:
    """The name of the compiled step that suits the data."""
    n, d = X.shape
    if is_sparse(X):
        return "compiled.sparse.CompiledSparseStep"
    if d >= WIDE and k >= MANY and n * k / 4 <= max(BOUND_BYTES, 2 * X.nbytes):
        return "compiled.bounds.BoundStep"
    return "compiled.margins.MarginStep"


_class_named = cache(resolve_name)


def plain_step(X: Any, weights: np.ndarray | None = None) -> MemoryStep:
    """The step that needs no compiler."""
    return (SparseStep if is_sparse(X) else NumpyStep)(X, weights)


def make_step(X: Any, k: int, weights: np.ndarray | None = None) -> MemoryStep:
    """The quickest step, waits included, for splitting ``X`` (n, d) into about k clusters."""
    if not is_large(X, k) or X.shape[0] >= MOST_ROWS or X.shape[1] >= MOST_FEATURES:
        return plain_step(X, weights)
    step = SwitchingStep(X, k, weights)
    return step.compiled() or step


class SwitchingStep(MemoryStep):
    """A plain step that gives way to a compiled one once such jobs have earned the wait."""

    def __init__(self, X: Any, k: int, weights: np.ndarray | None) -> None:
        super().__init__(X, weights)
        self._name, self._huge = compiled_class(X, k), work(X, k) >= HUGE
        self._kind = f"{self._name}.{X.dtype}"
        self._step: Any = None
        self._switched = False

    def compiled(self) -> MemoryStep | None:
        """A compiled step, if the time for one has come."""
        if self._huge:
            compiled_cache.record(self._kind, compiled_cache.EARNED * (not self._earned()))
        if self._earned() and can_compile():
            _loaded.add((self._name, self.X.dtype))
            return _class_named(f"kmeans_lib.{self._name}")(self.X, self.weights)
        return None

    def _earned(self) -> bool:
        return compiled_cache.earned(self._kind)

    def _timed(self, method: str, *arguments: Any) -> Any:
        if not self._switched and (step := self.compiled()):
            self._step, self._switched = step, True
        self._step, start = self._step or plain_step(self.X, self.weights), perf_counter()
        answer = getattr(self._step, method)(*arguments)
        if not self._earned():
            compiled_cache.record(self._kind, perf_counter() - start)
        return answer

    def _assign(self, centres: np.ndarray, last: Assignment | None) -> Assignment:
        return self._timed("__call__", centres)

    def distances(self, centres: np.ndarray) -> np.ndarray:
        return self._timed("distances", centres)

    def offer(self, candidates: np.ndarray, cover: Cover) -> Offer:
        return self._timed("offer", candidates, cover)
