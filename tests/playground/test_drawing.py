"""Drawings, read back from their SVG."""

import base64
import re
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from kmeans_lib.playground import choice, drag, draw, plusplus_by_clicking, slider
from kmeans_lib.playground.palette import COLOURS, GREY
from kmeans_lib.plots import cluster_style

POINTS = np.array([[1, 1], [1, 3], [4, 2], [7, 4], [8, 7], [9, 4]])


def shapes(drawing, selector):
    return BeautifulSoup(drawing._repr_html_(), "html.parser").select(selector)


def pixels(drawing, selector):
    places = [re.findall(r"(-?[\d.]+)px", shape["style"]) for shape in shapes(drawing, selector)]
    return np.array(places, dtype=float)


def test_points_lie_where_the_axes_say_and_at_one_scale():
    drawing = draw(POINTS * [100, 30] - 250)
    slopes = []
    for axis, side in enumerate([".below text:not(:last-child)", ".beside text"]):
        numbers = [float(tick.text) for tick in shapes(drawing, side)]
        slope, origin = np.polyfit(numbers, pixels(drawing, side)[:, axis], 1)
        origin -= 4 * axis  # A number's baseline is below its line.
        expected = origin + slope * (POINTS * [100, 30] - 250)[:, axis]
        np.testing.assert_allclose(pixels(drawing, ".points path")[:, axis], expected, atol=0.2)
        slopes.append(slope)
    assert slopes[0] == pytest.approx(-slopes[1], rel=0.01)


@given(arrays(float, st.tuples(st.integers(1, 5), st.just(2)), elements=st.floats(-1e12, 1e12)))
def test_any_points_are_in_sight(X):
    for equal in (True, False):
        places = pixels(draw(X, equal=equal), ".points path")
        assert ((places >= [46, 24]) & (places <= [350, 250])).all()


@pytest.mark.parametrize(
    ("low", "high"), [(0, 9e5), (-4e9, 2e9), (0, 3e-5), (78.8511, 78.8516), (1.7e9, 1.7e9 + 3)]
)
def test_long_numbers_get_short_ticks_that_read_true(low, high):
    drawing = draw([[0, low], [1, high]], y="spend", equal=False)
    labels = [tick.text for tick in shapes(drawing, ".beside text")]
    assert max(map(len, labels)) <= 5
    name = shapes(drawing, ".above text")[0].text.replace(",", "")
    unit, base = re.fullmatch(r"spend \((?:× (\S+))? ?(?:\+ (\S+))?\)", name).groups()
    values = np.array(labels, float) * float(unit or 1) + float(base or 0)
    rows = pixels(drawing, ".points path")[:, 1]
    expected = rows[0] + (values - low) / (high - low) * (rows[1] - rows[0])
    np.testing.assert_allclose(pixels(drawing, ".beside text")[:, 1] - 4, expected, atol=0.2)


def test_colours_are_those_of_the_static_plots():
    fills = [shape["fill"] for shape in shapes(draw(POINTS, [0, 1, 8, 9, 10, -1]), ".points path")]
    assert fills == [cluster_style(j)["color"] for j in (0, 1, 8, 9, 10)] + [GREY]


def test_memberships_mix_the_colours():
    drawing = draw(POINTS[:3], [[1, 0], [0, 1], [0.5, 0.5]])
    fills = [shape["fill"].upper() for shape in shapes(drawing, ".points path")]
    assert fills == [*COLOURS[:2], "#738859"]


def test_a_drawing_is_not_changed_by_what_comes_later():
    X = POINTS.astype(float)
    base = draw(X)
    before = base._repr_html_()
    base.rings(X[0])
    X[0] = 99
    assert base._repr_html_() == before


def test_a_curve_skips_gaps_and_has_whole_ticks():
    drawing = draw().curve([1, 2, 3], [np.nan, 0.5, 0.7]).rings([]).curve([], [])
    assert len(shapes(drawing, ".points path")) == 2
    assert [tick.text for tick in shapes(drawing, ".below text")] == ["2", "3", ""]


def test_bars_rise_from_zero_in_proportion():
    bars = shapes(draw().bars([2, 6, -1], names="abc"), ".bars path")
    corners = np.array([re.findall(r"[\d.]+", bar["d"]) for bar in bars], dtype=float)
    heights = corners[:, 1] - corners[:, 3]
    np.testing.assert_allclose(heights / heights[0], [1, 3, -0.5], atol=0.01)


def test_images_decode_to_their_pixels():
    def decoded(images):
        urls = [tile["href"] for tile in shapes(draw().images(images), "image")]
        return np.array([Image.open(BytesIO(base64.b64decode(url[22:]))) for url in urls])

    photo = np.random.default_rng(0).integers(256, size=(4, 5, 3))
    np.testing.assert_array_equal(decoded(photo), [photo])
    np.testing.assert_array_equal(decoded(photo / 255), [photo])
    assert decoded([[[0, 16]], [[8, 0]]])[..., 0].tolist() == [[[255, 0]], [[128, 255]]]


def test_points_that_stay_put_are_stored_once():
    X = np.random.default_rng(0).normal(size=(500, 2))
    one, many = (
        len(slider(lambda i: draw(X, centres=X[i]), range(count), "i")._repr_html_())
        for count in (1, 100)
    )
    assert many - one < 100 * 150


def test_the_examples_in_the_docs_run():
    manual = Path(__file__).parents[2] / "docs" / "figures.md"
    names = {}
    for example in re.findall(r"```python\n(.*?)```", manual.read_text("utf-8"), re.DOTALL):
        exec(example, names)
    assert "<svg" in names["with_k"](3)._repr_html_()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: draw(np.zeros((5, 3))), "Choose two"),
        (lambda: draw([[0, np.nan]]), "contains NaN"),
        (lambda: draw(np.zeros((20_001, 2))), "Draw a sample"),
        (lambda: draw(POINTS, [0, 1]), "6 whole numbers"),
        (lambda: draw(POINTS, list("abcdef")), "6 whole numbers"),
        (lambda: draw().points(POINTS, size=-1), "size must be"),
        (lambda: draw().curve([1, 2, 3], [1, 2]), "ys must be"),
        (lambda: draw().text(POINTS, "one"), "1 texts for 6"),
        (lambda: draw().images([1, 2]), "of shape"),
        (lambda: draw(xlim=(1, 1)), "the lower first"),
        (lambda: slider(lambda _: None, [1], "k"), "must return a drawing"),
        (lambda: slider(draw, [], "k"), "1 to 2,000 frames"),
        (lambda: slider(draw, [1, 2], "k", start=3), "not one of the values"),
        (lambda: drag(draw, range(50), range(50), "it"), "not 2,500"),
        (lambda: choice(lambda i: draw() | draw() if i else draw(), [0, 1], "i"), "same panels"),
        (lambda: plusplus_by_clicking(np.zeros((21, 2))), "chances of 20"),
    ],
)
def test_bad_input_is_refused_by_name(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()
