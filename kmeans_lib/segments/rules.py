"""A few if-then lines that come close to the segments."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

HELD_OUT = 0.3


@dataclass(frozen=True, repr=False)
class Rules:
    """If-then lines that come close to the segments. Print them, or loop over them.

    Attributes
    ----------
    accuracy : float
        The share of held-out rows that the lines, as printed, place rightly. Rows that fit no
        line, because of a gap, are not counted. NaN if no row could be held out.
    """

    conditions: list[tuple[str, int]]
    accuracy: float
    names: dict[int, str]

    def __iter__(self) -> Iterator[str]:
        for condition, segment in self.conditions:
            yield f"If {condition}, then segment {segment} ({self.names[segment]})."

    def __repr__(self) -> str:
        score = f"These rules place {self.accuracy:.0%} of held-out rows rightly."
        return "\n".join([*self, "Too few rows to test." if np.isnan(self.accuracy) else score])


def find_rules(traits: pd.DataFrame, labels: np.ndarray, names: dict[int, str]) -> Rules:
    """Grow a small tree on some rows, which come in random order, and test it on the rest."""
    held, k = int(HELD_OUT * len(traits)), len(names)
    # The tree works in single precision, which ranks survive and long numbers may not.
    ranks = traits[held:].rank(method="dense")
    size = {"max_leaf_nodes": k + 3, "max_depth": k.bit_length() + 1}
    tree = DecisionTreeClassifier(**size, min_impurity_decrease=0.005, random_state=0)
    nodes = tree.fit(ranks.fillna(ranks.median()).fillna(0).to_numpy(), labels[held:]).tree_

    def lines(node: int, tests: dict, fits: np.ndarray) -> list[tuple[dict, int, np.ndarray]]:
        """Each line under a node: its tests, its segment, and which held-out rows fit it."""
        line = tests, int(tree.classes_[nodes.value[node].argmax()]), fits
        if nodes.children_left[node] < 0:
            return [line]
        _, level = trait = traits.columns[nodes.feature[node]]
        seen, unseen = traits[trait][held:], traits[trait].to_numpy()[:held]
        low = ranks[trait] <= nodes.threshold[node]
        # A rounder cut is worth misplacing a hundredth of the rows on either side.
        cut = _round_between(seen[low].quantile(0.99, "higher"), seen[~low].quantile(0.01, "lower"))
        text = f"{cut:z,.12g}"
        no, yes = (f"not {level}", level) if level else (f"at most {text}", f"over {text}")
        # A later test of the same column, the same way, is tighter and replaces the earlier.
        parts = lines(nodes.children_left[node], tests | {(trait, 0): no}, fits & (unseen <= cut))
        parts += lines(nodes.children_right[node], tests | {(trait, 1): yes}, fits & (unseen > cut))
        return parts if any(segment != line[1] for _, segment, _ in parts) else [line]

    found = sorted(lines(0, {}, np.ones(held, dtype=bool)), key=lambda line: line[1])
    right = pd.Series(np.concatenate([labels[:held][fit] == segment for _, segment, fit in found]))
    return Rules([(_worded(tests), segment) for tests, segment, _ in found], right.mean(), names)


def _worded(tests: dict) -> str:
    sides = {trait: [tests.get((trait, side)) for side in (1, 0)] for trait, _ in tests}
    parts = [f"{name} is {' but '.join(filter(None, both))}" for (name, _), both in sides.items()]
    return " and ".join(parts) or "anything"


def _round_between(low: float, high: float) -> float:
    """The roundest number that is at least ``low`` and under ``high``."""
    cuts = (float(f"{x:.{digits}g}") for digits in range(1, 13) for x in (low / 2 + high / 2, low))
    return next((cut for cut in cuts if low <= cut < high), low)
