"""Draw points, centres, curves, bars and images, with NumPy alone."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import starmap
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.checks import as_points
from kmeans_lib.playground.figure import Figure
from kmeans_lib.playground.palette import paints
from kmeans_lib.playground.png import encode_png
from kmeans_lib.playground.svg import MOST_TICKS, SIZE, Panel, markup

# Each point is an element of the page, and each pixel is stored in the notebook.
MOST_POINTS, MOST_PIXELS = 20_000, 2_000_000
CROSS = "m0-3 4-4 3 3-4 4 4 4-3 3-4-4-4 4-3-3 4-4-4-4 3-3z"
RING = "m-12 0a12 12 0 1 0 24 0a12 12 0 1 0-24 0"
Labels = ArrayLike | None


@dataclass(frozen=True, repr=False)
class Drawing(Figure):
    """What :func:`draw` returns. Each method returns a new one; ``a | b`` sets two side by side."""

    _note = "<drawing: run this cell to see it>"
    panels: tuple[Panel, ...]
    caption: str = ""
    alt: str = ""

    def points(self, X: ArrayLike, labels: Labels = None, size: Any = 1, shade: Any = 1) -> Self:
        """Add points (n, 2), with a relative area and a shade from 0 to 1: one, or one each."""
        xy = as_plane(X)
        colours, outlines = paints(labels, xy)
        width = np.clip(10 / np.sqrt(len(xy) or 1), 0.25, 1) * np.sqrt(_each(size, xy, "size"))
        scales = [f"scale({value:.2g})" for value in width.tolist()]
        shades = [f"{value:.2g}" for value in _each(shade, xy, "shade").round(2).tolist()]
        return self._add("points", xy, d=outlines, fill=colours, transform=scales, opacity=shades)

    def centres(self, centres: ArrayLike) -> Self:
        """Add centres (k, 2), as crosses in their clusters' colours."""
        xy = as_plane(centres, "centres")
        return self._add("centres", xy, d=[CROSS] * len(xy), fill=paints(range(len(xy)), xy)[0])

    def rings(self, X: ArrayLike) -> Self:
        """Ring one point, or several (n, 2)."""
        xy = as_plane(X)
        return self._add("rings", xy, d=[RING] * len(xy))

    def text(self, X: ArrayLike, texts: str | Iterable[object]) -> Self:
        """Write a text just above each point (n, 2)."""
        xy = as_plane(X)
        return self._add("notes", xy, text=_texts(texts, len(xy)))

    def lines(self, starts: ArrayLike, ends: ArrayLike, labels: Labels = None) -> Self:
        """Join each start (n, 2) to its end (n, 2), or all of them to one end."""
        runs = np.stack(
            np.broadcast_arrays(as_plane(starts, "starts"), as_plane(ends, "ends")), axis=1
        )
        return self._add("lines", runs, stroke=paints(labels, runs)[0])

    def curve(self, xs: ArrayLike, ys: ArrayLike, label: int | None = 0, dots: bool = True) -> Self:
        """Add a curve through the points (xs, ys), leaving out any that are not finite."""
        xy = np.array(list(zip(np.ravel(xs), _each(ys, xs, "ys", False), strict=True)), float)
        xy = as_plane(xy[np.isfinite(xy).all(axis=-1)], "The curve")
        runs = xy[np.newaxis][: len(xy)]
        drawing = self._add("curve", runs, stroke=paints(label, runs)[0])
        # A curve over points, such as a trail or an ellipse, leaves their axes at one scale.
        drawing = drawing._set(chart=self.panels[-1].chart or not self.panels[-1].marks)
        return drawing.points(xy, label, size=0.6) if dots else drawing

    def bars(self, heights: ArrayLike, labels: Labels = 0, names: Iterable[object] = ()) -> Self:
        """Add a bar for each height, at x = 0, 1, 2, and so on, or over its name."""
        tops = as_plane(np.c_[np.arange(np.size(heights)), np.ravel(heights)], "heights")
        half = 0.4 if len(tops) <= 50 else 0.5  # Gaps between thin bars would shimmer.
        corners = tops[:, np.newaxis] * [[1, 0], [1, 1], [1, 1], [1, 0]]
        corners += [[-half, 0], [-half, 0], [half, 0], [half, 0]]
        drawing = self._add("bars", corners, fill=paints(labels, corners)[0])
        numbers = range(len(tops) if len(tops) <= MOST_TICKS else 0)  # Or ticks would split bars.
        return drawing._set(chart=True, names=tuple(map(str, list(names) or numbers)))

    def images(self, images: ArrayLike, titles: Iterable[object] | None = None) -> Self:
        """Fill the panel with grey images (m, h, w), larger values darker, or RGB (m, h, w, 3)."""
        stack = np.asarray(images, dtype=float)
        stack = stack[np.newaxis] if stack.ndim == 2 or stack.shape[2:] == (3,) else stack
        if stack.ndim < 3 or stack.shape[3:] not in ((), (3,)) or not np.isfinite(stack).all():
            raise ValueError("images must be finite numbers, of shape (m, h, w) or (m, h, w, 3).")
        if not 0 < np.prod(stack.shape[:3]) <= MOST_PIXELS:
            raise ValueError(f"Draw from 1 to {MOST_PIXELS:,} pixels, as in image[::4, ::4].")
        if stack.ndim == 3:
            stack = np.stack([(stack.max() - stack) / (np.ptp(stack) or 1)] * 3, axis=-1)
        stack = np.clip(stack * (255 if stack.max() <= 1 else 1), 0, 255).round().astype(np.uint8)
        m, h, w, _ = stack.shape
        columns = min(m, 5 if m <= 25 else 10)
        tile, strip = SIZE[0] / columns - 4, 0 if titles is None else 20
        pitch = np.array([tile + 4, tile * h / w + 4 + strip])
        corners = np.c_[np.arange(m) % columns, np.arange(m) // columns] * pitch + [2, strip]
        urls = ["data:image/png;base64," + base64.b64encode(encode_png(i)).decode() for i in stack]
        texts = [""] * m if titles is None else _texts(titles, m)
        drawing = self._add("tiles", corners, href=urls, width=[f"{tile:.1f}"] * m)
        drawing = drawing._add("below", corners + [tile / 2, -5], text=texts)
        return drawing._set(height=int(np.ceil(m / columns) * pitch[1]))

    def legend(self, names: Iterable[object]) -> Self:
        """Name the labels 0, 1, 2, and so on."""
        entries = [
            f'<span><svg viewBox="-7 -7 14 14" aria-hidden="true"><path d="{outline}" '
            f'fill="{colour}"/></svg>{escape(str(name))}</span>'
            for j, name in enumerate(names)
            for colour, outline in zip(*paints(j, [name]), strict=True)
        ]
        return self._set(key="".join(entries))

    def __or__(self, other: Self) -> Self:
        caption, alt = f"{self.caption} {other.caption}", f"{self.alt} {other.alt}"
        panels = self.panels + other.panels
        return replace(self, panels=panels, caption=caption.strip(), alt=alt.strip())

    def _set(self, **fields: Any) -> Self:
        return replace(self, panels=(*self.panels[:-1], replace(self.panels[-1], **fields)))

    def _add(self, kind: str, xy: np.ndarray, **columns: list[str]) -> Self:
        return self._set(marks=(*self.panels[-1].marks, (kind, xy, columns)))

    def _body(self, scenes: Sequence[Any] = ()) -> str:
        """The drawing as HTML with no script, from its panels' ``scenes`` if they are given."""
        alt = escape(self.alt or self.caption or "A drawing")
        panels = "".join(
            f'<div class="panel"><b>{escape(title)}</b><div class="plane"><svg viewBox="{box}" '
            f'role="img" aria-label="{alt}">{"".join(starmap(markup, layers))}</svg></div>'
            f'<div class="key">{key}</div></div>'
            for title, key, box, layers in scenes or map(Panel.scene, self.panels)
        )
        return f'<div class="panels">{panels}</div><p class="says">{escape(self.caption)}</p>'


def draw(
    X: ArrayLike | None = None,
    labels: Labels = None,
    centres: ArrayLike | None = None,
    *,
    x: str = "",
    y: str = "",
    title: str = "",
    caption: str = "",
    alt: str = "",
    xlim: Sequence[float] | None = None,
    ylim: Sequence[float] | None = None,
    equal: bool | None = None,
    refit: bool = False,
) -> Drawing:
    """Start a drawing, with points (n, 2) and centres (k, 2) if given. End a cell with it.

    ``labels`` are cluster numbers (negative ones are grey) or memberships (n, k). ``x`` and ``y``
    name the axes, and ``alt`` describes the picture to those who cannot see it. Points get one
    scale for both axes unless ``equal=False``. In a figure that moves, the axes hold still
    unless ``refit=True``.

    >>> draw([[0, 0], [0, 1], [5, 0]], [0, 0, 1]).rings([5, 0])
    <drawing: run this cell to see it>
    """
    if any(ends is not None and not -np.inf < ends[0] < ends[1] < np.inf for ends in (xlim, ylim)):
        raise ValueError("xlim and ylim must each be two finite numbers, the lower first.")
    drawing = Drawing((Panel(x, y, title, (xlim, ylim), equal, refit),), caption, alt)
    drawing = drawing if X is None else drawing.points(X, labels)
    return drawing if centres is None else drawing.centres(centres)


def as_plane(X: Any, name: str = "X", most: float = MOST_POINTS) -> np.ndarray:
    """A copy (n, 2) of no points, one or many, so that later edits leave the drawing alone."""
    if not np.size(X):
        return np.empty((0, 2))
    xy = as_points([X] if np.shape(X) == (2,) else X, name).astype(float)
    if xy.shape[1] != 2:
        raise ValueError(f"{name} has {xy.shape[1]} features. Choose two to draw, as in X[:, :2].")
    if len(xy) > most:
        raise ValueError(f"{name} has {len(xy):,} points. Draw a sample of {most:,} or less.")
    return xy


def _each(values: Any, things: Any, name: str, amounts: bool = True) -> np.ndarray:
    numbers = np.asarray(values, dtype=float)
    if numbers.shape not in ((), (len(things),)) or (amounts and not (numbers >= 0).all()):
        raise ValueError(f"{name} must be 1 or {len(things)} numbers{', from 0 up' * amounts}.")
    return np.broadcast_to(numbers, len(things))


def _texts(texts: str | Iterable[object], count: int) -> list[str]:
    written = [texts] if isinstance(texts, str) else list(map(str, texts))
    if len(written) != count:
        raise ValueError(f"There are {len(written)} texts for {count} places. Give one for each.")
    return written
