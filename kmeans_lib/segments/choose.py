"""Choose the number of segments, fit them, and say how far they can be believed."""

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.cluster.hierarchy import ward
from sklearn.decomposition import PCA
from sklearn.impute import KNNImputer
from sklearn.metrics import adjusted_rand_score

from kmeans_lib.choosing import Choice, choose_k
from kmeans_lib.choosing.elbow import count_distinct
from kmeans_lib.choosing.rule import CLEAR, FAR, QUIET, SHARP, TINY, TINY_SHARE
from kmeans_lib.search import k_means
from kmeans_lib.segments.features import EXTREME, to_points
from kmeans_lib.segments.model import nearest
from kmeans_lib.segments.prepare import Prepared
from kmeans_lib.steps.picking import make_step
from kmeans_lib.tables.names import counted

# What a team can act on. Only strong evidence of natural clusters overrules these.
MOST_SEGMENTS = 8
SMALLEST_SHARE = 0.02
HINT = 1.5  # well under CLEAR, so that no elbow that choose_k would see is passed over
# The adjusted Rand index between fits of separate halves that counts as the same answer.
# Round normal noise stays under it: see docs/segments.md.
REPRODUCIBLE = 0.75
NEARLY = 0.1  # this much agreement may be given up for more detail
TOGETHER = 0.85  # of the inertia of shuffled columns, where chance alone gives about 1
EMPTY = QUIET / 4  # crowding; groups nine or more standard deviations out gave 0.12 to 0.15
SPLITS = 5
VERDICT = ["evidence", "agreement", "smallest", "workable"]
FAR_ROWS = 20  # enough for each half to have several
# Rows for the final fit, for the halves, for choose_k and for filling gaps; and directions kept
# for judging. They bound the time, whatever the table's size.
FIT_ROWS, HALVES_ROWS, CHOICE_ROWS, DONOR_ROWS, DIRECTIONS = 50_000, 2000, 800, 500, 30


class Standing:
    """The ``centres`` and ``labels`` of the segments, largest first, and the evidence for them."""

    def __init__(self, rows: Prepared, k: int | None, k_max: int, rng: Generator) -> None:
        self.points = points = to_points(rows.features, rows.z)
        X = _sample(points, rows.standardise, rng)
        if (distinct := count_distinct(X, max(k or 2, MOST_SEGMENTS))) < (k or 2):
            raise ValueError(
                f"The driving columns have only {counted(distinct, 'different row')}, "
                f"too few for {k or 2} segments. Lower k, or choose other columns."
            )
        # If the final fit will load compiled code, do so now: the many small fits then use it too.
        make_step(X, MOST_SEGMENTS)
        some = X[:HALVES_ROWS]
        if min(some.shape) > DIRECTIONS:
            some = PCA(DIRECTIONS, random_state=0).fit_transform(some)
        choice = choose_k(some[:CHOICE_ROWS], _reach(some[:CHOICE_ROWS], k_max), rng)
        origins = np.array([feature.columns[0] for feature in rows.features])
        bends = _natural(choice, X[:CHOICE_ROWS], origins, rng)
        usual = range(2, min(MOST_SEGMENTS, k_max, distinct, max(len(X) // 5, 2)) + 1)
        ks = sorted({*usual, *bends.index, *([k] if k else [])} or {1})
        # A quick fit may miss a small or hemmed-in cluster, which would count against a natural k.
        trials = {each: _halves(some, each, rng, each in bends) for each in ks}
        judged = [_judge(each, trials[each], bends.get(each, 0)) for each in ks]
        self.candidates = pd.DataFrame(judged, pd.Index(ks, name="k"), VERDICT)

        chosen = k or _best(self.candidates, choice.k)
        fewest = min(TINY, TINY_SHARE * len(X) / chosen) if rows.standardise else 0
        if not k and self.candidates.workable[chosen] and bends.get(chosen, 0) < SHARP:
            fewest = max(fewest, SMALLEST_SHARE * len(X))
        centres = _fit(X, chosen, fewest, rng)
        sizes = np.bincount(nearest(points, centres), minlength=chosen)
        self.candidates.loc[chosen, "smallest"] = sizes.min() / len(points)
        # In order of size and then of position, so not by luck.
        self.centres = centres[np.lexsort([*centres.T[::-1], -sizes])[: np.count_nonzero(sizes)]]
        self.labels, sampled = nearest(points, self.centres), nearest(X[:HALVES_ROWS], self.centres)
        np.copyto(points, self.centres[self.labels], where=np.isnan(points))
        self.stability = [_overlap(sampled == j, trials[chosen]) for j in range(len(self.centres))]
        self.evidence, self.choice = self.candidates.evidence[chosen], None if k else choice


def _sample(points: np.ndarray, tame: bool, rng: Generator) -> np.ndarray:
    """Rows to fit, in random order. Neighbours fill their gaps, only to find the centres."""
    order = rng.permutation(len(points))
    # Only a far group escapes the cap. Some of it goes first, so that no sample misses it.
    far = np.flatnonzero(tame & (np.abs(points) > EXTREME).any(axis=1)[order])[:FAR_ROWS]
    X = points[np.append(order[far], np.delete(order, far))[:FIT_ROWS]]
    return KNNImputer(keep_empty_features=True).fit(X[:DONOR_ROWS]).transform(X)


def _reach(X: np.ndarray, k_max: int) -> int:
    """Just past the last hint of an elbow. Ward's merges show one far sooner than choose_k."""
    gains = ward(X)[::-1, 2][:k_max] ** 2 if len(X) > 1 else np.zeros(0)
    last = int(np.flatnonzero(gains[:-1] > HINT * gains[1:]).max(initial=0)) + 2
    return min(k_max, max(last, MOST_SEGMENTS) + 1)


def _natural(choice: Choice, X: np.ndarray, columns: np.ndarray, rng: Generator) -> pd.Series:
    """The sharpness of the elbow at each k whose clusters have quiet borders."""
    table = choice.table.copy()
    # A small group makes a mild elbow however real it is, but the space round it is empty.
    if table.crowding[choice.k] < EMPTY and table.quietness[choice.k] > FAR:
        table.loc[choice.k, "bend"] = max(table.bend[choice.k], SHARP)
    found = table[(table.bend >= CLEAR) & (table.crowding < QUIET) & (choice.k > 1)]
    # Yes and no always have a gap between them. It counts only if the columns go together, so
    # that shuffling each of them makes the fit clearly worse.
    if len(found) and (np.isin(X, [X.min(axis=0), X.max(axis=0)]).mean(axis=0) > 0.6).any():
        shuffled = np.hstack([rng.permutation(X[:, columns == c]) for c in np.unique(columns)])
        real, apart = (np.array([_quick(P, k, rng)[2] for k in found.index]) for P in (X, shuffled))
        found = found[real + 0.01 * len(X) * X.var(axis=0).sum() < TOGETHER * apart]
    return found.bend


def _quick(X: np.ndarray, k: int, rng: Generator, refine: bool = False) -> tuple:
    k = count_distinct(X, limit=k)
    return k_means(X, k, n_init=1 if refine else 4, refine=refine, tol=1e-3, random_state=rng)


def _halves(X: np.ndarray, k: int, rng: Generator, refine: bool) -> np.ndarray:
    """Labels (splits, 2, n) for all of ``X``, from fits of pairs of halves that share no row."""
    # In a plane there are few ways to cut, so halves of mere noise often agree by luck.
    count = 3 * SPLITS if X.shape[1] == 2 else SPLITS
    splits = [np.array_split(rng.permutation(X), 2) if len(X) > 1 else [X, X] for _ in range(count)]
    return np.array([[nearest(X, _quick(H, k, rng, refine)[0]) for H in pair] for pair in splits])


def _judge(k: int, pairs: np.ndarray, bend: float) -> tuple[str, float, float, bool]:
    """The evidence, the halves' agreement, the smallest segment's share, and if k is workable."""
    agreement = np.mean([adjusted_rand_score(*pair) for pair in pairs]).round(2)
    smallest = np.median(np.min([np.mean(pairs == j, axis=-1) for j in range(k)], axis=0))
    workable = k <= MOST_SEGMENTS and smallest >= SMALLEST_SHARE
    if k == 1 or agreement < REPRODUCIBLE:
        return "constructive", agreement, smallest, workable
    natural = bend >= (CLEAR if workable else SHARP)
    return "natural" if natural else "reproducible", agreement, smallest, workable or natural


def _best(candidates: pd.DataFrame, recommended: int) -> int:
    """Natural clusters; or else the most detail that is reproducible; or else a plain cut."""
    rows = candidates[candidates.workable] if candidates.workable.any() else candidates[:1]
    if rows.evidence.get(recommended) == "natural":
        return recommended
    rows = rows[(rows.agreement >= rows.agreement.max() - NEARLY) | (rows.evidence == "natural")]
    for evidence in ("natural", "reproducible"):
        if (rows.evidence == evidence).any():
            return int(rows.index[rows.evidence == evidence][-1])
    return int(rows.index[0])


def _fit(X: np.ndarray, k: int, fewest: float, rng: Generator) -> np.ndarray:
    """The centres (k, d). A segment of under ``fewest`` rows is set aside, to join the others."""
    for _ in range(4):
        centres, labels, _ = k_means(X, k, random_state=rng)
        stray = np.bincount(labels)[labels] < fewest
        if not stray.any() or count_distinct(X := X[~stray], k) < k:
            break
    return centres


def _overlap(own: np.ndarray, pairs: np.ndarray) -> float:
    """Of the rows in a segment or in either half's version of it, the mean share in all three."""
    matches = np.apply_along_axis(lambda labels: np.bincount(labels, own).argmax(), -1, pairs)
    votes = own + (pairs == matches[..., None]).sum(axis=1)
    return float(np.mean((votes == 3).sum(axis=1) / (votes > 0).sum(axis=1)))
