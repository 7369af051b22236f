"""The segments of one table, and everything that can be done with them."""

import copy
import textwrap
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from kmeans_lib.segments import model, report
from kmeans_lib.segments.choose import Standing
from kmeans_lib.segments.describe import Description, sample_rows
from kmeans_lib.segments.features import CROWD
from kmeans_lib.segments.prepare import Prepared
from kmeans_lib.segments.roles import DRIVES
from kmeans_lib.segments.rules import find_rules
from kmeans_lib.tables.reading import TableLike
from kmeans_lib.tables.safe import FilePath, write_text
from kmeans_lib.tables.saving import save_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The layout of a pickle. Those from 2.0.0 have no version, and lack what follows from the rest.
PICKLE_VERSION = 2


class ClusteredTable:
    """What :func:`~kmeans_lib.cluster_table` found. Segments are numbered from 0, largest first.

    Attributes
    ----------
    labelled : DataFrame
        Every input row and column, in order, plus a nullable ``cluster``.
    k, names, sizes : int, dict, Series of shape (k,)
        The number of segments, and each one's name and number of rows.
    evidence : {"natural", "reproducible", "constructive"}
        Whether gaps part the segments; or at least other rows give the same ones; or neither.
    candidates : DataFrame
        Each k that was tried: its ``evidence``, the ``agreement`` between fits of separate
        halves of the rows, the ``smallest`` segment's share, and whether it is ``workable``.
    stability : Series of shape (k,)
        The mean overlap, from 0 to 1, between the two halves' versions of each segment.
    preparation : DataFrame
        For each input column: its ``role``, what was ``done`` to it, and ``why``.
    features, skipped : list, dict
        The columns that drive the segments, and why each other column does not.
    profiles : DataFrame of shape (k, features)
        Each segment's means in the original units; of a category, the commonest.
    medians, mixes : DataFrame
        Each number's median and each category's share, by segment and for the whole table.
    separation : Series
        The share of each column's variation that lies between segments, highest first.
    typical : DataFrame
        The three rows of ``labelled`` nearest each centre.
    rules : Rules
        A few if-then lines, with their ``accuracy`` on held-out rows.
    notes : list of str
        What was left out or presumed, and what may be distorting the fit.
    choice : Choice or None
        Unless k was given, what :func:`~kmeans_lib.choose_k` made of a sample. Its k may be 1.
    values : DataFrame
        The driving columns of the n rows that have a segment, in the original units.
    points : ndarray of shape (n, d)
        Those rows as k-means saw them: ``(value - offset) / scale``, after any logarithm, with
        far values capped and gaps filled from the row's centre.
    """

    def __init__(self, rows: Prepared, standing: Standing) -> None:
        table, self.source, self.standardised = rows.table, rows.table.source, rows.standardise
        self.labels, self.points = standing.labels, standing.points
        self.evidence, self.choice = standing.evidence, standing.choice
        self.candidates, self.preparation = standing.candidates, rows.account()
        remote = model.remoteness(rows.features, rows.z, standing.centres[self.labels])
        clusters = model.cluster_column(self.labels, rows.placed, table.frame.index)
        self.labelled, moved = model.with_clusters(table.given, clusters)

        drives = self.preparation.role == DRIVES
        self.values = rows.values[rows.drivers].set_axis(drives.index[drives].rename(None), axis=1)

        self.description = described = Description(rows.values, self.labels, rows.drivers)
        names = described.names()
        self.notes = list(dict.fromkeys(rows.notes + described.cautions() + moved))
        self.rules = find_rules(described.sample[rows.drivers], self.labels[described.rows], names)
        segments = pd.RangeIndex(len(names), name="cluster")
        self.stability = pd.Series(standing.stability, segments, name="stability")
        self.profiles = self.values.apply(_profile, args=(self.labels,)).set_axis(segments)

        # Typical rows have the fewest gaps, and then lie nearest their centres.
        order = pd.Series(np.lexsort([remote, rows.gaps.sum(axis=1), self.labels]))
        typical = order.groupby(self.labels[order]).head(3)
        self.typical = self.labelled.iloc[rows.values.index[typical]]
        self.model = model.SegmentModel(
            names=names,
            shares=(np.bincount(self.labels) / len(self.labels)).tolist(),
            features=rows.features,
            centres=standing.centres.tolist(),
            reach=1.2 * float(np.quantile(remote, 1 - model.BEYOND)),  # new rows fit a little worse
            gaps=rows.gaps.mean().to_dict(),
            formats={name: table.formats[name] for name in rows.drivers if name in table.formats},
        )
        self._summarise()

    def _summarise(self) -> None:
        """Set the attributes that follow from the others."""
        self.k, self.features, described = len(self.profiles), list(self.profiles), self.description
        self.sizes = pd.Series(np.bincount(self.labels), self.profiles.index, name="rows")
        self.skipped = self.preparation.why[self.preparation.role != DRIVES].to_dict()
        self.offset, self.scale = np.array([(f.offset, f.scale) for f in self.model.features]).T
        self.medians, self.separation = described.medians, described.separation
        self.mixes = described.typical.drop("", level=1, errors="ignore")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_version": PICKLE_VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if (version := state.pop("_version", 1)) > PICKLE_VERSION:
            raise ValueError("This result was saved by a later kmeans_lib. Upgrade to load it.")
        vars(self).update(state)
        if version == 1:
            self.labels = self.labelled["cluster"].dropna().to_numpy(dtype=int)
            self.description.drivers = list(map(str, self.profiles))
            self._summarise()

    @property
    def names(self) -> dict[int, str]:
        return dict(self.model.names)  # a copy, since only rename reaches all that holds them

    def rename(self, names: Mapping[int, str]) -> Self:
        """A copy with these names, which ``labelled`` then carries in a ``cluster name`` column."""
        if unknown := [number for number in names if number not in self.names]:
            raise ValueError(f"There is no segment {unknown[0]!r}: they are 0 to {self.k - 1}.")
        new = self.names | {int(number): str(name).strip() for number, name in names.items()}
        if len(set(new.values()) - {""}) < self.k:
            raise ValueError(f"Each segment needs a name of its own, but they would be {new}.")
        named, column = copy.copy(self), self.labelled["cluster"].map(new)
        named.labelled = self.labelled.assign(**{model.NAME_COLUMN: column})
        named.model, named.rules = replace(self.model, names=new), replace(self.rules, names=new)
        return named

    def predict(self, table: TableLike, **options: Any) -> pd.Series:
        """The nearest segment (rows,) for each new row: see :meth:`SegmentModel.predict`."""
        return self.model.predict(table, **options)

    def flatten(self, size: int) -> tuple[np.ndarray, np.ndarray, float]:
        """About ``size`` rows, their first two principal components, and the variance kept."""
        rows = np.sort(sample_rows(self.labels, size))
        some = self.points[rows]
        if min(some.shape) < 2 or not np.ptp(some, axis=0).any():
            jitter = np.random.default_rng(0).uniform(0, np.ptp(some) / 5, len(rows))
            return rows, np.column_stack([some[:, 0], jitter]), 1.0
        pca = PCA(2, random_state=0)
        return rows, pca.fit_transform(some), float(pca.explained_variance_ratio_.sum())

    def plot(self) -> "Figure":
        """Draw a map of the rows above a chart of the profiles, and return the figure."""
        from kmeans_lib.plots.tables import plot_table

        return plot_table(self)

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write ``labelled`` to a .csv, .tsv or .xlsx file, with cells as they came.

        An earlier save that nobody has edited is replaced. Any other file is replaced only with
        ``overwrite=True``, and the file that was read never is. So too for the report and model.
        """
        for note in save_table(self.labelled, Path(path).expanduser(), self.source, overwrite):
            warnings.warn(note, stacklevel=2)

    def report(self, path: FilePath, *, rows: bool = True, overwrite: bool = False) -> None:
        """Write one self-contained HTML page. With ``rows=False`` it shows no row of the data."""
        page, file = report.page(self, rows), Path(path).expanduser()
        if file.suffix.lower() in (".pdf", ".docx", ".pptx", ".xlsx"):
            raise ValueError("The report is a web page: end its name in .html. It prints to PDF.")
        write_text(file, page, overwrite=overwrite, kind="report", source=self.source)

    def save_model(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write the JSON file that :func:`~kmeans_lib.load_model` reads. It holds no row."""
        for segment in np.flatnonzero(self.sizes < CROWD):
            if not np.ptp(self.points[self.labels == segment], axis=0).any():
                raise ValueError(
                    f"The model was not saved: segment {segment} is a single row, which its "
                    "centre would give away. Lower k, or remove that row."
                )
        text, file = self.model.to_json(), Path(path).expanduser()
        write_text(file, text, overwrite=overwrite, kind="model", source=self.source)

    def __repr__(self) -> str:
        lines = [f"{j}. {self.names[j]} ({size:,} rows)" for j, size in self.sizes.items()]
        parts = [report.finding(self), lines, [f"- {note}" for note in self.notes]]
        wrapper = textwrap.TextWrapper(88, subsequent_indent="  ")
        return "\n\n".join("\n".join(map(wrapper.fill, part)) for part in parts if part)

    def _repr_html_(self) -> str:
        return report.summary(self)


def _profile(column: pd.Series, labels: np.ndarray) -> pd.Series:
    if column.dtype == "category":
        return column.groupby(labels).agg(lambda part: part.value_counts().idxmax())
    return column.groupby(labels).mean()
