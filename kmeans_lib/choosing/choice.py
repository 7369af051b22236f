"""Choose the number of clusters: fit every k, score the fits, and apply one rule."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from kmeans_lib.checks import Seed, as_points, check_count
from kmeans_lib.choosing import rule
from kmeans_lib.choosing.sweep import ITERATIONS
from kmeans_lib.choosing.table import score_every_k
from kmeans_lib.progress import PATIENCE, Progress
from kmeans_lib.search.fitting import search_for
from kmeans_lib.search.settings import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LARGEST_K_MAX = 500
# Below this much work no bar is shown however busy the machine, so a notebook's output repeats.
SMALL_JOB = 2_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Choice:
    """What :func:`~kmeans_lib.choose_k` found. Printing it shows the verdict.

    Attributes
    ----------
    k : int
        The recommended number of clusters: 1 if the data show none.
    table : DataFrame
        A row for each k, from 1, and a column for each criterion: ``inertia``,
        ``silhouette``, ``calinski_harabasz``, ``gap`` with its ``gap_error``, ``stability``,
        ``bend`` (how sharp the elbow is), ``crowding`` (of the borders between clusters) and
        ``quietness`` (standard errors by which that is lower than in noise).
    verdict : str
        How strong the evidence is, which other k are plausible, and any cautions.
    """

    k: int
    table: pd.DataFrame
    verdict: str

    def __repr__(self) -> str:
        return self.verdict

    def plot(self) -> "Figure":
        """Draw every criterion against k, with the recommended k marked."""
        from kmeans_lib.plots.choice import plot_criteria

        return plot_criteria(self.table, self.k, {"bend": rule.SHARP, "crowding": rule.QUIET})


def choose_k(
    X: Any, k_max: int = 20, random_state: Seed = None, *, metric: str = "euclidean"
) -> Choice:
    """Recommend a number of clusters, and say how strong the evidence is.

    A k is shortlisted if few points lie on the borders between its clusters, and it beats
    uniform noise of the data's shape. The answer is the largest such k with a sharp elbow.
    Failing that, it is the sharpest if the lead over noise is wide, and otherwise 1.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n, d)
        The points, as you will cluster them: standardise first if you mean to.
    k_max : int
        The largest k to try, at most 500. It is lowered to half the number of points, or
        to the number of distinct points, if either is less.
    random_state : int, Generator or None
        Give a number to get the same result every time.
    metric : "euclidean" or "cosine"
        As for :class:`KMeans`.

    Returns
    -------
    Choice
        With ``k``, ``table``, ``verdict`` and ``plot()``.

    Examples
    --------
    >>> from kmeans_lib.synthetic import blobs, uniform
    >>> choose_k(blobs()[0], k_max=8, random_state=0)
    k = 3: strong evidence. No other k is plausible.
    >>> choose_k(uniform()[0], k_max=8, random_state=0).k
    1
    """
    settings = Settings(metric=metric, random_state=random_state, max_iter=ITERATIONS)
    points = as_points(X, sparse=True).astype(np.float64, copy=False)
    n, d = points.shape
    k_max = min(check_count(k_max, "k_max"), max(n // 2, 1))
    if k_max > LARGEST_K_MAX:
        raise ValueError(
            f"k_max must be at most {LARGEST_K_MAX}. For more clusters than that, choose k by "
            "what they are for and fit KMeans directly."
        )
    delay = np.inf if n * k_max * (k_max + d) < SMALL_JOB else PATIENCE
    with Progress("Choosing k", delay, unit=" iterations", leave=False) as tick:
        table, smallest = score_every_k(points, k_max, metric, search_for(settings, tick=tick))
    k = rule.recommend(table)
    return Choice(k, table, rule.explain(table, k, n, smallest[k]))
