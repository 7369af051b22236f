"""Read one sheet of a workbook: .xlsx, .xls or .ods."""

import io
import re
import zipfile
from itertools import chain

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from kmeans_lib.tables.cells import MAX_BYTES, Cells, cell_text, check_size
from kmeans_lib.tables.spelling import is_number

MAX_SHEET_CELLS = 30_000_000  # each becomes a Python object


def read_sheet(data: bytes, file_name: str, sheet: str | int | None, notes: list[str]) -> Cells:
    """The cells of the sheet that is named, or else of the one that holds a table."""
    try:
        if data.startswith(b"PK"):
            _check_extent(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = _candidates(book, sheet)
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in shown}
    except (zipfile.BadZipFile, CalamineError) as error:
        raise ValueError(
            f"{file_name} is not a readable xlsx, xls or ods workbook ({error}). "
            "If it is a zip file, unpack it. If it has a password, save it without."
        ) from error
    tables = [name for name in shown if _holds_table(sheets[name].to_python(nrows=100))]
    if len(tables) > 1:
        raise ValueError(f"The sheets {tables} all hold tables. Pick one: sheet={tables[0]!r}.")
    name = tables[0] if tables else max(shown, key=lambda name: sheets[name].height)
    if len(shown) > 1:
        notes.append(f"Read the sheet {name!r}. For another, pass sheet=.")
    stored = np.array(sheets[name].to_python(skip_empty_area=False) or [[""]], dtype=object)
    if data.startswith(b"PK"):
        _restore_zeros(data, name, stored)
    text = pa.table({str(at): list(map(cell_text, column)) for at, column in enumerate(stored.T)})
    return Cells(text, np.full(len(text), text.num_columns), stored=stored)


def _candidates(book: CalamineWorkbook, sheet: str | int | None) -> list[str]:
    names = book.sheet_names
    if sheet is None:
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        return shown or names
    if sheet not in names and sheet not in range(len(names)):
        raise ValueError(f"There is no sheet {sheet!r}. Pass sheet= one of {names}.")
    return [sheet if isinstance(sheet, str) else names[sheet]]


def _holds_table(rows: list[list]) -> bool:
    return sum(any(is_number(str(cell)) for cell in row) for row in rows) >= 3


def _restore_zeros(data: bytes, sheet: str, stored: np.ndarray) -> None:
    """Make a code of each number that is shown as 00123. Only the slower reader sees formats."""
    styles = zipfile.Path(io.BytesIO(data), "xl/styles.xml")
    if styles.exists() and re.search(rb'formatCode="00+"', styles.read_bytes()):
        from openpyxl import load_workbook

        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for cell in chain(*book[sheet].iter_rows(1, len(stored), 1, stored.shape[1])):
            if type(cell.value) is int and re.fullmatch("00+", cell.number_format):
                stored[cell.row - 1, cell.column - 1] = f"{cell.value:0{len(cell.number_format)}}"


def _check_extent(data: bytes) -> None:
    """A workbook is a zip file, and a small one can unpack into an enormous grid."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes unzipped")
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").match, archive.namelist()):
            with archive.open(name) as part:
                stated = re.findall(rb'dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4000))
            if not stated or _area(stated) > MAX_SHEET_CELLS:
                # The stated extent includes cells that are merely formatted.
                filled = re.findall(rb'r="([A-Z]+)(\d+)"[^<]*<(?:\w+:)?[fvi]', archive.read(name))
                check_size(_area(filled), MAX_SHEET_CELLS, "cells")


def _area(places: list[tuple[bytes, bytes]]) -> int:
    """How many cells lie between A1 and the furthest of these columns and rows."""
    letters = max({column for column, _ in places}, key=lambda c: (len(c), c), default=b"")
    columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return columns * max((int(row) for _, row in places), default=0)
