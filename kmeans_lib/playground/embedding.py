"""Pack data, styles and scripts into one sandboxed frame that a notebook can show."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from string import Template
from typing import Any

from numpy.typing import ArrayLike

from kmeans_lib import synthetic
from kmeans_lib.checks import as_centres, as_points, check_k
from kmeans_lib.playground.drawing import Drawing, as_plane, draw
from kmeans_lib.playground.figure import Figure, asset, json_script
from kmeans_lib.playground.palette import COLOURS, GREY, paints
from kmeans_lib.seeding import random_centres
from kmeans_lib.tracing import trace

# Every point is stored in the notebook, and redrawn whenever a centre is dragged.
MAX_POINTS = 10_000
MAX_K = len(COLOURS)

BUILT_IN = {
    "Three blobs": synthetic.blobs,
    "Two moons": synthetic.moons,
    "Stretched blobs": synthetic.stretched,
    "Unequal sizes": synthetic.unequal,
    "Outliers": synthetic.outliers,
    "Uniform noise": synthetic.uniform,
}


@dataclass(frozen=True, repr=False)
class Playground(Figure):
    """A playground, shown when it ends a notebook cell. ``page`` is a complete HTML file."""

    _note = "<k-means playground: run this cell in a notebook to use it>"
    page: str
    still: Drawing

    def _body(self) -> str:
        return (
            '<div class="playground"><iframe title="k-means playground: step through the algorithm"'
            f' sandbox="allow-scripts" srcdoc="{escape(self.page)}"></iframe><div class="still">'
            f"{self.still._body()}</div><script>{asset('theme.js')}</script></div>"
        )


def playground(
    data: ArrayLike | Mapping[str, ArrayLike] | None = None,
    k: int = 3,
    start: ArrayLike | None = None,
) -> Playground:
    """Let the reader place k centres, up to 9, and step through k-means. End a cell with it.

    ``data`` is up to 10,000 points (n, 2), or a dict of such sets by name: by default, the six
    in :mod:`kmeans_lib.synthetic`. ``start`` holds centres (k, 2) for the first set, and
    overrides ``k``. Without it the centres are k of the points, the same ones every time.

    >>> playground([[0, 0], [0, 1], [5, 0], [5, 1]], k=2)
    <k-means playground: run this cell in a notebook to use it>
    """
    if data is None:
        data = {name: make()[0].round(3) for name, make in BUILT_IN.items()}
    named = data if isinstance(data, Mapping) else {"Your data": data}
    if not named:
        raise ValueError("data is an empty dict. Give at least one name and its points.")
    sets = [_data_set(str(name), points) for name, points in named.items()]
    if start is not None:
        sets[0]["start"] = as_centres(start, 2, "start").tolist()
        k = len(sets[0]["start"])
    k = check_k(k, len(sets[0]["points"]))
    if k > MAX_K:
        raise ValueError(f"The playground has colours for {MAX_K} clusters, not {k}. Lower k.")
    colours, outlines = paints(range(MAX_K), COLOURS)
    settings = {"sets": sets, "k": k, "colours": colours, "outlines": outlines, "grey": GREY}
    page = Template(asset("page.html")).substitute(
        css=asset("page.css"),
        settings=json_script(settings),
        scripts="\n".join(map(asset, ["lloyd.js", "drawing.js", "controls.js"])),
    )
    return Playground(page, _still(sets[0]["points"], sets[0]["start"] or sets[0]["spares"][:k]))


def _still(points: ArrayLike, start: ArrayLike) -> Drawing:
    end = trace(points, start)[-1]
    caption = "Where the playground's run ends, with its start ringed. On a screen, it moves."
    drawing = draw(points, end.labels, end.centres, caption=caption).rings(start)
    return drawing.lines(start, end.centres, range(len(end.centres)))


def _data_set(name: str, data: ArrayLike) -> dict[str, Any]:
    points = as_plane(as_points(data, repr(name)), repr(name), MAX_POINTS)
    spares = random_centres(points, min(len(points), MAX_K), random_state=0)
    return {"name": name, "points": points.tolist(), "spares": spares.tolist(), "start": []}
