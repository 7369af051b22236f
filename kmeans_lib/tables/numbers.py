"""Read columns of text as numbers.

A million cells come in a few shapes, such as ``$1,111.11``. Only the shapes are examined.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Number

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kmeans_lib.tables.cells import Text, Texts, mentions, raw
from kmeans_lib.tables.names import counted, loose_name
from kmeans_lib.tables.spelling import CODE, OTHER, UNIT_NAME, is_bare, is_gap, marks_that_fit

Format = dict[str, str | None]  # a column's "decimal" mark and "percent" scale

SAMPLE = 32  # cells in a row, from each of eight places along a column
THREADED_ROWS = 20_000  # below this, threads cost more than they save
FULL_WIDTH = b"\xef\xbc"  # how the digits of East Asian keyboards start
LETTERS = re.compile(r"[0-9]\s*(?!kr|zł)[a-z°][^0-9]*$")
NEGATIVE = re.compile(r"^[^0-9]*[-−–(]|[0-9]-")
POWER = re.compile(r"[0-9.,][eE][-+]?[0-9]|nf")


class Column:
    """A column's text, sorted into shapes, and then read as numbers."""

    values: np.ndarray  # NaN where a cell is missing or a word
    format: Format

    def __init__(self, name: Hashable, text: Text, stored: np.ndarray | None = None) -> None:
        self.name, self.stored, self.notes = name, None, list[str]()
        self.whole_column: np.ndarray | None = None  # its numbers, if ``text`` is just a sample
        if stored is not None:
            types = {type_ for type_ in set(map(type, stored)) if issubclass(type_, Number)}
            own = np.fromiter(map((types - {bool}).__contains__, map(type, stored)), bool)
            self.stored = np.where(own, stored, np.nan).astype(float)
            # Stored numbers say nothing about the decimal mark of the text beside them.
            text = pa.chunked_array([pc.if_else(own, "1", pa.concat_arrays(text.chunks))])
        self.text = pc.utf8_normalize(text, "NFKC") if mentions(text, FULL_WIDTH) else text
        shapes = pa.chunked_array(map(_shapes, self.text.chunks), "string")
        encoded = shapes.dictionary_encode().combine_chunks()
        self.shapes: list[str] = encoded.dictionary.to_pylist()
        self.shape_of = encoded.indices.to_numpy()
        self.counts = dict(zip(self.shapes, np.bincount(self.shape_of).tolist(), strict=True))
        self.numeric = self._in_one_unit(list(filter(marks_that_fit, self.shapes)))
        self.words = self.others(self.numeric)
        self.doubtful = [s for s in self.numeric if marks_that_fit(s) == ".," and set(s) & {*".,"}]
        self.proofs = {m: [s for s in self.numeric if marks_that_fit(s) == m] for m in OTHER}

    def _in_one_unit(self, shapes: list[str]) -> list[str]:
        """Grams among kilograms, or euros among pounds, are no better than words."""
        units = {shape: found[0].strip() for shape in shapes if (found := UNIT_NAME.search(shape))}
        tally = Counter[str]()
        for shape, unit in units.items():
            tally[unit] += self.counts[shape]
        usual = max(tally, key=tally.__getitem__, default="")
        return [shape for shape in shapes if units.get(shape, usual) == usual]

    def others(self, shapes: list[str]) -> list[str]:
        """The shapes that are not these, nor gaps."""
        return [shape for shape in self.counts.keys() - shapes if not is_gap(shape)]

    def count(self, shapes: list[str]) -> int:
        """How many cells have one of these shapes."""
        return sum(self.counts[shape] for shape in shapes)

    def rows(self, shapes: list[str]) -> np.ndarray:
        """Which cells have one of these shapes."""
        wanted = set(shapes)
        return np.array([shape in wanted for shape in self.shapes], bool).take(self.shape_of)

    def example(self, shapes: list[str]) -> str:
        """The first cell with one of these shapes."""
        return self.text[int(self.rows(shapes).argmax())].as_py().strip()[:40]

    def holds_numbers(self) -> bool:
        """Is it numbers, give or take stray words, and not codes?"""
        numbers, strays = self.count(self.numeric), self.count(self.words)
        if not numbers or strays > numbers:
            return False
        if strays > numbers / 10 and len(self.text.filter(self.rows(self.words)).unique()) > 2:
            return False
        codes = [shape for shape in self.numeric if CODE.fullmatch(shape.strip())]
        usual = len(max(self.numeric, key=self.counts.__getitem__))
        # One 02134 among postcodes makes them codes; one 05 among ages does not, except in a
        # workbook, which keeps zeros only on purpose.
        spoilt = any(self.stored is not None or len(c) == usual > 3 or len(c) > 15 for c in codes)
        return self.count(codes) <= numbers / 10 and (any(self.proofs.values()) or not spoilt)

    def proven_mark(self) -> str | None:
        """The decimal mark that the cells prove. One odd cell does not speak for many."""
        mark = max(OTHER, key=lambda mark: self.count(self.proofs[mark]))
        proofs, doubts = self.count(self.proofs[mark]), self.count(self.doubtful)
        few = proofs == 1 < doubts or proofs < doubts / 20
        return mark if proofs and not few else None

    def read(self, mark: str, strictly: bool) -> None:
        """Find the ``values``. Unless ``strictly``, a stray cell may have the other mark."""
        read = [shape for shape in self.numeric if mark in marks_that_fit(shape)]
        values = self._convert(read, mark) if self.whole_column is None else self.whole_column
        # Among 1.5 and 3.5, "2,5" is plain enough. Among 2,101 and 3,450, "1,20" is a slip.
        strays = self.proofs[OTHER[mark]]
        if strays and not strictly and not any(OTHER[mark] in shape for shape in read):
            values, read = np.fmax(values, self._convert(strays, OTHER[mark])), read + strays
        if self.stored is not None:
            values = np.where(np.isnan(self.stored), values, self.stored)
        if words := self.others(read):
            self.notes.append(
                f"{self.name!r} has {counted(self.count(words), 'cell')} with no readable number, "
                f"such as {self.example(words)!r}. They count as missing."
            )
        if flags := list(filter(LETTERS.search, read)):
            cell = self.example(flags)
            self.notes.append(f"In {self.name!r}, letters as in {cell!r} were passed over.")
        plain = values.dtype == float and not any(mark in s or "e" in s.lower() for s in read)
        whole = plain and ((values == values.round()) & (np.abs(values) < 1e15)).all()
        self.values = values.astype(np.int64) if whole else values

    def to_one_scale(self, before: str | None) -> str | None:
        """Bring 25% and 0.25 to one scale, and name it. ``before`` is an earlier file's."""
        name, values, signed = self.name, self.values, [s for s in self.numeric if "%" in s]
        if not signed and before != "points":
            return percent_scale(values)
        has_sign = self.rows(signed) if signed else np.zeros(len(values), bool)
        if before == "fractions":
            self.values = np.where(has_sign, values / 100, values)
            self.notes.append(f"In {name!r}, 25% was read as 0.25, to match the earlier file.")
            return before
        large, bare = before == "points" or (np.abs(values[has_sign]) > 1).any(), values[~has_sign]
        if large and percent_scale(bare):
            self.values = np.where(has_sign, values, (values * 100).round(12))
            self.notes.append(f"In {name!r}, fractions were read as percentages: 0.25 as 25%.")
        elif signed and (np.abs(bare) > 0).any():
            self.notes += [f"{name!r} mixes cells with and without %. Both 25% and 25 became 25."]
        return "points" if large else None

    def _convert(self, shapes: list[str], mark: str) -> np.ndarray:
        """The numbers in the cells of these shapes, and NaN in the others."""
        wanted = self.rows(shapes) if len(shapes) < len(self.shapes) else None
        if all(is_bare(shape, mark) for shape in shapes):
            return _cast(self.text, mark, wanted)
        powers = list(filter(POWER.search, shapes))
        if 0 < len(powers) < len(shapes):
            rest = list(set(shapes) - set(powers))
            return np.fmax(self._convert(powers, mark), self._convert(rest, mark))
        keep = f"0123456789{mark}{'eE+-iInf' if powers else ''}".encode()
        unwanted = bytes(range(256)).translate(None, keep)
        sizes = np.array([len(s.encode().translate(None, unwanted)) for s in self.shapes], "i4")
        values = _cast(self.text, mark, wanted, unwanted, sizes.take(self.shape_of))
        negative = [] if powers else list(filter(NEGATIVE.search, shapes))
        return np.where(self.rows(negative), -values, values) if negative else values


@dataclass
class NumberReader:
    """What is known of how one table writes its numbers."""

    decimal: str | None  # the mark that the user named
    earlier: dict[str, Format]  # an earlier table's formats, by loose name
    sep: str | None = None
    marks: set[str] = field(default_factory=set)  # those that the table's columns prove

    def read_all(self, texts: Texts) -> dict[Hashable, Column]:
        """Each column that holds numbers, with its values."""
        with ThreadPoolExecutor(pa.cpu_count()) as pool:
            long = any(len(text) > THREADED_ROWS for text, _ in texts.values())
            each: Callable[..., Iterable] = pool.map if long else map
            columns = list(filter(None, each(lambda n: self._examine(n, *texts[n]), texts)))
            self.marks = {mark for column in columns if (mark := column.proven_mark())}
            # A single cell does not outweigh what the separator suggests.
            unusual = {",": ",", ";": "."}.get(self.sep or "", "")
            if sum(column.count(column.proofs.get(unusual, [])) for column in columns) == 1:
                self.marks.discard(unusual)
            return {column.name: column for column in each(self.read, columns)}

    def _examine(self, name: Hashable, text: Text, stored: np.ndarray | None) -> Column | None:
        """The column, if it holds numbers. Of a long one, a sample often says enough."""
        if len(text) > SAMPLE**2:
            pieces = (text.slice(start, SAMPLE) for start in range(0, len(text), len(text) // 8))
            spread = pa.concat_arrays([chunk for piece in pieces for chunk in piece.chunks])
            some = Column(name, pa.chunked_array([spread]))
            if some.count(some.words) > 0.9 * len(spread):
                return None
            mark = some.proven_mark()
            bare = not some.words and all(is_bare(shape, mark or ".") for shape in some.numeric)
            agreed = mark is None or self.decimal in (None, mark)
            if stored is None and bare and agreed and some.holds_numbers():
                gaps = [shape for shape in some.shapes if shape and is_gap(shape)]
                wanted = ~pc.is_in(text, pa.array(gaps)).to_numpy() if gaps else None
                with suppress(pa.ArrowInvalid):  # some cell is unlike the sample
                    some.whole_column = _cast(text, mark, wanted)
                    return some
        column = Column(name, text, stored)
        return column if column.holds_numbers() else None

    def read(self, column: Column) -> Column:
        """The column, with its values."""
        before = self.earlier.get(loose_name(column.name), {})
        mark = self.decimal or column.proven_mark() or self._mark(column, before)
        column.read(mark or ".", strictly=self.decimal is not None)
        column.format = {"decimal": mark, "percent": column.to_one_scale(before.get("percent"))}
        return column

    def _mark(self, column: Column, before: Format) -> str | None:
        """The decimal mark of a column that proves none: its neighbours', or the customary one."""
        earlier = {mark for mark in OTHER if mark == before.get("decimal")}
        known = earlier if earlier and len(self.marks) > 1 else self.marks | earlier
        if len(known) == 1 or not column.doubtful:
            return min(known) if len(known) == 1 else None
        name, cell = column.name, column.example(column.doubtful)
        english = self.sep == "," or re.match(r"\W*[$£].*,", column.doubtful[0])
        pointed = self.sep != ";" and all("." in shape for shape in column.numeric)
        mark = "," if column.proofs[","] else "."
        usual = english or pointed if mark == "." else self.sep == ";" and not column.proofs["."]
        if known or not usual:
            raise ValueError(
                f"The column {name!r} is ambiguous: in {cell!r} the mark could separate decimals "
                "or thousands. Name the decimal mark: decimal='.' or decimal=','."
            )
        column.notes.append(
            f"In {name!r}, {cell!r} was read with {mark!r} as the decimal mark. "
            f"If that is wrong, pass decimal={OTHER[mark]!r}."
        )
        return mark


def percent_scale(values: np.ndarray) -> str | None:
    """The word "fractions", if these numbers without per cent signs could be shares of 1."""
    if values.dtype != float or (np.abs(values[:SAMPLE]) > 1).any():
        return None
    sizes = np.abs(values)
    return "fractions" if not (sizes > 1).any() and ((sizes > 0) & (sizes < 1)).any() else None


def _shapes(chunk: pa.StringArray) -> pa.StringArray:
    """The cells with each digit made a 1, except leading zeros, which tell 0,125 from 1,125."""
    starts, data = raw(chunk)
    digit = data - np.uint8(ord("0")) < 10
    inner = np.append(False, digit)
    inner[starts.astype(np.intp)] = False
    changed = digit & (inner[:-1] | (data != ord("0")))
    shaped = data - (data - np.uint8(ord("1"))) * changed.view(np.uint8)
    return pa.StringArray.from_buffers(len(chunk), pa.py_buffer(starts), pa.py_buffer(shaped))


def _cast(
    text: Text,
    mark: str | None,
    wanted: np.ndarray | None,
    unwanted: bytes = b"",
    sizes: np.ndarray | None = None,
) -> np.ndarray:
    """Convert the ``wanted`` cells, which have ``sizes`` once the ``unwanted`` bytes are gone.

    With no ``mark`` they must be plain whole numbers. Raises ArrowInvalid on any that does not fit.
    """
    type_, parts, done = "float64" if mark else "int64", [], 0
    for chunk in text.chunks:
        rows, done = slice(done, done + len(chunk)), done + len(chunk)
        starts, data = raw(chunk)
        if sizes is not None:
            data = np.frombuffer(data.tobytes().translate(None, unwanted), np.uint8)
            starts = np.append(np.int32(0), sizes[rows].cumsum(dtype=np.int32))
        if mark == ",":
            data = data ^ (data | 2 == ord(".")).view(np.uint8) * 2  # swaps commas and points
        lengths = np.diff(starts)
        if mark is None and len(data):
            padded = (data.take(starts[:-1], mode="clip") == ord("0")) & (lengths > 1)
            if padded.any() or lengths.max() > 15:
                raise pa.ArrowInvalid("These may be codes.")
        valid = lengths > 0 if wanted is None else (lengths > 0) & wanted[rows]
        buffers = starts, data, np.packbits(valid, bitorder="little")
        cells = pa.StringArray.from_buffers(len(chunk), *map(pa.py_buffer, buffers))
        parts.append(cells.cast(type_))
    return np.require(pa.chunked_array(parts, type_).to_numpy(), requirements="W")
