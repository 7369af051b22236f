"""Open a file: unpack it, tell a workbook from text, and decode the text."""

import bz2
import codecs
import gzip
import io
import lzma
import mmap
import re
import zlib
from collections.abc import Callable
from pathlib import Path

import chardet
import numpy as np

from kmeans_lib.tables.cells import BLOCK, MAX_BYTES, Bytes, Cells, check_size
from kmeans_lib.tables.delimited import split_text
from kmeans_lib.tables.workbooks import read_sheet

UNPACKERS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
WESTERN = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
OTHER_SCRIPTS = ["cp1251", "cp932", "cp949", "gb18030"]


def read_cells(
    path: Path,
    notes: list[str],
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    quotes: bool | None = None,
) -> Cells:
    """Every cell of a text file, or of one sheet of a workbook. Adds to ``notes``."""
    data = _unpack(path)
    if data[:4] in WORKBOOK_STARTS or path.suffix.lower() in (".xlsx", ".xlsm", ".ods"):
        return read_sheet(data[:], path.name, sheet, notes)
    if re.match(rb"(?i)(\xef\xbb\xbf)?\s*(%PDF|<(!doctype|html|table|\?xml)|\[?\s*\{\s*\")", data):
        raise ValueError(f"{path.name} is PDF, HTML, XML or JSON. Save the table as CSV or xlsx.")
    if encoding or np.frombuffer(data, np.uint8).max(initial=0) > 127 or b"\0" in data[:100]:
        data = _as_utf8(data, encoding or _detect(data, notes))
    spaces = not {".csv", ".tsv"} & set(path.suffixes)
    return split_text(data, sep, quotes, spaces, notes)


def _unpack(path: Path) -> Bytes:
    check_size(path.stat().st_size, MAX_BYTES, "bytes")
    if path.suffix.lower() not in UNPACKERS:
        with path.open("rb") as file:  # mapped rather than read, which spares a copy
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if file.read(1) else b""
    data = io.BytesIO()
    try:
        with UNPACKERS[path.suffix.lower()](path) as file:
            while data.write(file.read(BLOCK)):
                check_size(data.tell(), MAX_BYTES, "bytes or more unpacked")
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise ValueError(f"{path.name} cannot be unpacked ({error}).") from error
    return data.getvalue()


def _detect(data: Bytes, notes: list[str]) -> str:
    """The encoding. The detector sees only the words that tell, since digits would drown them."""
    start = max(int(np.argmax(np.frombuffer(data, np.uint8) > 127)) - 20, 0)
    runs = dict.fromkeys(re.findall(rb"[@-\xff]+", data[start : start + BLOCK // 10]))
    words = [word for word in runs if not word.isascii()]
    # A Western word has an accent here and there, and the detector takes a lone £ for Cyrillic.
    foreign = any(2 * len({byte for byte in word if byte > 127}) > len(word) > 3 for word in words)
    evidence = data[:1000] if b"\0" in data[:100] else b" ".join(words)
    allowed = WESTERN + OTHER_SCRIPTS * foreign
    encoding = chardet.detect(evidence, include_encodings=allowed)["encoding"] or "utf-8"
    if not encoding.lower().startswith("utf"):
        notes.append(f"Read the text as {encoding}. If letters look wrong, pass encoding=.")
    return encoding


def _as_utf8(data: Bytes, encoding: str) -> bytes:
    blocks = (data[start : start + BLOCK] for start in range(0, len(data), BLOCK))
    try:
        decoded = b"".join(text.encode() for text in codecs.iterdecode(blocks, encoding))
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file is not text in {encoding} ({error}). Save it as 'CSV UTF-8', or name its "
            "encoding, as in encoding='cp1250' or encoding='mac-roman'."
        ) from error
    return decoded.removeprefix(codecs.BOM_UTF8)
