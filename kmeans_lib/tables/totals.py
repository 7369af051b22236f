"""Find the rows that hold the sums or means of other rows."""

import numpy as np

from kmeans_lib.tables.cells import Text, is_filled, matches, mentions
from kmeans_lib.tables.names import counted

SUMS = r"(?:sub-?)?total[es]?|sum|\w*summe|suma|som|\w*gesamt\w*"
STEMS = (b"total", b"sum", b"som", b"gesamt", b"average", b"avg", b"mean")
NAMED = rf"(?i)\b(?:{SUMS}|average|avg|mean)\b"
JUST_THE_NAME = rf"(?i)^\s*(?:grand )?(?:{SUMS}|average|avg|mean):?\s*$"
ROUNDING = 0.01  # how far a named total may be from the sum of rounded cells
LABEL_COLUMNS = 3  # a total's name is in one of the first few columns of text
MOST_BLANKS = 300  # more rows than this with no text are gaps, not nameless subtotals
REACH = 100  # how many earlier totals a total may span, unless it spans them all


def find_totals(
    labels: list[Text], numbers: list[np.ndarray], rows: np.ndarray, notes: list[str]
) -> np.ndarray:
    """Which rows add up others? ``rows`` are their places in the file, for the ``notes``."""
    named, plainly = np.zeros((2, len(rows)), dtype=bool)
    if not numbers:
        return named
    blank = np.full(len(named), bool(labels))
    for column in labels[:LABEL_COLUMNS]:
        blank &= ~is_filled(column)
        if mentions(column, *STEMS):
            named |= matches(column, NAMED)
            plainly |= matches(column, JUST_THE_NAME)
    blank &= blank.sum() <= MOST_BLANKS
    suspect, totals = named | blank, np.zeros_like(named)
    if suspect.any() or _comes_to(numbers, 1):
        totals = _add_up(numbers, suspect, named, plainly)
    if not totals[-1] and _comes_to(numbers, 2):  # subtotals, whatever they are called
        every = _add_up(numbers, np.ones_like(named), named, plainly)
        totals = every if every[-1] else totals
    if (named & ~totals).any():  # some reports put a total above its rows
        upturned = [values[::-1] for values in numbers]
        totals |= _add_up(upturned, named[::-1], named[::-1], plainly[::-1])[::-1] & named
    kept = "Kept {} named like a total that does not add up, from row {}. Check it."
    for found, note in (totals, "Left out {} of totals, from row {}."), (plainly & ~totals, kept):
        notes += [note.format(counted(found.sum(), "row"), row + 1) for row in rows[found][:1]]
    return totals


def _comes_to(numbers: list[np.ndarray], times: int) -> bool:
    """Do the other rows come to so many times the last?"""
    filled = [values for values in numbers if abs(values[-1]) > 0]
    return bool(filled) and all(np.isclose(np.nansum(x[:-1]), times * x[-1]) for x in filled)


def _add_up(
    numbers: list[np.ndarray], suspect: np.ndarray, named: np.ndarray, plainly: np.ndarray
) -> np.ndarray:
    """Test each suspect row, and the last, against the rows back to each earlier total."""
    rows = np.union1d(np.flatnonzero(suspect), [len(named) - 1])
    own = np.column_stack([*(values[rows] for values in numbers), np.ones(len(rows))])
    own[~np.isfinite(own)] = 0
    # The sums of the rows above each suspect, and in the last place the count of those rows.
    sums = (np.where(np.isfinite(values), values, 0.0).cumsum()[rows] for values in numbers)
    above = np.column_stack([*sums, rows + 1]) - own
    totals, left_out, boundaries = np.zeros_like(named), 0.0, [np.zeros(len(numbers) + 1)]
    for row, values, running in zip(rows, own, above, strict=True):
        spans = running - left_out - np.array(boundaries[:1] + boundaries[-REACH:])
        fewest = 1 if named[row] else 2 if suspect[row] else 5  # rows, to rule out chance
        if _matches_one(values[:-1], spans[spans[:, -1] >= fewest], named[row], plainly[row]):
            boundaries.append(running - left_out)
            totals[row], left_out = True, left_out + values
    return totals


def _matches_one(values: np.ndarray, spans: np.ndarray, named: bool, plainly: bool) -> bool:
    """Are the values the sums, or the means, of one of these spans of rows?"""
    values, sums, counts = values[values != 0], spans[:, :-1][:, values != 0], spans[:, -1:]
    exact = np.isclose(values, sums, rtol=1e-9, atol=0)
    if not named:
        return len(values) > 1 and bool(exact.all(axis=1).any())
    near = exact | np.isclose(values, sums, rtol=ROUNDING, atol=0) & (counts > 1)
    if len(values) == 1 and not plainly:
        return bool(exact.any())
    if plainly:
        near |= np.isclose(values, sums / counts, rtol=ROUNDING, atol=0) & (counts > 1)
    # A firm called Total may fit one column by chance, but not most, nor exactly.
    most = 2 * near.sum(axis=1) > len(values)
    return bool(most.any() or (plainly & exact & (counts > 2)).any())
