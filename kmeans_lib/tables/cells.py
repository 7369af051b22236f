"""A file's cells as text. They stay in Arrow's memory, which is far smaller than Python's."""

import mmap
from collections.abc import Hashable, Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Bytes = bytes | mmap.mmap
Text: TypeAlias = pa.ChunkedArray  # a column of strings, with "" for an empty cell
Texts = dict[Hashable, tuple[Text, np.ndarray | None]]  # columns, with any stored values

MAX_BYTES = 1_000_000_000
BLOCK = 2**20  # bytes to work on at a time, which fit in a processor's cache
SPACES = (b" ", b"\t", b"\n", b"\xa0", b"\x80")  # the last two are in the spaces outside ASCII
FEW_RUNS = 200  # up to this many stretches of rows are sliced; more are quicker to copy


class Cells(NamedTuple):
    """A grid of cells, before anyone has asked what they mean."""

    text: pa.Table
    widths: np.ndarray  # how many cells each row had, before it was padded
    sep: str | None = None  # a text file's separator
    stored: np.ndarray | None = None  # a workbook's own numbers, dates and text

    def take(self, rows: np.ndarray) -> "Cells":
        """These rows. Their text is not copied if they lie in a few stretches."""
        breaks = np.flatnonzero(np.diff(rows) != 1) + 1
        if len(rows) and len(breaks) < FEW_RUNS:
            runs = np.split(rows, breaks)
            text = pa.concat_tables(self.text.slice(run[0], len(run)) for run in runs)
        else:
            text = self.text.take(rows)
        stored = None if self.stored is None else self.stored[rows]
        return Cells(text, self.widths[rows], self.sep, stored)

    def rows(self, rows: np.ndarray) -> dict[int, list[str]]:
        """A few rows as trimmed strings, by row number."""
        text = self.take(rows).text.columns if len(rows) else []
        columns = (map(str.strip, column.to_pylist()) for column in text)
        return dict(zip(rows.tolist(), map(list, zip(*columns, strict=True)), strict=True))

    def columns(self, names: Iterable[Hashable]) -> Texts:
        """Each column under its name."""
        stored = [None] * self.text.num_columns if self.stored is None else self.stored.T
        return dict(zip(names, zip(self.text.columns, stored, strict=True), strict=True))


def check_size(size: int, limit: int, unit: str) -> None:
    """Refuse a file that is past a limit."""
    if size > limit:
        raise ValueError(
            f"The file spans {size:,} {unit}, and the limit is {limit:,}. Delete any stray cells "
            "far from the table, or split the table and read it in parts."
        )


def raw(chunk: pa.StringArray) -> tuple[np.ndarray, np.ndarray]:
    """Where each cell starts, with the end of the last, and the cells' bytes."""
    _, offsets, data = chunk.buffers()
    starts = np.frombuffer(offsets, np.int32)[chunk.offset : chunk.offset + len(chunk) + 1]
    codes = np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
    return starts - starts[0] if starts[0] else starts, codes


def mentions(text: Text, *parts: bytes) -> bool:
    """Might any cell hold one of these, in either case? Far quicker than asking each cell."""
    blocks = (raw(chunk)[1].tobytes() for chunk in text.chunks if len(chunk))
    cased = map(bytes.lower, blocks) if parts[0].isalpha() else blocks
    # A search for one byte is the quickest, and usually settles it.
    return any(all(b in block for b in part) and part in block for block in cased for part in parts)


def is_filled(text: Text) -> np.ndarray:
    """Which cells hold more than spaces?"""
    filled = pc.binary_length(text).to_numpy() > 0
    return filled & ~pc.utf8_is_space(text).to_numpy() if mentions(text, *SPACES) else filled


def matches(text: Text, pattern: str) -> np.ndarray:
    """Which cells hold the regular expression?"""
    return pc.match_substring_regex(text, pattern).to_numpy(zero_copy_only=False)


def cell_text(cell: object, decimal: str = ".") -> str:
    """A stored value as a spreadsheet would show it: 2024, not 2024.0."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)


def column_values(column: pd.Series) -> np.ndarray:
    """A frame's column as Python's objects, with "" where it is missing."""
    return column.astype(object).where(column.notna(), "").to_numpy()


def column_text(column: pd.Series, decimal: str = ".") -> Text:
    """A frame's column as text."""
    if not isinstance(column.dtype, pd.StringDtype) and column.dtype.kind not in "iuf":
        return pa.chunked_array([[cell_text(c, decimal) for c in column_values(column)]], "string")
    text = pa.table([column], ["text"])[0].cast("string").fill_null("")
    respelt = decimal != "." and column.dtype.kind == "f"
    return pc.replace_substring(text, ".", decimal) if respelt else text
