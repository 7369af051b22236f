"""How people write one number: 1,234.5 or 1.234,5 or (£12) or 7 %."""

import re
from functools import lru_cache

OTHER = {".": ",", ",": "."}
ONES = str.maketrans("23456789", "1" * 8)  # so that one cached answer serves many numbers
SYMBOLS = "$€£¥₹₩₽₺₪฿₫₴₦₱¢%"
CURRENCIES = r"USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|BRL|kr|zł|Kč|Rs|(?:US|[RAC])\$"
UNIT = rf" ?(?:[{SYMBOLS}]|{CURRENCIES})? ?"
FLAGS = "(?: b?c?d?e?f?n?p?r?s?u?z?)?"  # statistical offices write "11 b" for a break in a series
MEASURES = " ?(?:kg|mg|lbs?|oz|km|cm|mm|ml|m²|kWh|°[CF]|min|years|days)| [gl]"
UNIT_NAME = re.compile(rf"[{SYMBOLS}]|[A-Z]{{3}}|(?:{MEASURES}| p)\s*$")
GAP = rf"|[-–—?.…]+|:{FLAGS}|#?n[/.]?a\.?|nan|<na>|null|none|#[a-z/0]+[!?]"
MISSING = re.compile(f"{UNIT}(?i:{GAP}){UNIT}")
# What a number would spoil: leading zeros, a dialling code, more digits than a float holds.
CODE = re.compile(r"0[0-9]+|\+[0-9][0-9 ]{8,}|[0-9]{16,}")


def _number(decimal: str) -> re.Pattern[str]:
    group = f"[{OTHER[decimal]} '’]"
    western, indian = f"(?:{group}[0-9]{{3}})*", "(?:,[0-9]{2})*" if decimal == "." else ""
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:{western}|{indian}){group}[0-9]{{3}}"
    digits = f"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    bare = rf"[-+]?(?:[0-9]+[{decimal}]?[0-9]*|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?|-?[iI]nf"
    signed = f"{UNIT}[-−–+]?{UNIT}{digits}(?:{UNIT}{FLAGS}|{MEASURES})|{UNIT}{digits}-{UNIT}"
    return re.compile(rf"(?P<bare>{bare})|{signed}|{UNIT}\({UNIT}{digits}{UNIT}\){UNIT}")


NUMBER = {mark: _number(mark) for mark in OTHER}  # for cells with single, plain spaces


@lru_cache(maxsize=10_000)
def marks_that_fit(cell: str) -> str:
    """The decimal marks with which the cell is a number: "", ".", "," or ".,"."""
    tidy = " ".join(cell.split())
    return "".join(mark for mark in NUMBER if len(tidy) < 60 and NUMBER[mark].fullmatch(tidy))


def is_bare(cell: str, mark: str) -> bool:
    """Is the cell a number as a program would write it, with this decimal mark?"""
    return bool((found := NUMBER[mark].fullmatch(cell)) and found["bare"])


def is_number(cell: str) -> bool:
    """Is the cell a number, with either decimal mark?"""
    return bool(marks_that_fit(cell.translate(ONES)))


def is_gap(cell: str) -> bool:
    """Is the cell empty, or a way of saying that a number is missing?"""
    return MISSING.fullmatch(" ".join(cell.split())) is not None


def is_word(cell: str) -> bool:
    """Is the cell neither a number nor a gap?"""
    return not is_number(cell) and not is_gap(cell)
