"""Repaint the reader's own photograph in k colours, in the page or in a notebook."""

from dataclasses import dataclass
from io import BytesIO
from os import PathLike
from typing import Any

import numpy as np

from kmeans_lib.checks import check_count
from kmeans_lib.core import assign
from kmeans_lib.playground.figure import Figure, asset
from kmeans_lib.playground.png import encode_png
from kmeans_lib.search.function import k_means

MOST_COLOURS = 64
# Enough for a palette, and few enough for a phone to fit in a second.
SAMPLE, STARTS = 4000, 3
# A pixel takes the label of its cell: the top six bits of its red, green and blue.
CELL_BITS = np.uint32(0xFCFCFC)
CLEAR = 128  # A pixel with less opacity than this stays transparent.


def quantise_pixels(rgba: np.ndarray, width: int, k: int) -> tuple[bytes, int]:
    """A PNG in at most k colours, and how many it has, from RGBA bytes in reading order."""
    if check_count(k, "k") > MOST_COLOURS:
        raise ValueError(f"k must be from 1 to {MOST_COLOURS}, not {k}.")
    pixels = rgba.reshape(-1, 4)
    clear = pixels[:, 3] < CLEAR
    visible = pixels.view("<u4")[~clear, 0]
    if not len(visible):
        raise ValueError("This picture is wholly transparent, so it has no colours to cluster.")
    sample = np.random.default_rng(0).choice(visible, SAMPLE)
    k = min(k, len(np.unique(sample & CELL_BITS)))
    centres = k_means(_colours(sample), k, random_state=0, refine=False, n_init=STARTS)[0]

    cells = pixels.view("<u4")[:, 0] & CELL_BITS
    table = np.zeros(CELL_BITS + 1, np.uint8)
    table[cells] = 1
    for batch in np.array_split(np.flatnonzero(table), MOST_COLOURS):
        table[batch] = assign(_colours(batch) + 1.5, centres)  # 1.5 is the middle of a cell.
    labels = table[cells]
    labels[clear] = k
    palette = np.vstack([np.c_[centres.round(), [255] * k], [255, 255, 255, 0]]).astype(np.uint8)
    return encode_png(labels.reshape(-1, width), palette[: k + clear.any()]), k


def _colours(packed: np.ndarray) -> np.ndarray:
    return packed.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(float)


def quantise_photograph(path: str | PathLike[str], k: int = 8) -> Any:
    """Repaint a picture file in at most k colours, as a Pillow image to show or to ``.save``."""
    from PIL import Image, ImageOps  # The page has no Pillow, and its browser reads the file.

    with Image.open(path) as file:
        photo = ImageOps.exif_transpose(file)
        if photo.mode.startswith("I;16"):  # Pillow would clip these to white, not scale them.
            photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
        rgba = np.asarray(photo.convert("RGBA"))
    return Image.open(BytesIO(quantise_pixels(rgba, photo.width, k)[0]))


@dataclass(frozen=True, repr=False)
class your_photograph(Figure):
    """A form in the book's page that repaints the reader's picture, starting at ``k`` colours."""

    _note = '<form for the web page: here, use quantise_photograph("photo.jpg", k=8)>'
    k: int = 8

    def _body(self) -> str:
        form = asset("photograph.html").format(k=check_count(self.k, "k"), most=MOST_COLOURS)
        return f"{form}<script>{asset('photograph.js')}</script>"
