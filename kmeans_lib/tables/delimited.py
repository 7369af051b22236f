"""Split delimited text into cells. Arrow parses; this checks what Arrow would let pass."""

import re
from statistics import mode

import numpy as np
import pyarrow as pa
from pyarrow import csv

from kmeans_lib.tables.cells import BLOCK, Bytes, Cells, check_size, matches, mentions
from kmeans_lib.tables.spelling import is_gap, is_number

MAX_CELLS = 200_000_000
HEAD_LINES = 100  # the separator is judged on these
QUOTED = '"(?:[^"]++|"")*+"'
QUOTE_CURE = "Mend the row, or pass quotes=False if quotation marks are just characters here"


def split_text(
    data: Bytes, sep: str | None, quotes: bool | None, spaces: bool, notes: list[str]
) -> Cells:
    """The cells of UTF-8 text. ``spaces`` says whether spaces may be what parts them."""
    if hint := re.match(rb'(?i)"?sep=([^\r\n])"?\1*(?=[\r\n])', data):  # as Excel understands
        sep, data = sep or hint[1].decode(), data[hint.end() :]
    head = b"\n".join(data[: BLOCK // 4].splitlines()[:HEAD_LINES]).decode(errors="ignore")
    head = re.sub(rf"(?<![^\s,;|]){QUOTED}", _stand_in, head) if '"' in head else head
    lines = [line for line in head.split("\n") if line.strip()]
    sep = sep or max(",\t;| " if spaces else ",\t;|", key=lambda sep: _merit(lines, sep))
    if len(sep) != 1 or not sep.isascii() or sep in '"\r\n':
        raise ValueError(f"sep must be one character, such as ';' or '\\t', not {sep!r}.")
    if sep == " ":
        data = _delete(data[:].replace(b"\t", b" "), r"(?<![^ \r\n]) +| +(?![^\r\n])")
    quoted = quotes is not False and data.find(b'"') >= 0
    if quoted and not _quotes_pair_up(data, sep):
        data = _mend_quotes(data, sep)
    width = _split_naively(lines, sep)[1]
    cells = _parse(data, sep, width, quoted)
    if sep == "\t" and not np.isin(cells.widths, [1, width]).all() and data.find(b"\t\t") >= 0:
        fewest = int(cells.widths[cells.widths > 1].min())
        closed = _parse(_delete(data, r"(?<=\t)\t+|\t+(?![^\r\n])"), sep, fewest, quoted)
        if np.isin(closed.widths, [1, fewest]).all():
            cells = closed
            notes.append("Doubled tabs were read as one, which gives every row the same cells.")
    if quoted and quotes is None:
        _check_no_rows_merged(cells, sep)
    return cells


def _stand_in(quoted: re.Match[str]) -> str:
    """A cell of the same kind as a quoted one, with no separator in it."""
    return "1" * len(quoted[0]) if is_number(quoted[0][1:-1]) else "x"


def _split_naively(lines: list[str], sep: str) -> tuple[list[list[str]], int]:
    """The lines' cells, and the usual number of them."""
    rows = [line.split(None if sep == " " else sep) for line in lines]
    return rows, mode([len(row) for row in reversed(rows) if len(row) > 1] or [1])


def _merit(lines: list[str], sep: str) -> tuple[bool | int, ...]:
    """How well the separator does: it should part most lines evenly, and lay numbers bare."""
    rows, width = _split_naively(lines, sep)
    even = [row for row in rows if len(row) == width > 1]
    if not even:
        return (False,)
    numbers = "".join(cell for row in even[-10:] for cell in row[:50] if is_number(cell))
    data_lines = sum(any(map(str.isdigit, line)) for line in lines) or len(lines)
    if 3 * sum(len(row) > 1 for row in rows) <= data_lines or (sep == " " and not numbers):
        return (False,)
    from_the_top = all(len(row) == width for row in rows[:5])
    digits = sum(map(str.isdigit, numbers)) * len(even) // len(even[-10:])
    return True, digits > 0, sep == "\t", from_the_top, digits, sep != " ", len(even), sep != ","


def _delete(data: Bytes, pattern: str) -> bytes:
    """The text without what matches, outside quotes."""
    return re.sub(f'("[^"]*")|{pattern}'.encode(), rb"\1", data)


def _quotes_pair_up(data: Bytes, sep: str) -> bool:
    """The usual case, checked quickly: quotes by turns open a cell and close it."""
    codes, seen = np.frombuffer(data, np.uint8), 0
    for start in range(0, len(codes), BLOCK):
        outside = np.flatnonzero(codes[start : start + BLOCK] == ord('"'))
        outside[seen % 2 :: 2] += start - 1
        outside[1 - seen % 2 :: 2] += start + 1
        seen += len(outside)
        if codes.take(outside, mode="clip").tobytes().translate(None, f'{sep}"\r\n'.encode()):
            return False
    return seen % 2 == 0


def _mend_quotes(data: Bytes, sep: str) -> bytes:
    """Drop spaces round quoted cells. Refuse a quote that opens a cell and does not close it."""

    def trimmed(found: re.Match[bytes]) -> bytes:
        if found[1] is None:
            raise ValueError(
                f"Row {len(data[: found.end()].splitlines())} has a quotation mark that does not "
                f"enclose a whole cell. {QUOTE_CURE}, or sep= if the separator is not {sep!r}."
            )
        return found[1]

    inside, pad = f"[^{re.escape(sep)}\r\n]", "" if sep == " " else " *"
    return re.sub(f'(?<!{inside}){pad}(?:({QUOTED}){pad}(?!{inside})|")'.encode(), trimmed, data)


def _parse(data: Bytes, sep: str, width: int, quoted: bool) -> Cells:
    """Arrow needs even rows, so those of another ``width`` are set aside, padded and put back."""
    uneven = []

    def set_aside(row: csv.InvalidRow) -> str:
        if row.number is None:  # only a single thread can number the rows
            return "error"
        uneven.append(row)
        return "skip"

    def parse(data: Bytes, width: int, threads: bool = False) -> pa.Table:
        schema = pa.schema((str(column), pa.string()) for column in range(width))
        size, quote = BLOCK * (4 if threads else 16), '"' if quoted else False
        return csv.read_csv(
            pa.BufferReader(data or b"\n"),
            csv.ReadOptions(column_names=schema.names, use_threads=threads, block_size=size),
            csv.ParseOptions(
                delimiter=sep,
                quote_char=quote,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            csv.ConvertOptions(column_types=schema, check_utf8=False),
        )

    try:
        even = parse(data, width, threads=len(data) > BLOCK)
    except pa.ArrowInvalid:  # a row is uneven, or longer than a block
        even = parse(data, width)
    widths = np.full(len(even) + len(uneven), width, np.int32)
    widths[[row.number - 1 for row in uneven]] = [row.actual_columns for row in uneven]
    widest = int(widths.max(initial=width))
    check_size(len(widths) * widest, MAX_CELLS, "cells")
    if uneven:
        lines = (f"{row.text}{sep * (widest - row.actual_columns)}\n" for row in uneven)
        padded = parse("".join(lines).encode(), widest)
        blanks = [pa.repeat("", len(even))] * (widest - width)
        both = pa.concat_tables([pa.table(even.columns + blanks, padded.column_names), padded])
        places = np.argsort(widths != width, kind="stable").argsort(kind="stable")
        even = Cells(both, widths).take(places).text
    return Cells(even, widths, sep)


def _check_no_rows_merged(cells: Cells, sep: str) -> None:
    """Two stray quotes, such as ditto marks, make one valid cell of the rows between them."""
    for place, text in enumerate(cells.text.columns):
        if not mentions(text, b"\n", b"\r"):
            continue
        suspects = np.flatnonzero(matches(text, "[\r\n]") & matches(text, f"\\x{ord(sep):02x}"))
        for row, record in zip(suspects, cells.take(suspects).text.to_pylist(), strict=True):
            texts = list(record.values())
            unquoted = sep.join([cell.replace(sep, "") for cell in texts[:place]] + texts[place:])
            first, second = (line.split(sep) for line in re.split(r"[\r\n]+", unquoted)[:2])
            if not len(first) == len(second) == len(texts):
                continue
            # Two records have numbers in the same places, and the lines of an address do not.
            pairs = zip(first, second, strict=True)
            numbers = {is_number(a) + is_number(b) for a, b in pairs if not is_gap(a) | is_gap(b)}
            if 1 not in numbers and (2 in numbers or not first[place]):
                raise ValueError(
                    f"Row {row + 1} has a quotation mark that joins it to the next row. "
                    f"{QUOTE_CURE}, or quotes=True if the cell really has several lines."
                )
