"""Decide what each column is, and whether it drives the segments, describes them or is left out."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import stats

from kmeans_lib.segments.features import CROWD, read_values, without_gaps
from kmeans_lib.tables.names import find_columns
from kmeans_lib.tables.reading import Table

Names = Iterable[Hashable] | None
DRIVES, DESCRIBES, LEFT_OUT = "drives", "describes", "left out"
FEW_VALUES = 7  # the longest of the usual rating scales
MOST_LEVELS = 60  # enough for a country's states; text with more different values names things
RARE = 0.05  # when fewer rows than this share differ from the rest, they are exceptions
LITTLE_ELSE = 0.2  # measurements that are under this share of the usable columns get company

# These match a name in lower case with single spaces: CustomerID becomes "customer id".
PERSON = (
    r"(customer|cust|client|cliente|kunden?|klant|user|member|patient|student|account|buyer"
    r"|shopper|guest|donor|subscriber|visitor|employee)"
)
NUMBERED = r"(id|no|nr|num|number|nummer|key|ref|code)"
WHO = re.compile(rf"^(id )?{PERSON}( unique)? ?({NUMBERED}|name|e ?mail)?$|^e ?mail$")
IDENTIFIER = re.compile(
    r"^id\b|\b([up]?id|uuid|caseid|(?<!of )code|zip|zipcode|postcode|plz|sku|isbn|ean|ssn)( \d+)?$"
    rf"|^({PERSON}|order|invoice|product|item|store|row) ?{NUMBERED}$"
)
PHONE = re.compile(rf"\b((tele)?phone|telefon|tel|fax)\b|\b(mobile|account)( {NUMBERED})?$")
SERIAL = re.compile(r"(\b(no|nr|num|number|key|ref)|nummer)$|^(index|idx|row|#|unnamed 0|)$")
AMOUNT = re.compile(
    "income|salary|wage|price|cost|spend|sales|revenue|amount|balance|value|pop| of "
)
OUTCOME = re.compile(r"^(segment|class|label|target|outcome|response)$|^cluster\b|churn")
CODED = re.compile(r"(^|\b(?<!per ))(category|group|type|region|channel|class|label)$|^cluster\b")
YEAR = re.compile(
    r"\b(?<!per )(year|yr|born|birth|built|joined|since|season|cohort|año|année)\b|jahr"
)
DATE_NAME = re.compile(r"\b(?<!\bto )(date|datum|timestamp|datetime|dob|joined|created|updated)\b")
DATE = re.compile(
    r"(?i)\d{1,4}([-/.])\d{1,2}\1\d{1,4}\b|\d{4}-\d\d$|\d{1,2}:\d\d"
    r"|(\d{1,2}[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ,.-]+\d"
)


class Role(NamedTuple):
    """What becomes of a column, and why. A ``reserve`` drives if the table has little else."""

    role: str
    why: str
    category: bool = False
    reserve: bool = False


def assign_roles(table: Table, columns: Names, ignore: Names) -> dict[Hashable, Role]:
    """Each column's role, given the ``columns`` that the user chose and those to ``ignore``."""
    if (frame := table.frame).empty:
        raise ValueError("The table is empty. Check the step that loaded or filtered it.")
    asked, ignored = (
        [] if names is None else find_columns(frame, [names] if isinstance(names, str) else names)
        for names in (columns, ignore)
    )
    # Codes such as 007 are numbers only for someone who asks for them.
    numeric = [name for name in frame if types.is_any_real_numeric_dtype(frame[name])]
    numeric += [name for name in asked if frame[name].dtype != "category"]
    numbers = read_values(table, {name: name for name in numeric}, {})[0]
    numbers = numbers[[name for name in numbers if 2 * numbers[name].count() > frame[name].count()]]
    roles = {name: _role(frame[name], numbers) for name in frame}
    for name, role in roles.items():
        if name in asked and name not in ignored:
            coded = role.why in ("categories", "category numbers")
            roles[name] = Role(DRIVES, "you chose it", coded or name not in numbers)
        elif (name in ignored or columns is not None) and (role.role == DRIVES or role.reserve):
            why = "you asked to ignore it" if name in ignored else "not among those you chose"
            roles[name] = Role(DESCRIBES, why, role.category)
    roles |= _called_up(roles, numbers)
    if all(role.role != DRIVES for role in roles.values()):
        reasons = "; ".join(f"{name!r}: {role.why}" for name, role in list(roles.items())[:12])
        raise ValueError(
            f"No column holds anything to segment by ({reasons}). Name some with columns=, "
            "or pass sep= or header= if the file was split wrongly."
        )
    return roles


def _called_up(roles: dict[Hashable, Role], numbers: pd.DataFrame) -> dict[Hashable, Role]:
    """The reserves that drive after all: a survey's ratings, or all if there is little else."""
    reserves = [name for name, role in roles.items() if role.reserve]
    graded = [name for name in reserves if re.match("only [4-7]", roles[name].why)]
    tops, measured = numbers[graded].max(), sum(role.role == DRIVES for role in roles.values())
    # Three questions that end on the same number are a rating scale.
    scale = max((top for top, count in Counter(tops).items() if count >= 3), default=-1)
    called = {name: Role(DRIVES, "a rating scale") for name in graded if tops[name] <= scale}
    why = "the table has few measurements"
    if measured + len(called) < 2:
        called = {name: Role(DRIVES, why) for name in graded}
    driving = measured + len(called)
    if driving < LITTLE_ELSE * (measured + len(reserves)) or (driving == 1 and len(reserves) >= 3):
        return {name: Role(DRIVES, why, name not in graded) for name in reserves} | called
    return called


def _role(column: pd.Series, numbers: pd.DataFrame) -> Role:
    name, numeric = _spaced(column.name), column.name in numbers
    present = (numbers[column.name] if numeric else without_gaps(column)).dropna()
    counts = _counts(present)
    if len(counts) < 2 or (numeric and np.ptp(present) <= 4 * np.spacing(present.abs().max())):
        return Role(LEFT_OUT, "constant" if len(counts) else "empty")
    whole = numeric and bool((present == present.round()).all())
    few = len(counts) <= min(MOST_LEVELS, len(present) / 2)
    if whole and not CODED.search(name) and (why := _mere_name(name, present, counts, numbers)):
        if why == "years":
            return Role(DESCRIBES, why, few and len(counts) <= FEW_VALUES)
        return Role(DESCRIBES if few and why == "identifiers" else LEFT_OUT, why, few)
    if not numeric:
        if _holds_dates(present):
            return Role(LEFT_OUT, "dates or times")
        if not few or _names_people(name, counts):
            return Role(LEFT_OUT, "identifiers or free text")
        common = len(counts) <= 20 and counts.max() >= min(CROWD, len(column) // 10)
        role = Role(DESCRIBES, "categories", True, common and "name" not in name.split())
    elif whole and CODED.search(name):
        role = Role(DESCRIBES if few else LEFT_OUT, "category numbers", True, few)
    elif few and len(present) >= 10 and len(counts) <= (FEW_VALUES if whole else 2):
        role = Role(DESCRIBES, f"only {len(counts)} different values", True, True)
    else:
        role = Role(DRIVES, "a measurement")
    if OUTCOME.search(name) and role.reserve or name in ("target", "outcome"):
        return Role(DESCRIBES, "an outcome or an earlier grouping", role.category)
    if len(present) < len(column) / 2:
        why = f"mostly empty: only {len(present):,} of {len(column):,} rows have a value"
        return Role(DESCRIBES, why, role.category)
    if counts.max() > (1 - RARE) * len(present):
        return Role(DESCRIBES, "the same in nearly every row", role.category)
    return role


def _spaced(name: Hashable) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[^\w#]|_", " ", str(name)).lower().split())


def _counts(present: pd.Series) -> np.ndarray:
    """How many rows hold each different value."""
    return np.bincount(pd.factorize(present.astype(str) if present.dtype == object else present)[0])


def _names_people(name: str, counts: np.ndarray) -> bool:
    """Customer 10482 is someone, whereas customer "retail" is a category."""
    return bool(WHO.search(name) and (len(counts) > FEW_VALUES or IDENTIFIER.search(name)))


def _holds_dates(column: pd.Series) -> bool:
    some = column.iloc[:: len(column) // 100 + 1]
    dated = types.infer_dtype(some).startswith(("date", "time", "period"))
    return dated or 2 * sum(bool(DATE.match(str(cell))) for cell in some) > len(some)


def _mere_name(name: str, whole: pd.Series, counts: np.ndarray, numbers: pd.DataFrame) -> str:
    """Whole numbers may count something, or merely name it. If they name it, say what they are."""
    low, high, n, steps = whole.min(), whole.max(), len(whole), np.diff(whole)
    if IDENTIFIER.search(name) or _names_people(name, counts) or PHONE.search(name) and low >= 1e6:
        return "identifiers"
    if YEAR.search(name) and low >= 1500 and high <= 2200:
        return "years"
    like_20240131 = low >= 1900_00_00 and high <= 2100_00_00 and (whole % 10_000 <= 1231).all()
    if like_20240131 or (DATE_NAME.search(name) and low >= 10_000):
        return "dates or times"
    if n >= 5 and (steps == 1).all():
        return "row numbers"
    if low == 1 and high > 100 and (steps >= 0).all() and len(counts) > 0.9 * high:
        return "identifiers: a running number"
    if AMOUNT.search(name) or len(counts) < n:
        return ""
    crowded = n * n > 10 * (high - low)  # measurements would repeat, 99 times in 100
    one_length = low >= 10_000 and len(f"{low:.0f}") == len(f"{high:.0f}")
    sure = crowded and (n >= 50 or (steps > 0).all())  # a short, typed table may avoid repeats
    coded = n >= 20 and (sure or (crowded or one_length) and _drawn_by_lot(whole, numbers))
    why = "identifiers: a different whole number in every row"
    return why if coded or SERIAL.search(name) else ""


def _drawn_by_lot(whole: pd.Series, numbers: pd.DataFrame) -> bool:
    """Are they evenly spread and unrelated to the rest? Very long numbers need less proof."""
    n = len(some := whole.iloc[:: len(whole) // 5000 + 1])
    others = numbers.loc[some.index].drop(columns=whole.name).rank()
    related = others.loc[:, others.nunique() > 1].corrwith(some.rank()).abs()
    even = stats.kstest(some, "uniform", (some.min(), np.ptp(some))).pvalue > 0.01
    even &= some.std() > np.ptp(some) / 4  # 0.29 if even; in few rows, that test passes a bell too
    alone = not any(related > 3.5 / np.sqrt(n))  # by chance, the standard error is 1 / sqrt(n)
    return (alone or n >= 100) if some.min() >= 1e8 else (alone and even and len(related) > 0)


def find_place(values: pd.DataFrame) -> list[str]:
    """The names of a latitude and a longitude, if the table has both."""
    found = []
    for words, most in (({"lat", "latitude"}, 90), ({"lon", "long", "lng", "longitude"}, 360)):
        named = [name for name in values.select_dtypes(float) if words & {*_spaced(name).split()}]
        found += [name for name in named if (values[name].abs() > most).mean() < 0.01][:1]
    return found if len(set(found)) == 2 else []


def repeated_people(frame: pd.DataFrame, roles: dict[Hashable, Role]) -> list[str]:
    """A warning if one customer has several rows, as in an order log, or each country has."""
    for name in (name for name in frame if "identifiers" in roles[name].why):
        counts = _counts(without_gaps(frame[name]).dropna())
        people = _names_people(_spaced(name), counts)
        panel = len(counts) > MOST_LEVELS and np.ptp(counts) == 0
        if (people or panel) and counts.mean() >= 1.2:
            return [
                f"These are segments of rows{', not of customers' if people else ''}: {name!r} "
                f"repeats, with {len(counts):,} different values in {counts.sum():,} rows, so the "
                "same one can be in several segments. To make one row for each first, follow "
                "the recipe in chapter 14 of The k-means Book."
            ]
    return []
