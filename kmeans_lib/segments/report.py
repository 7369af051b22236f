"""Put the segments into plain words, and into a page for someone who has not heard of k-means."""

import re
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup

from kmeans_lib.playground.palette import COLOURS
from kmeans_lib.segments.describe import readable
from kmeans_lib.tables.names import counted

MEANINGS = {
    "natural": "Few rows lie on the borders between them, and separate halves of the rows give "
    "much the same segments.",
    "reproducible": "Separate halves of the rows give much the same segments. But no clear gap "
    "parts them all, so a row near a border could go either way.",
    "constructive": "They are a convenient way to cut up the rows, not groups that were waiting "
    "to be found. Other rows of the same kind could well be cut differently.",
}
# The overlap that goes with a reproducible agreement, and one at which the bulk is still shared.
FIRM, FAIR = 0.85, 0.6
MOST_COLUMNS, MOST_LEVELS, MOST_DOTS, ROW_WIDTH = 30, 12, 1200, 7
QUOTE_NO_CELL = ("These are", "The segments", "No segment", "Placed", "With only")

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kmeans_lib.segments"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _percent(share: float) -> str:
    return "–" if np.isnan(share) else "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _breakable(name: str) -> Markup:
    """A name such as CASH_ADVANCE or CashAdvance, able to wrap between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=_)|(?<=[a-z])(?=[A-Z])", name))


TEMPLATES.filters |= {"percent": _percent, "breakable": _breakable, "counted": counted}


def finding(result: Any) -> list[str]:
    """The finding, its standing, and the runners-up, as sentences."""
    placed, total = len(result.points), len(result.labelled)
    rows = counted(total, "row") if placed == total else f"{placed:,} of {total:,} rows"
    lines = [
        f"{rows} fall into {counted(result.k, 'segment')}.",
        f"These segments are {result.evidence}. {MEANINGS[result.evidence]}",
    ]
    drivers = result.description.drivers
    leaders = [repr(name) for name in result.separation.index if name in drivers][:3]
    lines.append(
        f"They were formed from {counted(len(drivers), 'column')}"
        f"{'' if result.standardised else ', not standardised'}"
        f"{', and differ most in' if len(drivers) > 3 else ':'} {', '.join(leaders)}."
    )
    others = result.candidates.drop(result.k, errors="ignore").query("workable")
    others = others.assign(gaps=others.evidence == "natural")
    others = others.sort_values(["gaps", "agreement"], ascending=False)
    if listed := " or ".join(f"{k} ({evidence})" for k, evidence in others.evidence[:2].items()):
        lines.append(f"The next best number of segments is {listed}.")
    return lines


def summary(result: Any) -> str:
    """The HTML that a notebook shows."""
    # MathJax takes what lies between two dollar signs for a formula, unless a tag parts them.
    return _render("summary.html", result, notes=result.notes).replace("$", "<span>$</span>")


def page(result: Any, rows: bool) -> str:
    """The whole report. Without ``rows`` it has no typical rows, dots or quoted cells."""
    return _render(
        "report.html",
        result,
        notes=[note for note in result.notes if rows or note.startswith(QUOTE_NO_CELL)],
        file=Path(result.source or "").name,
        comparison={driving: _comparison(result, driving) for driving in (True, False)},
        map=rows and _map(result),
        examples=rows and _examples(result),
    )


def _render(template: str, result: Any, **more: Any) -> str:
    segments = [
        {
            "number": j,
            "name": result.names[j],
            "size": result.sizes[j],
            "share": result.sizes[j] / len(result.points),
            "colour": COLOURS[j % len(COLOURS)],
            "stability": stability,
            "firmness": "firm" if stability >= FIRM else "fair" if stability >= FAIR else "loose",
            "traits": [_trait(result, *each) for each in result.description.traits(j)],
            "also": [_trait(result, *each) for each in result.description.traits(j, False)[:2]],
        }
        for j, stability in result.stability.items()
    ]
    facts = {"result": result, "segments": segments, "finding": finding(result)}
    return TEMPLATES.get_template(template).render(facts | more)


def _trait(result: Any, column: str, level: str) -> dict[str, Any]:
    """One trait's figure in each segment and in the whole table, as text."""
    figures = result.description.typical.loc[column, level]
    leads = result.description.contrast.loc[column, level].clip(-1.5, 1.5)
    texts = [_percent(x) if level else readable(x, figures.max() - figures.min()) for x in figures]
    if result.preparation.why.get(column) == "years":
        texts = [text.replace(",", "") for text in texts]
    return {
        "column": column,
        "level": level,
        "mean": column in result.description.averaged,
        "figures": texts[:-1],
        "whole": texts[-1],
        # No colour where the figure shown would contradict it.
        "leads": leads.where(leads * (figures.iloc[:-1] - figures.iloc[-1]) > 0, 0).tolist(),
    }


def _comparison(result: Any, driving: bool) -> list[dict[str, Any]]:
    """The columns that drive, or those that only describe; those that differ most first."""
    shares, columns = result.separation, []
    shares = shares[shares.index.isin(result.description.drivers) == driving]
    for name, share in shares.head(MOST_COLUMNS).items():
        levels = list(result.description.typical.loc[name].index[:MOST_LEVELS])
        levels = ["1"] if levels == ["0", "1"] else levels
        columns.append({"share": share, "traits": [_trait(result, name, each) for each in levels]})
    return columns


def _map(result: Any) -> dict[str, Any]:
    """Dots in a picture 600 wide, to one scale, and a place for each segment's number."""
    rows, xy, kept = result.flatten(MOST_DOTS)
    labels, extent = result.labels[rows], np.ptp(xy, axis=0)
    zoom = 1 / (max(extent / [560, 360]) or 1)
    xy = ((xy - xy.min(axis=0) - [extent[0] / 2, 0]) * zoom + [300, 20]).round()
    return {
        "dots": [xy[labels == segment].astype(int).tolist() for segment in range(result.k)],
        "middles": pd.DataFrame(xy).groupby(labels).median().to_numpy().tolist(),
        "height": round(extent[1] * zoom) + 40,
        "kept": kept,
        "count": len(rows),
    }


def _examples(result: Any) -> dict[str, Any]:
    """The typical rows, by the columns that name them and those that differ most."""
    typical, why = result.typical.rename(columns=str), result.preparation.why.rename(str)
    naming = why.index[why.str.contains("identifiers|row numbers")]
    shown = pd.Index([*naming[:2], *result.separation.index]).unique()
    cells = typical.filter(shown.drop("cluster", errors="ignore")[:ROW_WIDTH]).astype(object)
    rows = zip(typical["cluster"], cells.map(_cell).to_numpy(), strict=True)
    return {"columns": list(cells), "rows": rows}


def _cell(cell: Any) -> str:
    if isinstance(cell, float) and np.isfinite(cell):
        return f"{cell:.0f}" if abs(cell) >= 1e4 else f"{cell:.5g}"
    return "–" if pd.isna(cell) else str(cell)[:60]
