"""Figures that move: Python draws every frame, and figure.js shows the one that is asked for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmeans_lib.checks import as_points, check_k
from kmeans_lib.core import assign, squared_distances
from kmeans_lib.playground.drawing import Drawing, draw
from kmeans_lib.playground.figure import Figure, asset, json_script
from kmeans_lib.playground.svg import SIZE, Panel, extent_of

MOST_FRAMES = 2000  # Every frame is stored in the page.
# Three groups of six, spaced so that a finger can pick each point on a phone.
EIGHTEEN = (
    (0.2, 1.2), (1.5, 0.4), (1.6, 2.0), (0.4, 2.8), (2.9, 1.0), (3.0, 2.5),
    (9.4, 0.6), (10.8, 0.2), (12.0, 1.2), (10.5, 1.8), (9.3, 2.6), (11.7, 2.9),
    (4.9, 7.0), (6.3, 6.4), (7.7, 7.0), (6.2, 8.0), (4.8, 8.6), (7.6, 8.7),
)  # fmt: skip


@dataclass(frozen=True, repr=False)
class Moving(Figure):
    """Controls, and a drawing for each of their settings."""

    _note = "<figure that moves: run this cell to use it>"
    controls: tuple[dict[str, Any], ...]
    frames: dict[tuple[int, ...], Drawing]

    def _body(self) -> str:
        first = self.frames[tuple(control["start"] for control in self.controls)]
        columns = zip(*(frame.panels for frame in self.frames.values()), strict=True)
        held = [extent_of(panels) for panels in columns]
        view = first.panels[0].axes(held[0])[0]

        def scenes(frame: Drawing) -> list[Any]:
            return list(map(Panel.scene, frame.panels, held))

        def placed(control: dict[str, Any]) -> dict[str, Any]:
            return control | {"spots": (100 * view(control["spots"]) / SIZE).round(2).tolist()}

        pool: dict[Any, int] = {}
        frames = {
            ",".join(map(str, setting)): _store((frame.caption, frame.alt, scenes(frame)), pool)
            for setting, frame in self.frames.items()
        }
        controls = [placed(control) if "spots" in control else control for control in self.controls]
        data = json_script({"controls": controls, "frames": frames, "pool": list(pool)})
        return (
            f"{first._body(scenes(first))}{data}<script>{asset('figure.js')}</script>"
            "<noscript><p>With JavaScript, this figure moves.</p></noscript>"
        )


def _store(value: Any, pool: dict[Any, int]) -> int:
    """Number a text, or a list by its parts' numbers, so that whatever repeats is stored once."""
    if isinstance(value, dict):
        value = list(value.items())
    key = tuple(_store(part, pool) for part in value) if isinstance(value, list | tuple) else value
    return pool.setdefault(key, len(pool))


def _record(control: dict[str, Any], f: Callable[..., Any], settings: dict[int, Any]) -> Moving:
    """Call ``f`` with each setting's arguments. It may return a figure with controls of its own."""
    if not 0 < len(settings) <= MOST_FRAMES:
        raise ValueError(f"A figure holds 1 to {MOST_FRAMES:,} frames, not {len(settings):,}.")
    parts = {number: f(*arguments) for number, arguments in settings.items()}
    if not all(isinstance(part, Drawing | Moving) for part in parts.values()):
        raise TypeError("The function must return a drawing, as in `return draw(X, labels)`.")
    inner = {n: Moving((), {(): p}) if isinstance(p, Drawing) else p for n, p in parts.items()}
    frames = {(n, *rest): frame for n, part in inner.items() for rest, frame in part.frames.items()}
    panels = {len(frame.panels) for frame in frames.values()}
    if len(panels) > 1 or len({tuple(part.frames) for part in inner.values()}) > 1:
        raise ValueError("Every frame must have the same panels and the same controls.")
    return Moving((control, *inner[control["start"]].controls), frames)


def _among(kind: str, f: Callable[..., Any], values: list[Any], label: str, start: Any) -> Moving:
    if start is not None and start not in values:
        raise ValueError(f"start={start!r} is not one of the values.")
    names = [f"{float(f'{v:.3g}'):g}" if isinstance(v, float) else str(v) for v in values]
    first = 0 if start is None else values.index(start)
    control = {"kind": kind, "label": label, "names": names, "start": first}
    return _record(control, f, dict(enumerate(zip(values, strict=True))))


def slider(f: Callable[..., Any], values: Iterable[Any], label: str, start: Any = None) -> Moving:
    """Let the reader slide, step or play through the drawings ``f(value)``.

    >>> slider(lambda n: draw().bars(range(n)), range(1, 5), "bars")
    <figure that moves: run this cell to use it>
    """
    return _among("slider", f, list(values), label, start)


def choice(f: Callable[..., Any], options: Iterable[Any], label: str, start: Any = None) -> Moving:
    """Let the reader choose among the drawings, or the sliders, ``f(option)``."""
    return _among("choice", f, list(options), label, start)


def drag(
    f: Callable[..., Any], xs: Sequence[float], ys: Sequence[float], label: str, start: Any = None
) -> Moving:
    """Let the reader drag a handle over the grid ``xs`` by ``ys``, and see ``f(x, y)``."""
    spots = as_points(list(product(sorted(xs), sorted(ys))), "The grid")
    first = 0 if start is None else int(assign(as_points([start], "start"), spots)[0])
    control = {"kind": "drag", "label": label, "spots": spots, "rows": len(ys), "start": first}
    return _record(control, f, dict(enumerate(spots.tolist())))


def plusplus_by_clicking(X: ArrayLike = EIGHTEEN, k: int = 3) -> Moving:
    """Let the reader pick k starting centres from up to 20 points, and see each point's chance."""
    points = as_points(X)
    k = check_k(k, len(points))
    if len(points) > 20:
        raise ValueError(f"X has {len(points)} points. There is room for the chances of 20.")

    alt = "Points to pick as centres, each sized and labelled by its chance of being drawn next."

    def frame(*rows: int) -> Drawing:
        centres = points[list(rows)]
        errors = squared_distances(points, centres).min(axis=1) if rows else np.ones(len(points))
        chances = errors / (errors.sum() or 1)
        if len(rows) == k:
            says = f"This start has inertia {errors.sum():.1f}. Pick a centre again to undo it."
            return draw(points, assign(points, centres), centres, caption=says, alt=alt)
        says = f"Pick centre {len(rows) + 1} of {k}. " + (
            "Each chance is in proportion to the squared distance to the nearest centre."
            if rows
            else "For the first, every point has the same chance."
        )
        texts = ["" if not c else "<1%" if c < 0.005 else f"{c:.0%}" for c in chances]
        drawing = draw(caption=says, alt=alt).points(points, size=0.25 + 14 * chances.round(2))
        return drawing.centres(centres).text(points, texts)

    picks = [rows for count in range(k + 1) for rows in combinations(range(len(points)), count)]
    control = {"kind": "pick", "label": "Point", "spots": points, "start": 0}
    return _record(control, frame, {sum(1 << row for row in rows): rows for rows in picks})
