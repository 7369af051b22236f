"""Make a table ready for k-means, and put into words what was done and what looked wrong."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from kmeans_lib.segments import features
from kmeans_lib.segments.features import Feature as Feature  # where 2.0.0's pickles look for it
from kmeans_lib.segments.roles import DRIVES, LEFT_OUT, Role, find_place, repeated_people
from kmeans_lib.tables.names import counted
from kmeans_lib.tables.reading import Table

FEW_ROWS = 40  # under this, halves of the table are too small to test much
MOST_NOTES = 6  # on outliers
STEPS = {
    "number": "standardised",
    "log": "long tail tamed by a logarithm; standardised",
    "level": "each common value made a yes-or-no feature",
    **dict.fromkeys("xyz", "used as a place, by distance on the ground"),
}


class Prepared:
    """The ``values`` of the ``placed`` rows, their ``features``, and their deviations ``z``."""

    def __init__(self, table: Table, roles: dict[Hashable, Role], standardise: bool) -> None:
        self.table, self.roles, self.standardise = table, roles, standardise
        kept = {str(name): name for name, role in roles.items() if role.role != LEFT_OUT}
        categories = {key: () for key, name in kept.items() if roles[name].category}
        values, misread = features.read_values(table, kept, categories)
        self.drivers = [key for key, name in kept.items() if roles[name].role == DRIVES]
        driving = values[self.drivers]
        place = find_place(driving) if standardise else []
        self.features, self.copies = features.fit_features(driving, standardise, place)
        self.placed, unplaced = features.placeable(driving)
        self.values, self.gaps = values[self.placed], driving.isna()[self.placed]
        self.z = features.deviations(self.features, self.values)
        self.notes = repeated_people(table.frame, roles) + table.notes + misread
        self.notes += [*self._outliers(), *self._cautions(), *unplaced]

    def account(self) -> pd.DataFrame:
        """A row for each column of the table: its ``role``, what was ``done``, and ``why``."""
        done, gaps = {}, self.gaps.sum()
        for feature, column in zip(self.features, self.z.T, strict=True):
            as_it_is = feature.measures and not self.standardise
            steps = ["used as it is" if as_it_is else STEPS[feature.kind]]
            if others := self.copies.get(feature.columns[0]):
                more = f" and {len(others) - 3} more" if len(others) > 3 else ""
                steps.append(f"shares one vote with {', '.join(others[:3])}{more}")
            if feature.measures and (capped := np.sum(abs(column) > (feature.limit or np.inf))):
                steps.append(f"{counted(capped, 'far value')} capped")
            for name in feature.columns:
                filled = [f"{counted(gaps[name], 'gap')} filled"] if gaps[name] else []
                done[name] = "; ".join(steps + filled)
        rows = [(role.role, done.get(str(name), ""), role.why) for name, role in self.roles.items()]
        index = pd.Index(list(self.roles), name="column", tupleize_cols=False)
        return pd.DataFrame(rows, index, ["role", "done", "why"])

    def _outliers(self) -> list[str]:
        notes = []
        for feature, column in zip(self.features, self.z.T, strict=True):
            if feature.measures and (extreme := np.sum(abs(column) > features.EXTREME)):
                name, farthest = feature.columns[0], np.nanargmax(abs(column))
                row, value = self.values.index[farthest], self.values[name].iloc[farthest]
                kind = "far-off row" if (feature.limit or 0) > features.LIMIT else "outlier"
                notes.append(
                    f"{name!r} has {counted(extreme, kind)}; the farthest is "
                    f"{value:,.7g}, in data row {row + 1:,}. Check that it is right."
                )
        more = f"{len(notes) - MOST_NOTES + 1} more columns have outliers."
        return [*notes[: MOST_NOTES - 1], more] if len(notes) > MOST_NOTES else notes

    def _cautions(self) -> Iterator[str]:
        votes = np.array([feature.spread / feature.scale for feature in self.features]) ** 2
        if len(self.drivers) > 1 and votes.max() > 0.9 * votes.sum():
            loudest = self.features[votes.argmax()].columns[0]
            yield f"{loudest!r} holds most of the variance, so it decides."
        if rows := self.gaps.any(axis=1).sum():
            most = f"most gaps are in {self.gaps.sum().idxmax()!r}"
            yield f"Placed {counted(rows, 'row')} with gaps by the values that are there ({most})."
        if len(self.values) < FEW_ROWS:
            yield f"With only {counted(len(self.values), 'row')}, any finding may be chance."
