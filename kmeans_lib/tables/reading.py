"""Read a table from a file as people save it, or from a frame."""

import os
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeAlias
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types

from kmeans_lib.tables.cells import SPACES, Cells, Text, column_text, column_values, mentions
from kmeans_lib.tables.files import read_cells
from kmeans_lib.tables.layout import Header, find_table
from kmeans_lib.tables.names import loose_name, unique_names
from kmeans_lib.tables.numbers import Column, Format, NumberReader, percent_scale
from kmeans_lib.tables.totals import find_totals

EXAMPLE = Path(__file__).with_name("synthetic_gym_members.csv")
"""A small, made-up file to practise on, with the untidiness of a real one."""

TableLike: TypeAlias = pd.DataFrame | str | os.PathLike[str] | pa.Table

OPTIONS = ("sep", "decimal", "header", "encoding", "sheet", "quotes")
KEPT_TYPES = ("date", "datetime", "boolean")


class Source(str):
    """A file's path that remembers how the file was written, so that saving can repeat it.

    It travels in ``DataFrame.attrs``. Being a string, it troubles none of pandas' writers.
    """

    cells: Cells | None = None  # the table's, in the order of ``values``
    values = pd.DataFrame()
    formats: dict[str, Format] = {}

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # pandas would copy every cell at every step

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Source, (str(self),)


@dataclass(eq=False)
class Table:
    """A table that has been read."""

    frame: pd.DataFrame  # with numbers as numbers
    given: pd.DataFrame  # with a user's own values untouched
    notes: list[str]
    formats: dict[str, Format]  # how each column's numbers were written
    source: Source | None
    reader: NumberReader

    def as_numbers(self, name: Hashable) -> tuple[np.ndarray, list[str]]:
        """Any column as floats (n,), with NaN where there is no number, and notes."""
        column = self.frame[name]
        if types.is_any_real_numeric_dtype(column) or types.infer_dtype(column) == "boolean":
            return column.to_numpy(dtype=float, na_value=np.nan), []
        marks = {mark for format in self.formats.values() if (mark := format["decimal"])}
        read = replace(self.reader, marks=marks).read(Column(name, *_texts(column)))
        return read.values.astype(float), read.notes


def read_table(
    path: TableLike,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    header: Header = "auto",
    encoding: str | None = None,
    sheet: str | int | None = None,
    quotes: bool | None = None,
) -> pd.DataFrame:
    """Read a table of up to 1 GB, however it was saved.

    Titles, notes, totals and empty rows are left out. Numbers become numeric, and codes such
    as ``0001`` stay text. A stray word among numbers becomes NaN, with a warning. Where the
    file is ambiguous, the error names the argument that settles it.

    Parameters
    ----------
    path : str, path or frame
        A CSV, TSV, xlsx, xls, ods or Parquet file; or a pandas, Polars or pyarrow frame.
    sep : str, optional
        The character between cells.
    decimal : {".", ","}, optional
        The decimal mark, for numbers such as 1,234 that could be read either way.
    header : int, None or "auto"
        The row of column names, counting every row from 0, or None if there is none.
    encoding : str, optional
        The encoding, if letters come out wrong.
    sheet : str or int, optional
        The workbook's sheet, by name or by number from 0.
    quotes : bool, optional
        Whether quotation marks enclose cells (True), or are just characters (False).

    Returns
    -------
    DataFrame of shape (rows, columns)
        ``attrs["notes"]`` lists whatever was left out or presumed.

    Examples
    --------
    >>> members = read_table(EXAMPLE)
    >>> members.shape
    (300, 9)
    >>> members.loc[0, "member"]
    '0001'
    """
    table = load(
        path, sep=sep, decimal=decimal, header=header, encoding=encoding, sheet=sheet, quotes=quotes
    )
    for note in table.notes:
        if "count as missing" in note:
            warnings.warn(note, stacklevel=2)
    table.frame.attrs = {"source": table.source, "notes": table.notes}
    return table.frame


def load(source: TableLike, formats: Mapping[str, Format] | None = None, **options: Any) -> Table:
    """Read a file or a frame, with the ``options`` of :func:`read_table`, and without warnings.

    ``formats`` are those of an earlier table. They settle what this one's cells leave open.
    """
    if unknown := set(options) - set(OPTIONS):
        raise TypeError(f"Unknown argument {unknown.pop()!r}. Those for reading are {OPTIONS}.")
    decimal = options.pop("decimal", None)
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    reader = NumberReader(decimal, {loose_name(name): f for name, f in (formats or {}).items()})
    if isinstance(source, pd.DataFrame):
        own = source.attrs if isinstance(source.attrs.get("source"), Source) else {}
        return _from_frame(source, reader, own.get("source"), *own.get("notes", []))
    if hasattr(source, "__arrow_c_stream__"):
        return _from_frame(pa.table(source).to_pandas(), reader, None)
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"Expected a file's path or a DataFrame, not {type(source).__name__}.")
    file = Path(source).expanduser().resolve()
    if not file.is_file():
        raise FileNotFoundError(f"There is no file at {file}. Check the folder and the name.")
    if file.suffix.lower() in (".parquet", ".pq"):
        return _from_frame(pd.read_parquet(file), reader, Source(file))
    return _from_file(file, reader, **options)


def _from_frame(
    frame: pd.DataFrame, reader: NumberReader, source: Source | None, *earlier_notes: str
) -> Table:
    given = frame.set_axis(pd.Index(unique_names(frame), tupleize_cols=False), axis=1)
    given.attrs, formats, texts, notes = {}, {}, {}, list(earlier_notes)
    for name, column in given.items():
        if types.is_any_real_numeric_dtype(column):
            percent = percent_scale(column.to_numpy(dtype=float, na_value=np.nan))
            known = source.formats.get(str(name)) if source else None
            formats[str(name)] = known or {"decimal": None, "percent": percent}
        elif types.is_string_dtype(column.dtype) and not (source and name in source.values):
            texts[name] = _texts(column)
    read = given.copy(deep=False)
    for name, found in reader.read_all(texts).items():
        read[name], formats[str(name)] = found.values, found.format
        notes += found.notes
    return Table(read, given, notes, formats, source, reader)


def _from_file(file: Path, reader: NumberReader, header: Header = "auto", **options: Any) -> Table:
    notes: list[str] = []
    cells, rows, names = find_table(read_cells(file, notes, **options), header, notes)
    reader.sep = cells.sep
    texts = cells.columns(names)
    numbers = reader.read_all(texts)
    labels = [texts[name][0] for name in names if name not in numbers or numbers[name].notes]
    totals = find_totals(labels, [found.values for found in numbers.values()], rows, notes)
    if totals.any():  # their cells may have swayed the reading, so it is done again
        cells = cells.take(np.flatnonzero(~totals))
        texts = cells.columns(names)
        numbers = reader.read_all(texts)
    notes += [note for found in numbers.values() for note in found.notes]
    columns = {n: numbers[n].values if n in numbers else _as_series(*texts[n]) for n in names}
    source = Source(file)
    source.cells, source.values = cells, pd.DataFrame(columns, copy=False)
    source.formats = {str(name): found.format for name, found in numbers.items()}
    frame = source.values.copy(deep=pd.__version__ < "3")  # pandas 3 copies on writing
    return Table(frame, frame, notes, source.formats, source, reader)


def _texts(column: pd.Series) -> tuple[Text, np.ndarray | None]:
    only_text = types.infer_dtype(column) == "string"
    return column_text(column), None if only_text else column_values(column)


def _as_series(text: Text, stored: np.ndarray | None) -> pd.Series:
    """A column that is not numbers, trimmed, with empty cells missing. Dates stay dates."""
    if stored is not None and types.infer_dtype(stored[stored != ""]) in KEPT_TYPES:
        return pd.Series(np.where(stored != "", stored, np.nan)).infer_objects()
    if mentions(text, b"\xcc"):  # macOS stores an accent apart from its letter
        text = pa.chunked_array([[normalize("NFC", cell) for cell in text.to_pylist()]])
    text = pc.utf8_trim_whitespace(text) if mentions(text, *SPACES) else text
    if (empty := pc.binary_length(text).to_numpy() == 0).any():
        text = pc.if_else(empty, None, pa.concat_arrays(text.chunks))  # older Arrows garble slices
    return text.to_pandas()
