"""Turn the driving columns into points, by a recipe that holds no row and can be repeated."""

import re
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import skew

from kmeans_lib.tables.names import counted
from kmeans_lib.tables.reading import Table

# The first three were compared with their neighbours on the benchmark's design tables.
SKEWED = 1.0  # the skewness past which a column goes on a logarithmic scale
LIMIT = 3.0  # standard deviations at which a value is capped
NEAR_COPY = 0.97  # the correlation past which columns share one vote
EXTREME = 6.0  # standard deviations past which a value is reported: never, if they were normal
APART = 4.5  # and past which a group is no tail: halfway from the cap to that
CROWD = 5  # a category is named only if this many rows share it
SHARED = 0.01  # and becomes a feature only if this share of the rows does
GAPS = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"}  # among text
MOST_FEATURES = 2000
LARGEST = 1e100  # skewness cubes the values


@dataclass(frozen=True)
class Feature:
    """One coordinate of the points, and how to get it from a table.

    ``kind`` is "number"; "log", with the ``knee`` below which the scale is straight; "level",
    for a category; or "x", "y" or "z", in kilometres, from a latitude and a longitude.
    """

    columns: list[str]
    kind: str = "number"
    knee: float = 1.0
    level: str = ""
    offset: float = 0.0
    spread: float = 1.0
    scale: float = 1.0
    limit: float | None = None

    @property
    def measures(self) -> bool:
        return self.kind in ("number", "log")

    def raw(self, values: pd.DataFrame) -> np.ndarray:
        """The coordinate (rows,) before it is centred, capped and scaled. Gaps are NaN."""
        column = values[self.columns[0]]
        if self.kind == "level":
            matches = column.cat.categories.str.casefold() == self.level.casefold()
            return np.append(matches, np.nan)[column.cat.codes]
        if self.measures:
            # Unlike a plain logarithm, arcsinh takes zeros and negative numbers too.
            return np.asarray(np.arcsinh(column / self.knee) if self.kind == "log" else column)
        north, east = np.radians(values[self.columns].to_numpy()).T
        height = np.where(np.isnan(east), np.nan, np.sin(north))
        globe = {"x": np.cos(north) * np.cos(east), "y": np.cos(north) * np.sin(east), "z": height}
        return 6371 * globe[self.kind]


def deviations(features: list[Feature], values: pd.DataFrame) -> np.ndarray:
    """Each row's distance (rows, d) from each feature's average, in standard deviations."""
    return np.array([(each.raw(values) - each.offset) / each.spread for each in features]).T


def to_points(features: list[Feature], z: np.ndarray) -> np.ndarray:
    """The points (rows, d) that k-means sees, given their :func:`deviations`. Gaps stay NaN."""
    limits = np.array([feature.limit or np.inf for feature in features])
    return z.clip(-limits, limits) * [feature.spread / feature.scale for feature in features]


def placeable(values: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """Which rows (rows,) have enough to go on (1 of 4 columns, 2 of 16), and a note on the rest."""
    placed = (values.notna().sum(axis=1) >= np.sqrt(values.shape[1]) / 2).to_numpy()
    note = f"No segment for {counted(np.sum(~placed), 'row')} with too few values."
    return placed, [] if placed.all() else [note]


def common_levels(column: pd.Series, share: float = 0.0) -> list[str]:
    """The categories held by enough rows to name, and by this ``share``; commonest first."""
    counts = column.value_counts()
    crowd = np.clip(len(column) // 10, 2, CROWD)
    return list(counts.index[counts >= max(crowd, share * len(column))])


def fit_features(
    values: pd.DataFrame, standardise: bool, place: list[str]
) -> tuple[list[Feature], dict[str, list[str]]]:
    """The features for a frame of floats and categoricals, and each column's near-copies."""
    features: list[Feature] = []
    for name, column in values.drop(columns=place).items():
        if column.dtype == "category":
            features += _category(name, values)
        elif column.abs().max() > LARGEST:
            raise ValueError(f"The column {name!r} has a number too large to use. Rescale it.")
        elif standardise:
            features.append(_measurement(name, values))
        else:
            features.append(replace(_centred(Feature([name]), values, tame=False), scale=1.0))
    if len(features) > MOST_FEATURES:
        raise ValueError(f"At most {MOST_FEATURES:,} columns can drive. Choose some with columns=.")
    features, copies = _share_votes(features, values) if standardise else (features, {})
    if place:
        axes = [_centred(Feature(place, kind), values) for kind in "xyz"]
        # One scale keeps the map's shape, and gives it the two votes of its two columns.
        scale = float(np.sqrt(sum(_fenced(axis.raw(values)).var() for axis in axes) / 2)) or 1
        features += [replace(axis, spread=scale, scale=scale, limit=EXTREME) for axis in axes]
    return features, copies


def _fenced(x: np.ndarray) -> np.ndarray:
    """The values present, with wild ones pulled in so that they cannot inflate a statistic."""
    x = x[~np.isnan(x)]
    low, high = np.quantile(x, [0.05, 0.95])
    return x.clip(2 * low - high, 2 * high - low) if high > low else x


def _centred(feature: Feature, values: pd.DataFrame, tame: bool = True) -> Feature:
    x = _fenced(feature.raw(values)) if tame else feature.raw(values)
    spread = float(np.nanstd(x)) if np.nanmax(x) > np.nanmin(x) else 1.0
    return replace(feature, offset=float(np.nanmean(x)), spread=spread, scale=spread)


def _measurement(name: str, values: pd.DataFrame) -> Feature:
    feature, x = Feature([name]), values[name].dropna().to_numpy()
    x = x[x == _fenced(x)]  # a few wild values are not a tail
    if np.ptp(x) > 1e-9 * np.abs(x).max() and skew(x) > SKEWED:
        # Tying the knee to the column's own size makes its unit irrelevant.
        feature = Feature([name], "log", knee=float(np.median(np.abs(x[x != 0]))) / 4)
    feature = _centred(feature, values)
    z = deviations([feature], values)
    return replace(feature, limit=max(_cap(z[z > LIMIT]), _cap(-z[z < -LIMIT])))


def _cap(far: np.ndarray) -> float:
    """The cap for one side, given the deviations past ``LIMIT``. It gives way to a real group."""
    # A tail starts at the limit, slips scatter, and a code such as 999 has no spread at all.
    low, high = np.quantile(far, [0.25, 0.75]) if len(far) >= 2 * CROWD else (0, 0)
    return float(np.ceil(high + LIMIT)) if low > APART and 0 < high - low < LIMIT else LIMIT


def _category(name: str, values: pd.DataFrame) -> list[Feature]:
    """Yes-or-no features. They are not standardised, which would make rare values loud."""
    levels = [Feature([name], "level", level=text) for text in common_levels(values[name], SHARED)]
    if not levels:
        raise ValueError(f"The column {name!r} holds no numbers, and no common category. Omit it.")
    # At this scale an even split in two has the variance of one measurement.
    return [replace(_centred(level, values, tame=False), scale=0.5**0.5) for level in levels]


def _share_votes(
    features: list[Feature], values: pd.DataFrame
) -> tuple[list[Feature], dict[str, list[str]]]:
    """Shrink near-copies of a column until together they weigh as much as one."""
    z = deviations(features, values.iloc[:: len(values) // 5000 + 1]).clip(-EXTREME, EXTREME)
    alike = pd.DataFrame(z).corr(min_periods=10).abs().to_numpy() > NEAR_COPY
    names = np.array([feature.columns[0] for feature in features], dtype=object)
    shared, copies = [], {}
    for index, (feature, name) in enumerate(zip(features, names, strict=True)):
        if others := [other for other in dict.fromkeys(names[alike[index]]) if other != name]:
            copies[name] = others
        shared.append(replace(feature, scale=feature.scale * (1 + len(others)) ** 0.5))
    return shared, copies


def read_values(
    table: Table, columns: Mapping[Any, Hashable], categories: Mapping[str, Collection[str]]
) -> tuple[pd.DataFrame, list[str]]:
    """These columns, under their keys, as finite floats or as categoricals of text; and notes.

    ``categories`` holds the keys of the latter, each with its levels if a model knows them.
    """
    values, notes = {}, []
    for key, name in columns.items():
        if key in categories:
            values[key] = _as_levels(without_gaps(table.frame[name], categories[key]))
        else:
            numbers, more = table.as_numbers(name)
            values[key] = np.where(np.isfinite(numbers), numbers, np.nan)
            notes += more
    return pd.DataFrame(values, pd.RangeIndex(len(table.frame)), copy=False), notes


def without_gaps(column: pd.Series, levels: Collection[str] = ()) -> pd.Series:
    """The column with NA and the like made missing. Among ``levels`` such as EU, NA is a place."""
    if not (gaps := column.isin(GAPS)).any():
        return column
    others = [str(level) for level in levels or column[~gaps].dropna().unique()[:100]]
    coded = 2 * sum(bool(re.fullmatch("[A-Z]{2,5}", level)) for level in others) > len(others)
    return column.mask(gaps & ~column.isin(["NA"] * coded))


def _as_levels(column: pd.Series) -> pd.Categorical:
    """The column as categories, in which 1.0 is 1 and capitals make no difference."""
    codes, found = pd.factorize(column.astype("string") if column.dtype == object else column)
    texts = pd.Series([str(cell).strip().removesuffix(".0") for cell in found], dtype=object)
    merged, _ = pd.factorize(texts.str.casefold().replace("", None))
    spellings = texts[merged >= 0].groupby(merged[merged >= 0]).first()
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(spellings, dtype=str))
