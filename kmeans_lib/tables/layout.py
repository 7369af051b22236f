"""Find the table among a file's cells. A row stays unless it is certainly not data."""

import re
from collections.abc import Hashable
from statistics import mode
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from kmeans_lib.tables.cells import Cells, is_filled
from kmeans_lib.tables.names import counted, tidy_name, unique_names
from kmeans_lib.tables.spelling import is_number, is_word

Header = int | Literal["auto"] | None

LOOK = 60  # rows examined at each end
REMARK = re.compile(
    r"(?i)((source|note)s?( \S+)?|quelle|fuente|exported.*|generated.*) ?:|[*†©#]+ |```|.*:$"
)
PHRASE = re.compile(r"(\S+ ){3}|.*: |\W")
UNITS = re.compile(
    r"(?i)[(\[]?((in )?([%$€£#]|°.?|[kcmµn]?[mgsl][23²³]?|k?wh?|k?pa|h|min|in|ft|lbs?|usd|eur|gbp"
    r"|units?|years?|days?|count|mol)/?)+[)\]]?"
)


def find_table(
    cells: Cells, header: Header, notes: list[str]
) -> tuple[Cells, np.ndarray, list[Hashable]]:
    """The cells of data, their rows in the file, and the columns' names. Adds to ``notes``."""
    if not (header in ("auto", None) or (type(header) is int and header >= 0)):
        raise ValueError(f"header must be a row's number from 0, or None, not {header!r}.")
    filled = np.zeros(len(cells.text), bool)
    for text in cells.text.columns:
        filled |= filled.all() or is_filled(text)
    rows = np.flatnonzero(filled)
    if len(rows) == 0:
        raise ValueError("The file is empty. Check the step that saved it.")
    if isinstance(header, int) and header not in rows:
        raise ValueError(f"header={header} is an empty row. Rows count from 0, empty ones too.")

    ends = Ends(cells, rows[rows.searchsorted(header) :] if isinstance(header, int) else rows)
    names_row, first = ends.head(header)
    above, body, below = np.split(rows, rows.searchsorted([first, ends.last_row(first) + 1]))
    repeats = body[:0]
    if names_row is not None and ends.numeric:
        repeats = _repeats(cells, names_row, body)
        body = np.setdiff1d(body, repeats, assume_unique=True) if len(repeats) else body
    if len(body) == 0:
        raise ValueError("The file has no data rows. If its one row is data, pass header=None.")
    for row, texts in cells.rows(body[1:][np.diff(body) > 1][:LOOK]).items():
        if len({texts[c] for c in ends.numeric if is_word(texts[c])}) == len(ends.numeric) > 1:
            raise ValueError(f"Row {row + 1} starts a second table. Give each a file or sheet.")

    left_out = {"above": above[above != names_row], "within": repeats, "below": below}
    for place, gone in left_out.items():
        for row, texts in cells.rows(gone[:1]).items():
            notes.append(
                f"Left out {counted(len(gone), 'row')} {place} the data, from row {row + 1}: "
                f"{tidy_name(' '.join(texts))[:50]!r}."
            )
    if names_row is None and header == "auto":
        notes.append(f"Found no column names. If row {first + 1} has them, pass header={first}.")
    names = [] if names_row is None else ends.top[names_row][: cells.widths[names_row]]
    data = cells.take(body)
    named = {at: tidy_name(name) for at, name in enumerate(_align(data, body, names, notes))}
    kept = [at for at, text in enumerate(data.text) if named.get(at) or is_filled(text).any()]
    stored = None if data.stored is None else data.stored[:, kept]
    unique = unique_names(named.get(at) or f"column {n}" for n, at in enumerate(kept, start=1))
    return data._replace(text=data.text.select(kept), stored=stored), body, unique


class Ends:
    """The first and last filled rows, which is where titles, headings and notes are."""

    def __init__(self, cells: Cells, rows: np.ndarray) -> None:
        near = list(cells.rows(np.union1d(rows[:LOOK], rows[-LOOK:])).items())
        self.cells, self.top, self.end = cells, dict(near[:LOOK]), dict(near[-LOOK:])
        records = [row for row in self.top.values() if any(map(is_number, row))]
        self.numeric, self.used = [], []  # the columns that are mostly numbers, and mostly filled
        for at, column in enumerate(zip(*(records or [*self.top.values()])[-20:], strict=True)):
            if sum(map(is_number, column)) > sum(map(is_word, column)):
                self.numeric.append(at)
            if 2 * column.count("") <= len(column):
                self.used.append(at)
        self.used = self.used or [0]

    def numbers(self, row: list[str]) -> dict[int, str]:
        """The row's numbers, in the columns where numbers belong."""
        return {column: row[column] for column in self.numeric if is_number(row[column])}

    def words(self, row: list[str]) -> list[str]:
        """The row's words, in the columns where numbers belong."""
        return [row[column] for column in self.numeric if is_word(row[column])]

    def fills(self, row: list[str], spare: int = 0) -> bool:
        """Does the row fill most of the table's columns, if the first ``spare`` count as filled?"""
        return 2 * (spare + sum(row[c] != "" for c in self.used[spare:])) > len(self.used)

    def head(self, header: Header) -> tuple[int | None, int]:
        """The row of names, if there is one, and the first row of data."""
        top = self.top
        names = self._find_names() if header == "auto" else header
        if names is None:
            first = next(filter(self._is_record, top), min(top))
            if header == "auto":
                self._check_not_one_column(first)
            return None, first
        last = names
        for row in range(names + 1, names + 4):
            if row not in top or self.numbers(top[row]):
                break
            last = row if self._is_heading(top[row]) else last
        if header == "auto" and last == names + 1:
            # Statistical offices put codes such as LB0513 above the names that people can read.
            codes = [c for c in self.used if re.fullmatch(r"[A-Z]+\d[\dA-Z_]{3,}", top[names][c])]
            plain = {top[last][column] for column in self.used} - {""}
            if 2 * len(codes) > len(self.used) and len(plain) > 0.9 * len(self.used):
                names = last
        return names, last + 1

    def _is_record(self, at: int) -> bool:
        row, full_width = self.top[at], self.cells.widths[at] > self.used[-1]
        sparse = full_width and len(self.numbers(row)) > 1 and not any(map(is_word, row))
        return sparse or self.fills(row)

    def _find_names(self) -> int | None:
        """The row with the most names among those above the data."""
        top, candidates, run = self.top, [], 0
        starts = [row[0] for row in top.values()][:3]
        if self.numeric == [0] and starts in (["", "0", "1"], ["", "1", "2"]):
            return min(top)  # text beside the row numbers that pandas and R add
        for at, row in top.items():
            numbers = self.numbers(row)
            if numbers and self.fills(row) and not run and self._numbers_are_names(at):
                return at
            if len(self.words(row)) > len(numbers) or not self.numeric:
                run = 0
                if self.fills(row, spare=1):  # an index often has no name
                    candidates.append(at)
            elif numbers:
                run += 1
                # Details such as "Rows: 150" hold a number too, but are narrow and few.
                if run == 3 or (self.fills(row) and sum(map(bool, row)) > 2):
                    break

        def names_in(at: int) -> int:
            return len({top[at][c] for c in self.used[1:] or range(len(top[at]))} - {""})

        # A title is often set apart by an empty row, or marked as a comment or a label.
        likely = [at for at in candidates if at + 1 in top and not re.match("# |.*:$", top[at][0])]
        return max(likely or candidates, key=names_in, default=None)

    def _numbers_are_names(self, at: int) -> bool:
        """Are the row's numbers column names, such as years, rather than data?"""
        numbers = self.numbers(self.top[at])
        below = [row[column] for n, row in self.top.items() if n > at for column in numbers]
        above = [len(self.words(row)) for n, row in self.top.items() if n < at]
        names = pd.to_numeric(list(numbers.values()), errors="coerce")
        steps = np.diff(names)
        if not below or len(self.numeric) in above or not ((steps > 0).all() or (steps < 0).all()):
            return False
        values = pd.to_numeric(below, errors="coerce").reshape(-1, len(names))
        whole = all(map(str.isdigit, numbers.values()))
        years = whole and 1900 <= names.min() <= names.max() <= 2100
        counting = whole and len(names) > 1 and (steps == 1).all()
        if years and len(names) > 1 and ((values >= 1900) & (values <= 2100)).mean() < 0.5:
            return True
        if counting and (self.words(self.top[at]) or (np.modf(values)[0] % 1 > 0).mean() > 0.5):
            return True
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        far = (names > 2 * high - low) | (names < 2 * low - high)
        unlike = (years or len(names) > 2) and far.mean() > 0.6
        if len(values) > 5 and (unlike or (counting and len(names) > 3 and names[0] <= 1)):
            raise ValueError(
                f"The numbers in row {at + 1} could be column names or data. If they are names, "
                f"pass header={at}. If they are data, pass header=None."
            )
        return False

    def _is_heading(self, row: list[str]) -> bool:
        """Does a row with no numbers describe the columns, as units or a survey's questions do?"""
        words, numeric, used = self.words(row), self.numeric, self.used
        nameless = not any(row[c] for c in {used[0], *set(used).difference(numeric)})
        units = 2 * sum(UNITS.fullmatch(word) is not None for word in words) > len(words)
        # A record that lacks its numbers repeats one excuse. Headings all differ.
        labels = len(set(words)) > max(2 if numeric == used else 4, 0.9 * len(numeric))
        rule = re.fullmatch(r"[-=+:]*---?[-=+:]*", "".join(row)) is not None
        questions = any(re.search(r"\w \w+\?$", word) for word in words)
        json = all(re.fullmatch(r'\{".*\}', row[column]) for column in used)
        return nameless or units or labels or rule or questions or json

    def _check_not_one_column(self, first: int) -> None:
        """One name above 1,5 and 2,25 may be a title above two columns, or the name of one."""
        lines = [",".join(row) for at, row in self.top.items() if at >= first]
        titled = first - 1 in self.top and self.cells.widths[first - 1] == 1
        if self.cells.sep == "," and titled and all(re.fullmatch(r"-?\d+,\d*", x) for x in lines):
            raise ValueError(
                f"Row {first + 1} is ambiguous: {lines[0]!r} could be one number or two. "
                "For one column with decimal commas, pass sep=';'. For two, pass header=None."
            )

    def last_row(self, first: int) -> int:
        """The last row of data. A row with a name and no numbers is data, and a remark is not."""
        last, undecided = max(self.end), False
        for at in (at for at in reversed(self.end) if at > first):
            row, after_gap = self.end[at], at - 1 not in self.end
            filled, has_numbers = list(filter(None, row)) or [""], bool(self.numbers(row))
            narrow = len(filled) < len(self.used) and (len(filled) <= 2 or not has_numbers)
            misplaced = row.index(filled[0]) in self.numeric
            marked = REMARK.match(filled[0]) is not None
            signs = marked + misplaced + narrow + (marked and after_gap)
            if not is_word(filled[0]) or (has_numbers and signs < 2):
                break
            unsplit = self.cells.widths[at] == 1 and PHRASE.match(filled[0])
            certain = marked or (len(filled) == 1 < len(self.used) and (misplaced or unsplit))
            # A row that is undecided is a note only if an empty row parts it from the data.
            undecided = not ((after_gap and (narrow or marked)) or (certain and not undecided))
            last = last if undecided else at - 1
        return last


def _repeats(cells: Cells, names_row: int, rows: np.ndarray) -> np.ndarray:
    """The rows that repeat the header, as when files have been joined."""
    for text in cells.text.columns:
        rows = rows[pc.equal(text, text[names_row]).to_numpy()[rows]] if len(rows) else rows
    return rows


def _align(body: Cells, rows: np.ndarray, names: list[str], notes: list[str]) -> list[str]:
    """The names, in line with their columns. Refuses rows whose cells may have slipped sideways."""
    texts, widths = body.text.columns, body.widths
    width = len(names) or mode(widths[:LOOK].tolist())
    spilt = np.zeros(len(rows), bool)
    for text in texts[width:]:
        spilt |= is_filled(text)
    one_more = width > 1 and spilt.any() and (widths == width + 1).all()
    if one_more and len(texts[0].unique()) == len(rows) and spilt.mean() > 0.5:
        notes.append("The header is one name short, so the first column was taken as row names.")
        names = ["", *names]
    elif spilt.any():
        raise ValueError(
            f"Row {rows[spilt][0] + 1} has {widths[spilt][0]} cells, but the table has {width}. "
            f"Put quotes round any cell that holds {body.sep!r}, or pass the right sep= or header=."
        )
    named = max((place for place, name in enumerate(names, start=1) if name), default=width)
    if len(short := rows[widths < named]):
        if body.sep == " ":
            raise ValueError(f"Row {short[0] + 1} lacks a cell, and spaces do not show which.")
        notes.append(
            f"Found {counted(len(short), 'row')} with too few cells, first row {short[0] + 1}. "
            "Their last cells count as missing."
        )
    return names
