"""Write a table, with its cells as they came and no harm to any other file."""

import datetime
from decimal import Decimal
from functools import cache
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types

from kmeans_lib.tables.cells import Text, Texts, column_text, column_values, matches, mentions
from kmeans_lib.tables.names import counted, unique_names
from kmeans_lib.tables.reading import Source
from kmeans_lib.tables.safe import FORMULA, FilePath, replacing
from kmeans_lib.tables.spelling import CODE

# It starts like a formula, but is a dash or a signed amount. A dialling code would be summed.
HARMLESS = (
    r"^\s*(?:[-+=@]+|-inf|(?:-[$€£]?[0-9.,' \xa0]+|\+[$€£]?[0-9.,]{1,8}(?:[.,][0-9]+)*)"
    r"(?:[eE][-+]?[0-9]+)?[ \xa0]?(?:[%$€£]|[A-Za-z]{1,3})?)\s*$"
)
PADDED = r"^\s*-?[0-9]+[.,][0-9]*0\s*$"  # a sheet would show 1.10 as 1.1
BATCH_CELLS = 2_000_000
EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
DATE_STYLES = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def save_table(
    table: pd.DataFrame, path: FilePath, source: Source | None = None, overwrite: bool = False
) -> list[str]:
    """Write ``table`` as .csv, .tsv or .xlsx, and return notes on any cells that had to change."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".tsv", ".txt", ".xlsx"):
        raise ValueError(f"Cannot write {Path(path).name!r}. End the name in .csv, .tsv or .xlsx.")
    originals = _unchanged(table, source)
    if any(table.index.names) or not types.is_integer_dtype(table.index):
        names = unique_names([*table, *(name or "index" for name in table.index.names)])
        table = table.reset_index(names=names[table.shape[1] :])
    with replacing(path, overwrite=overwrite, kind=str(list(table)), source=source) as draft:
        if suffix == ".xlsx":
            _write_workbook(table, draft, originals)
            return []
        # Decimal commas need semicolons, and whoever's spreadsheet wrote them expects them back.
        was = source.cells.sep if source and source.cells else None
        marks = {format["decimal"] for format in source.formats.values()} if source else set()
        decimal = "," if marks - {None} == {","} else "."
        sep = "\t" if suffix == ".tsv" else ";" if was == ";" or was != "," == decimal else ","
        return _write_text(table, draft, originals, sep, decimal)


def _unchanged(table: pd.DataFrame, source: Source | None) -> Texts:
    """The file's own cells, for each column that has not changed since it was read."""
    if not (source and source.cells and types.is_integer_dtype(table.index)):
        return {}
    rows = source.values.index.get_indexer(table.index)
    read = source.values.reindex(table.index)
    texts = source.cells.take(rows).columns(read) if (rows >= 0).all() else {}
    return {name: texts[name] for name in texts if name in table and table[name].equals(read[name])}


def _write_text(
    table: pd.DataFrame, path: Path, originals: Texts, sep: str, decimal: str
) -> list[str]:
    changed: list[str] = []
    header = _escape(pa.chunked_array([list(map(str, table))], pa.string()), sep, changed)
    parts = [(sep.join(header.to_pylist()) + "\n").encode()]
    as_read = {n: text for n, (text, own) in originals.items() if own is None or decimal == "."}
    step = BATCH_CELLS // table.shape[1] + 1
    for start in range(0, len(table), step):
        columns = [
            as_read[name].slice(start, step) if name in as_read else column_text(column, decimal)
            for name, column in table.iloc[start : start + step].items()
        ]
        lines = pc.binary_join_element_wise(*(_escape(text, sep, changed) for text in columns), sep)
        parts.append(("\n".join(lines.to_pylist()) + "\n").encode())
    with path.open("wb") as file:
        if not all(part.isascii() for part in parts):
            file.write("\ufeff".encode())  # without this mark, Excel garbles UTF-8
        file.writelines(parts)
    return [
        f"An apostrophe was put before {counted(len(changed), 'cell')}, such as {cell[:40]!r}, "
        "that a spreadsheet would run as a formula. Save as .xlsx to keep them exactly as they are."
        for cell in changed[:1]
    ]


def _escape(text: Text, sep: str, changed: list[str]) -> Text:
    """Put an apostrophe before text that would run as a formula, and quote where CSV must."""
    if mentions(text, b"=", b"+", b"@", b"-", b"\t", b"\r"):
        risky = matches(text, FORMULA)
        risky[risky] = ~matches(text.filter(risky), HARMLESS)
        if risky.any():
            changed += text.filter(risky).to_pylist()
            text = pc.binary_join_element_wise(pc.if_else(risky, "'", ""), text, "")
    # A spreadsheet set to another separator would split an unquoted cell, baring its inside.
    special = f'{sep};\t"\r\n'
    if mentions(text, b",", *map(str.encode, special)):
        quote = pc.if_else(matches(text, f"[{special}]|,[^0-9]"), '"', "")
        text = pc.binary_join_element_wise(quote, pc.replace_substring(text, '"', '""'), quote, "")
    return text


def _write_workbook(table: pd.DataFrame, path: Path, originals: Texts) -> None:
    from xlsxwriter import Workbook

    if len(table) >= EXCEL_ROWS or table.shape[1] > EXCEL_COLUMNS:
        raise ValueError(f"A table of shape {table.shape} does not fit a sheet. Save it as .csv.")
    columns = [
        [str(name), *_sheet_values(column, *originals.get(name, (None, None)))]
        for name, column in table.items()
    ]
    with Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # same table, same bytes
        sheet = book.add_worksheet("labelled")
        style = cache(lambda code: code and book.add_format({"num_format": code}))
        for row, values in enumerate(zip(*columns, strict=True)):
            for place, value in enumerate(map(_for_excel, values)):
                if isinstance(value, Decimal):  # shown with all its decimals
                    decimals = "0" * len(f"{value:f}".partition(".")[2])
                    sheet.write_number(row, place, value, style(decimals and f"0.{decimals}"))
                elif not isinstance(value, str):
                    sheet.write(row, place, value, style(DATE_STYLES.get(type(value))))
                elif value.startswith("<r>"):  # the writer would take it for its own markup
                    sheet.write_rich_string(row, place, "<", "r", value[2:])
                elif value:
                    sheet.write_string(row, place, value)


def _sheet_values(column: pd.Series, text: Text | None, stored: np.ndarray | None) -> np.ndarray:
    """A workbook's own cells; a text file's, with its numbers as numbers; or the frame's."""
    if text is None or stored is not None:
        return column_values(column) if stored is None else stored
    cells, values = text.to_numpy(), column_values(column)
    spoilt = matches(text, rf"^\s*(?:{CODE.pattern}|[0-9]+E[0-9]+)\s*$")
    numbers = column.notna().to_numpy() & types.is_numeric_dtype(column) & ~spoilt
    padded = np.flatnonzero(numbers & matches(text, PADDED))
    trimmed = {cell.rstrip("0") for cell in cells[padded]}
    if sum(cell in trimmed for cell in cells) > len(cells) / 20:  # any fewer may be slips
        return cells  # 1.1 and 1.10 are different codes, which numbers would merge
    values = np.where(numbers, values, cells)
    for row in padded:
        exact = Decimal(cells[row].replace(",", "."))
        values[row] = exact if float(exact) == values[row] else values[row]
    return values


def _for_excel(value: Any) -> Any:
    """The value itself if a sheet can hold it, or else its text."""
    value = value.to_pydatetime(warn=False) if isinstance(value, pd.Timestamp) else value
    # A sheet keeps 15 digits, which would alter a long whole number.
    if isinstance(value, Number) and abs(value) < (1e308 if isinstance(value, float) else 1e15):  # type: ignore
        return value
    naive = getattr(value, "tzinfo", None) is None
    if type(value) in DATE_STYLES and naive and getattr(value, "year", 1901) > 1900:
        return value
    if len(text := str(value)) > EXCEL_CHARACTERS:
        raise ValueError(f"The text {text[:20]!r}... is too long for a sheet. Save it as .csv.")
    return text
