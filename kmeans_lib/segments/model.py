"""What is kept for next month: the recipe and the centres, with no row of the data."""

import hashlib
import json
import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binom

from kmeans_lib.segments.features import Feature, deviations, placeable, read_values, to_points
from kmeans_lib.tables.names import find_columns, unique_names
from kmeans_lib.tables.reading import Table, TableLike, load
from kmeans_lib.tables.safe import FilePath

FORMAT, VERSION = "kmeans_lib segments", 1
LARGEST_FILE = 100_000_000
NAME_COLUMN = "cluster name"
BEYOND = 0.01  # the share of the fitted rows that lie farther from their centre than ``reach``
# New rows have drifted if this share is beyond reach or has new gaps, or if a column's average
# has moved by this many standard deviations, besides what chance allows.
DRIFTED, MOVED = 0.1, 0.5


@dataclass(frozen=True, repr=False)
class SegmentModel:
    """Places new rows in segments. Get one from :func:`~kmeans_lib.load_model`.

    Attributes
    ----------
    names : dict
        Each segment's name, by its number.
    shares : list of float
        Each segment's share of the fitted rows.
    """

    names: dict[int, str]
    shares: list[float]
    features: list[Feature]
    centres: list[list[float]]
    reach: float
    gaps: dict[str, float]
    formats: dict[str, Any]

    def __repr__(self) -> str:
        return f"SegmentModel({self.names})"

    def predict(self, table: TableLike, **options: Any) -> pd.Series:
        """The nearest segment (rows,) for each new row; missing if it has too little to go on.

        Columns are matched by name, and prepared exactly as in the fit. It warns if the rows no
        longer look like the old ones. ``options`` are those of :func:`~kmeans_lib.read_table`.
        """
        clusters, notes = self.place(load(table, formats=self.formats, **options))
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return clusters

    def place(self, table: Table) -> tuple[pd.Series, list[str]]:
        """The segments (rows,) of a loaded table, and what :meth:`predict` would warn of."""
        found = dict(zip(self.gaps, find_columns(table.frame, self.gaps), strict=True))
        categories: dict[str, list[str]] = {}
        for feature in self.features:
            if feature.kind == "level":
                categories.setdefault(feature.columns[0], []).append(feature.level)
        values, notes = read_values(table, found, categories)
        placed, unplaced = placeable(values)
        z = deviations(self.features, values[placed])
        labels = nearest(to_points(self.features, z), np.array(self.centres))
        if placed.any() and (signs := list(dict.fromkeys(self._drift(z, labels, values[placed])))):
            notes.append(
                f"These rows do not look like the ones that were segmented: {'; '.join(signs[:6])}"
                ". Check the units, or segment afresh."
            )
        return cluster_column(labels, placed, table.frame.index), unplaced + notes

    def _drift(self, z: np.ndarray, labels: np.ndarray, values: pd.DataFrame) -> Iterator[str]:
        n = len(z)
        far = (remoteness(self.features, z, np.array(self.centres)[labels]) > self.reach).sum()
        if far > DRIFTED * n and binom.sf(far - 1, n, BEYOND) < 0.02:
            yield f"{far / n:.0%} are far from every segment"
        for feature, (_, column) in zip(self.features, pd.DataFrame(z).items(), strict=True):
            if (abs(move := column.mean()) - MOVED) * np.sqrt(column.count()) > 4:
                way = "higher than before" if move > 0 else "lower than before"
                way = way if feature.measures else "differently spread"
                yield f"{feature.columns[0]!r} is {way}"
        for name, share in values.isna().mean().items():
            if share > self.gaps[name] + DRIFTED + 2 / np.sqrt(n):
                yield f"{name!r} is empty in {share:.0%} of them"

    def to_json(self) -> str:
        """The text that :func:`~kmeans_lib.load_model` reads."""
        fields = asdict(self)
        head = {"format": FORMAT, "version": VERSION, "names": fields.pop("names")}
        whole = head | {"checksum": _checksum(fields), "model": fields}
        return json.dumps(whole, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def load_model(path: FilePath) -> SegmentModel:
    """Read a model that ``save_model`` wrote. Only its names may have been edited."""
    file = Path(path).expanduser()
    try:
        stored = json.loads(file.read_bytes()) if file.stat().st_size <= LARGEST_FILE else None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{file.name} is damaged, or is not a model: it is not JSON.") from error
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise ValueError(f"{file.name} is not a model that save_model wrote.")
    if isinstance(version := stored.get("version"), int) and version > VERSION:
        raise ValueError(f"{file.name} is from a newer kmeans_lib (format {version}). Upgrade it.")
    try:
        fields, names = stored["model"], stored["names"]
        if version != VERSION or stored["checksum"] != _checksum(fields):
            raise ValueError("The checksum does not match.")
        names = {number: str(names[str(number)]) for number in range(len(fields["centres"]))}
        features = [Feature(**feature) for feature in fields["features"]]
        return SegmentModel(names=names, **fields | {"features": features})
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{file.name} is damaged: more than the wording of its names has changed since it "
            "was saved. Restore it, or segment the table again."
        ) from error


def _checksum(fields: Any) -> str:
    # Editors and other tools may reorder keys, or write 1.0 as 1.
    plain = json.loads(json.dumps(fields), parse_int=float)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each point's nearest centre (n,), judged by the coordinates that the point has."""
    known = ~np.isnan(points)
    return (known @ (centres**2).T - np.where(known, points, 0) @ (2 * centres.T)).argmin(axis=1)


def remoteness(features: list[Feature], z: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Each row's mean squared difference (n,) from its ``own`` centre (n, d), before capping."""
    offsets = z * [feature.spread / feature.scale for feature in features]
    offsets -= own
    offsets[gaps := np.isnan(z)] = 0
    return np.einsum("nd,nd->n", offsets, offsets) / np.maximum((~gaps).sum(axis=1), 1)


def cluster_column(labels: np.ndarray, placed: np.ndarray, index: pd.Index) -> pd.Series:
    """The ``labels`` of the ``placed`` rows, as a column that is missing for the others."""
    column = pd.Series(pd.NA, index, "Int64", "cluster")
    column.array[placed] = labels
    return column


def with_clusters(given: pd.DataFrame, clusters: pd.Series) -> tuple[pd.DataFrame, list[str]]:
    """The table with its ``cluster`` column, and a note on any column that had to make way."""
    taken = [name for name in ("cluster", NAME_COLUMN) if name in given]
    moved = {name: unique_names([*given, f"{name} before"])[-1] for name in taken}
    notes = [f"The table's own {old!r} column is now called {new!r}." for old, new in moved.items()]
    # The copy joins a wide table's columns up, without which pandas warns.
    return given.rename(columns=moved).copy().assign(cluster=clusters.array), notes
