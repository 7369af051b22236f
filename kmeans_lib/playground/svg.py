"""Lay marks out on axes, and write them as SVG."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

# A panel is as wide as a phone, so that its type is never shrunk. figure.css clips to this box.
SIZE = np.array([360, 290])
BOTTOM_LEFT, TOP_RIGHT = np.array([46, 250]), np.array([350, 24])
MARGIN = 0.06  # Of the data's span, left clear on each side.
MOST_TICKS, MOST_DIGITS = 7, 5  # What there is room for.
DEPTH = {"lines": -1, "centres": 1, "rings": 2, "notes": 3}  # Higher marks are drawn later.

# A class in figure.css; places (m, 2) or paths (m, corners, 2); each attribute's m values.
Mark = tuple[str, np.ndarray, dict[str, Any]]
# The same class, an SVG tag, and the attributes, which now say where each shape is.
Layer = tuple[str, str, dict[str, Any]]


def layer(kind: str, pixels: np.ndarray, columns: dict[str, Any]) -> Layer:
    """The shapes of a mark that is measured in pixels."""
    if pixels.ndim == 3:
        paths = ["M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in run) for run in pixels.tolist()]
        return kind, "path", {"d": paths, **columns}
    tag = "text" if "text" in columns else "image" if "href" in columns else "path"
    places = [f"translate:{x:.1f}px {y:.1f}px" for x, y in pixels.tolist()]
    return kind, tag, {"style": places, **columns}


def markup(kind: str, tag: str, columns: dict[str, Any]) -> str:
    """A layer as SVG. Every value is escaped."""
    shapes = []
    for values in zip(*columns.values(), strict=True):
        shape = dict(zip(columns, map(escape, values), strict=True))
        text = shape.pop("text", "")
        attributes = "".join(f' {name}="{value}"' for name, value in shape.items())
        shapes.append(f"<{tag}{attributes}>{text}</{tag}>")
    return f'<g class="{kind}">{"".join(shapes)}</g>'


def ticks(low: float, high: float, whole: bool) -> np.ndarray:
    """Round numbers from ``low`` to ``high``: whole ones, if the data are."""
    least = max((high - low) / MOST_TICKS, whole)
    gaps = 10 ** np.floor(np.log10(least)) * np.array([1, 2, 5, 10])
    gap = gaps[gaps >= least][0]
    return np.arange(np.ceil(low / gap), np.floor(high / gap) + 1) * gap + 0.0


def tick_labels(values: np.ndarray, name: str) -> list[str]:
    """A short label for each tick, then the axis's name, with whatever the labels leave out.

    >>> tick_labels(np.array([0, 5e4, 1e5]), "inertia")
    ['0', '50', '100', 'inertia (× 1,000)']
    """
    if any(len(f"{value:.12g}".replace(".", "")) > MOST_DIGITS for value in values):
        base = values[0] if abs(values[0]) > 100 * np.ptp(values) else 0  # They begin alike.
        unit = 1000 ** (np.log10(abs(values - base).max() or 1) // 3)
        left_out = f" × {unit:,.12g}" * int(unit != 1) + f" + {base:,.15g}" * int(base != 0)
        values, name = (values - base) / unit, f"{name} ({left_out.strip()})"
    return [*(f"{value:g}" for value in values), name]


@dataclass(frozen=True)
class Panel:
    """One pair of axes and what is drawn on them. :func:`draw` explains the fields."""

    x: str
    y: str
    title: str
    limits: tuple[Sequence[float] | None, Sequence[float] | None]
    equal: bool | None
    refit: bool
    marks: tuple[Mark, ...] = ()
    names: tuple[str, ...] = ()  # Written along the bottom in place of 0, 1, 2, ...
    key: str = ""  # The legend, as HTML.
    chart: bool = False  # Whether the two axes measure different things.
    height: int = 0  # Set for images, which have no axes and are measured in pixels.

    def axes(self, extent: np.ndarray) -> tuple[Callable[[np.ndarray], np.ndarray], list[Layer]]:
        """The map from data to pixels that keeps ``extent`` in sight, and the axes' layers."""
        low, high = extent.min(axis=0), extent.max(axis=0)
        spare = np.where(high > low, MARGIN * (high - low), np.maximum(abs(high) * MARGIN, 0.5))
        low, high = low - spare, high + spare
        for axis, limits in enumerate(self.limits):
            low[axis], high[axis] = (low[axis], high[axis]) if limits is None else limits
        middle, scale = (low + high) / 2, (TOP_RIGHT - BOTTOM_LEFT) / (high - low)
        if self.equal or (self.equal is None and not self.chart):
            scale = np.sign(scale) * abs(scale).min()
        reach = (TOP_RIGHT - BOTTOM_LEFT) / scale / 2

        def view(points: np.ndarray) -> np.ndarray:
            return (BOTTOM_LEFT + TOP_RIGHT) / 2 + (points - middle) * scale

        xs, ys = map(ticks, middle - reach, middle + reach, (extent % 1 == 0).all(axis=0))
        xs = np.arange(len(self.names)) if self.names else xs
        across, up = view(np.c_[xs, xs])[:, 0], view(np.c_[ys, ys])[:, 1]
        (left, bottom), (right, top) = BOTTOM_LEFT, TOP_RIGHT
        grid = [f"M{left} {y:.1f}H{right}" for y in up]
        grid += [f"M{x:.1f} {top}V{bottom}" for x in across]
        below = np.c_[[*across, (left + right) / 2], [bottom + 16] * len(xs) + [bottom + 34]]
        x_labels = [*self.names, self.x] if self.names else tick_labels(xs, self.x)
        *y_labels, y_name = tick_labels(ys, self.y)
        return view, [
            ("grid", "path", {"d": grid}),
            layer("below", below, {"text": x_labels}),
            layer("beside", np.c_[np.full(len(ys), left - 4), up + 4], {"text": y_labels}),
            layer("above", np.array([[2, top - 13]]), {"text": [y_name]}),
        ]

    def scene(self, held: np.ndarray | None = None) -> tuple[str, str, str, list[Layer]]:
        """The title, legend, viewBox and layers, on axes that have room for ``held``."""
        extent = extent_of([self]) if held is None or self.refit else held
        view, axes = (np.asarray, []) if self.height else self.axes(extent)
        marks = sorted(self.marks, key=lambda mark: DEPTH.get(mark[0], 0))
        layers = axes + [layer(kind, view(xy), columns) for kind, xy, columns in marks]
        return self.title, self.key, f"0 0 {SIZE[0]} {self.height or SIZE[1]}", layers


def extent_of(panels: Sequence[Panel]) -> np.ndarray:
    """The few points that decide these panels' axes: the outermost, and the least whole."""
    places = [xy.reshape(-1, 2) for panel in panels for _, xy, _ in panel.marks if xy.size]
    xy = np.vstack(places or [np.eye(2)])
    return xy[np.r_[xy.argmin(axis=0), xy.argmax(axis=0), (xy % 1).argmax(axis=0)]]
