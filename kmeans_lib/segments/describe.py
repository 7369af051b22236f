"""Say what sets each segment apart, in the table's own units and words."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from kmeans_lib.segments.features import common_levels
from kmeans_lib.segments.roles import FEW_VALUES
from kmeans_lib.segments.rules import Rules as Rules  # where 2.0.0's pickles look for it

Trait = tuple[str, str]  # a (column, "") of numbers, or a (column, category)
SAMPLE = 20_000
NOTABLE = 0.3  # standard deviations from the whole table at which a trait is worth naming
WHOLE = "whole table"


class Description:
    """The segments compared on every column. Contrasts come from a sample of the rows."""

    def __init__(self, values: pd.DataFrame, labels: np.ndarray, drivers: list[str]) -> None:
        def summarise(column: pd.Series, how: str) -> list[float]:
            return [*column.groupby(labels).agg(how), column.agg(how)]

        self.drivers, self.rows = drivers, sample_rows(labels, SAMPLE)
        self.averaged = []  # columns whose medians would hide the differences
        typical: dict[Trait, list[float]] = {}
        sample, medians = {}, {}
        for (name, level), column in _each_trait(values):
            sample[name, level] = some = column.iloc[self.rows]
            if not level:
                medians[name] = typical[name, level] = summarise(column, "median")
                coarse = len(set(medians[name])) == 1 or some.nunique() <= FEW_VALUES
                self.averaged += [name] if coarse and len(values) > 2 * FEW_VALUES else []
            if level or name in self.averaged:
                typical[name, level] = summarise(column, "mean")
        heads = [*range(labels.max() + 1), WHOLE]
        self.medians, self.typical = pd.DataFrame(medians, heads).T, pd.DataFrame(typical, heads).T
        self.sample = pd.DataFrame(sample)

        # Ranks, so that one huge value does not make a trait.
        self.ranks = self.sample.apply(lambda trait: trait if trait.name[1] else trait.rank())
        groups = (self.ranks - self.ranks.mean()).groupby(labels[self.rows])
        # Each segment's lead over the whole table, in standard deviations. A gap adds no lead.
        self.contrast = (groups.sum() / self.ranks.std(ddof=0)).fillna(0).T / groups.size()
        between = (groups.mean() ** 2 * groups.count()).sum().groupby(level=0, sort=False).sum()
        total = (self.ranks.var(ddof=0) * self.ranks.count()).groupby(level=0, sort=False).sum()
        self.separation = (between / total).fillna(0).sort_values(ascending=False, kind="stable")

    def traits(self, segment: int, driving: bool = True, share: float = 0.25) -> list[Trait]:
        """Up to four traits that mark the segment out, each from another column."""
        lead, own, whole = self.contrast[segment], self.typical[segment], self.typical[WHOLE]
        # A trait must show in the figures beside it, and a category needs this share of the rows.
        shows = ((own - whole) * lead > 0) & (lead.abs() >= NOTABLE)
        fits = lead.index.isin([""], level=1) | ((lead > 0) & (own >= share))
        wanted = lead.index.isin(self.drivers, level=0) == driving
        strength = lead[shows & fits & wanted].abs().round(6).nlargest(30)
        # A high power, so that only a trait that mostly repeats an earlier one says less.
        news = 1 - self.ranks[:2000][strength.index].corr().fillna(0) ** 6
        found: list[Trait] = []
        left = strength
        while len(left) and len(found) < 4:
            found.append(trait := left.idxmax())
            left = left.clip(upper=(strength * news[trait])[left.index]).drop(trait[0], level=0)
        return found

    def names(self) -> dict[int, str]:
        """Name each segment by its two strongest traits, or by more if two names would be alike."""
        # A segment called "single" must be mostly single.
        traits = {each: self.traits(each, share=0.5) for each in self.contrast}
        phrases = {each: [self._phrase(each, trait) for trait in traits[each]] for each in traits}
        names: dict[int, str] = {}
        for segment, own in phrases.items():
            others = [theirs for other, theirs in phrases.items() if other != segment]
            length = next((n for n in (2, 3) if all({*own[:n]} != {*o[:n]} for o in others)), None)
            if own and not length:
                own = [self._phrase(segment, traits[segment][0], exact=True), *own[1:]]
            name = ", ".join(own[: length or 2]) or "close to average"
            name = name[0].upper() + name[1:]
            names[segment] = f"{name} ({segment})" if name in names.values() else name
        return names

    def cautions(self) -> list[str]:
        """A note if one driving column all but settles the segments, and no other differs much."""
        first = self.separation[self.drivers].nlargest(2)
        if len(first) == 2 and first.iloc[0] > 0.95 and first.iloc[1] < 0.2:
            return [f"The segments merely repeat {first.index[0]!r}. Ignore it to see more."]
        return []

    def _phrase(self, segment: int, trait: Trait, exact: bool = False) -> str:
        words = " ".join(trait[0].replace("_", " ").split())
        words = words.lower() if re.fullmatch("[A-Z ]{5,}", words) else words
        if trait[1]:
            return f"{words}: {trait[1]}"
        if exact:
            return f"{words} about {readable(self.typical.loc[trait, segment])}"
        leads = self.contrast.loc[trait]
        middling = (leads / leads[segment]).max() > 2  # another segment goes twice as far that way
        return f"{'fairly ' if middling else ''}{'high' if leads[segment] > 0 else 'low'} {words}"


def _each_trait(values: pd.DataFrame) -> Iterator[tuple[Trait, pd.Series]]:
    """Each column of numbers, and a yes-or-no column for each common category."""
    for name, column in values.items():
        if column.dtype != "category":
            yield (name, ""), column
            continue
        levels = common_levels(column)
        for level in sorted(levels, key=int) if all(map(str.isdecimal, levels)) else levels:
            yield (name, level), (column == level).astype(float).where(column.notna())


def sample_rows(labels: np.ndarray, size: int) -> np.ndarray:
    """About ``size`` rows in random order, with up to 20 from every segment however small."""
    order = np.random.default_rng(0).permutation(len(labels))
    first = pd.Series(labels[order]).groupby(labels[order]).cumcount() < 20
    return order[first.to_numpy() | (np.arange(len(order)) < size)]


def readable(number: float, spread: float = np.inf) -> str:
    """A number to three figures, or to more if a tenth of ``spread`` needs them.

    >>> readable(12345.6), readable(5_185_011_972), readable(0.99675, spread=0.002)
    ('12,346', '5.19bn', '0.9968')
    """
    if np.isnan(number):
        return "–"
    for unit, suffix in ((1e9, "bn"), (1e6, "M")):
        if unit <= abs(number) < 1e15:
            return readable(number / unit, spread / unit) + suffix
    size = min(abs(number) / 100, spread / 10 or np.inf) or 1
    if not 1e-12 < size < 1e13:
        return f"{number:.3g}"
    text = f"{number:z,.{max(-int(np.floor(np.log10(size))), 0)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
