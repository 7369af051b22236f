"""The playground, driven in a browser as a reader would drive it."""

import re

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from hypothesis import example, given, settings
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter
from matplotlib.path import Path
from playwright.sync_api import expect

from kmeans_lib import random_centres, trace
from kmeans_lib.core import assign
from kmeans_lib.playground import playground
from kmeans_lib.playground.embedding import BUILT_IN, MAX_POINTS
from kmeans_lib.plots.style import COLOURS

POINTS = [[1, 1], [1, 3], [4, 2], [7, 4], [8, 7], [9, 4]]
START = [[1, 1], [1, 3]]


class Reader:
    """One playground on a page, and the things that a reader can see in it and do to it."""

    def __init__(self, page, figure):
        self.page = page
        page.set_content(f'<!doctype html><body style="margin: 16px">{figure._repr_html_()}')
        self.frame = page.query_selector("iframe").content_frame()
        self.status = self.frame.get_by_role("status")
        self.line = self.frame.locator("#code [aria-current=step]")
        self.handles = self.frame.get_by_role("button", name="Centre")
        expect(self.line).to_contain_text("choose")

    def button(self, name):
        return self.frame.get_by_role("button", name=name, exact=True)

    def press(self, name, times=1):
        for _ in range(times):
            self.button(name).click()

    def centres(self):
        labels = self.handles.evaluate_all("handles => handles.map(handle => handle.ariaLabel)")
        return np.array([re.search(r"\((.*), (.*)\)", label).groups() for label in labels], float)

    def spot(self, centre):
        box = self.handles.nth(centre).bounding_box()
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def shapes(self, selector, attribute):
        read = "(shapes, name) => shapes.map(shape => shape.getAttribute(name))"
        return self.frame.locator(selector).evaluate_all(read, attribute)

    def polygons(self, selector):
        outlines = self.shapes(selector, "points")
        return [np.array([pair.split(",") for pair in text.split()], float) for text in outlines]


@pytest.fixture
def show(browser):
    """Open a playground offline, and fail on any request or script error."""
    contexts, problems = [], []

    def open_figure(figure=None, width=800, **options):
        viewport = {"width": width, "height": 800}
        contexts.append(
            browser.new_context(viewport=viewport, offline=True, reduced_motion="reduce", **options)
        )
        page = contexts[-1].new_page()
        page.on("request", lambda request: problems.append(request.url))
        page.on("pageerror", lambda error: problems.append(error))
        # A request that the page's own policy blocks shows up only in the console.
        page.on("console", lambda message: problems.append(message.text))
        return Reader(page, figure or playground(POINTS, start=START))

    yield open_figure
    for context in contexts:
        context.close()
    assert problems == []


def assert_same_run(reader, points, start):
    stages = reader.frame.evaluate("inputs => [...run(...inputs)]", [points, start])
    shown = [stage for stage in stages if stage["line"] in ("assign", "stop")]
    history = trace(points, start)
    assert len(shown) == len(history)
    for stage, snapshot in zip(shown, history, strict=True):
        assert stage["labels"] == snapshot.labels.tolist()
        np.testing.assert_allclose(stage["centres"], snapshot.centres, rtol=1e-12, atol=1e-12)
        assert stage["inertia"] == pytest.approx(snapshot.inertia)
    assert shown[-1]["converged"] == history[-1].converged
    inertias = [stage["inertia"] for stage in stages[1:]]
    assert (np.diff(inertias) <= 1e-9).all()


def test_steps_equal_the_library_on_every_built_in_set(show):
    reader = show()
    for make in BUILT_IN.values():
        points = make()[0]
        for k in (1, 3, 9):
            assert_same_run(reader, points.tolist(), random_centres(points, k, k).tolist())


def test_steps_equal_the_library_through_ties_and_empty_clusters(show):
    reader = show()

    def grid(reach, **sizes):
        return st.lists(st.lists(st.integers(-reach, reach), min_size=2, max_size=2), **sizes)

    # On so small a grid, most runs meet a tie, a repeated point or an empty cluster.
    @settings(derandomize=True, deadline=None, max_examples=80)
    @given(grid(2, min_size=5, max_size=12), grid(4, min_size=1, max_size=5))
    @example([[0, 0], [1, 0], [2, 0]], [[0, 0], [2, 0]])
    @example([[0, 0], [0, 0], [1, 0], [10, 0], [11, 0]], [[0, 0], [0, 0]])
    @example([[0, 0], [1, 0], [20, 0]], [[0, 0], [30, 0], [99, 0]])
    @example([[0.1, 0.7]] * 3 + [[5.3, 0.1]] * 7, [[0, 0], [5, 0], [9, 9]])
    @example([[1.7e9 + x, 0] for x in (0, 1, 2, 10, 11, 12)], [[1.7e9, 0], [1.7e9 + 1, 0]])
    def check(points, start):
        assert_same_run(reader, points, start)

    check()


def test_stepping_forward_and_back_shows_the_library_run(show):
    reader = show()
    history = trace(POINTS, START)
    for before, after in zip(history, history[1:], strict=False):
        reader.press("Step")
        expect(reader.line).to_contain_text("assign")
        sizes = [outline.count("M") for outline in reader.shapes(".points", "d")]
        assert sizes == np.bincount(before.labels).tolist()
        reading = reader.frame.locator(".reading").text_content().removeprefix("Inertia: ")
        assert float(reading) == pytest.approx(before.inertia, abs=0.006)
        reader.press("Step")
        expect(reader.line).to_contain_text("update")
        np.testing.assert_allclose(reader.centres(), after.centres, atol=0.006)
    reader.press("Step")
    iterations = history[-1].iteration
    expect(reader.line).to_contain_text("until")
    expect(reader.status).to_contain_text(f"Converged after {iterations} iterations")
    expect(reader.button("Step")).to_be_disabled()
    assert reader.frame.locator("#curve circle").count() == 2 * iterations
    assert [len(trail) for trail in reader.polygons(".trail")] == [iterations] * 2
    assert reader.shapes(".points", "fill") == list(COLOURS[:2])

    reader.press("Back", 2 * iterations - 1)
    np.testing.assert_allclose(reader.centres(), history[1].centres, atol=0.006)
    reader.press("Step", 2)
    np.testing.assert_allclose(reader.centres(), history[2].centres, atol=0.006)
    reader.press("Rewind")
    assert reader.centres().tolist() == START
    expect(reader.button("Back")).to_be_disabled()


def test_cells_hold_the_places_nearest_to_their_centres(show):
    reader = show(playground(k=7))
    sites = np.array([trail[0] for trail in reader.polygons(".trail")])
    places = np.random.default_rng(0).uniform(1, 350, (500, 2))
    inside = [Path(cell).contains_points(places) for cell in reader.polygons(".cell")]
    np.testing.assert_array_equal(np.transpose(inside), np.eye(7)[assign(places, sites)])


def test_an_empty_cluster_is_explained(show):
    reader = show(playground(POINTS, start=[[1, 1], [1, 1]]))
    assert len(reader.polygons(".cell")) == 1
    reader.press("Step", 2)
    expect(reader.status).to_contain_text("an empty cluster took the farthest point")
    assert reader.centres()[1].tolist() == [8, 7]


def test_play_pauses_and_runs_to_the_end(show):
    reader = show()
    reader.page.clock.install()
    reader.press("Play")
    reader.press("Pause")
    paused = reader.status.text_content()
    reader.page.clock.run_for(20_000)
    assert reader.status.text_content() == paused
    assert paused.startswith("Iteration")
    reader.press("Play")
    reader.page.clock.run_for(20_000)
    expect(reader.status).to_contain_text("Converged")
    expect(reader.button("Play")).to_be_visible()


def place_of(reader, point):
    """Where a point is on the screen, worked out from where the two starting centres are."""
    origin, above = reader.spot(0), reader.spot(1)
    pixels_per_unit = (origin[1] - above[1]) / (START[1][1] - START[0][1])
    return origin + (np.subtract(point, START[0]) * [1, -1]) * pixels_per_unit


def test_mouse_drags_and_places_centres(show):
    reader = show()
    mouse = reader.page.mouse
    first, second, third = (place_of(reader, point) for point in ([8, 6], [5, 2], [3, 5]))
    mouse.move(*reader.spot(1))
    mouse.down()
    mouse.move(*first, steps=4)
    mouse.up()
    np.testing.assert_allclose(reader.centres(), [[1, 1], [8, 6]], atol=0.05)
    mouse.click(*second)
    mouse.click(*third)
    np.testing.assert_allclose(reader.centres(), [[3, 5], [5, 2]], atol=0.05)

    expected = trace(POINTS, reader.centres())[1].centres
    reader.press("Step", 2)
    mouse.click(*reader.spot(0))
    expect(reader.line).to_contain_text("update")
    np.testing.assert_allclose(reader.centres(), expected, atol=0.006)


def test_touch_places_drags_and_steps(show):
    reader = show(width=375, has_touch=True)
    tapped, dragged_to = place_of(reader, [5, 2]), place_of(reader, [8, 6])
    reader.page.touchscreen.tap(*tapped)
    expect(reader.frame.locator("#hint")).to_contain_text("place centre 1")
    # Playwright can only tap, so the swipe goes through Chromium's own protocol.
    screen = reader.page.context.new_cdp_session(reader.page)
    for number, (x, y) in enumerate(np.linspace(reader.spot(1), dragged_to, 5)):
        kind = "touchMove" if number else "touchStart"
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    reader.button("Step").tap()
    expect(reader.line).to_contain_text("assign")
    np.testing.assert_allclose(reader.centres(), [[5, 2], [8, 6]], atol=0.1)


def test_keyboard_alone_chooses_moves_and_steps(show):
    reader = show(playground({"first": np.negative(POINTS), "second": POINTS}, k=1))

    def keys(*names):
        for name in names:
            reader.page.keyboard.press(name)

    keys("Tab")
    # The frame is another process, which takes a moment to get the focus.
    expect(reader.frame.get_by_label("Data")).to_be_focused()
    keys("ArrowDown", "Tab", "ArrowDown")
    expect(reader.handles).to_have_count(2)
    before = reader.centres()
    assert all(centre in POINTS for centre in before.tolist())
    keys("Tab", "Tab", "Tab", "ArrowRight", "ArrowDown")
    assert np.sign(reader.centres() - before).tolist() == [[0, 0], [1, -1]]
    keys("Tab", "Tab", "Tab", "Enter", "Space")
    expect(reader.line).to_contain_text("update")
    keys("Shift+Tab", "Enter")
    expect(reader.line).to_contain_text("assign")


def test_choosing_data_k_and_a_new_start(show):
    reader = show(playground({"many": BUILT_IN["Three blobs"]()[0], "few": POINTS}, k=8))
    before = reader.centres()
    reader.press("New start")
    assert len(np.unique(reader.centres(), axis=0)) == 8
    assert not np.array_equal(reader.centres(), before)
    reader.frame.get_by_label("Data").select_option("few")
    assert sorted(reader.centres().tolist()) == POINTS


@pytest.mark.parametrize("width", [320, 375, 631, 632, 1200])
def test_everything_fits_and_fills_the_frame(show, width):
    reader = show(playground(), width=width)
    frame = reader.page.locator("iframe").bounding_box()
    assert frame["x"] + frame["width"] <= width
    overflowing = "nodes => nodes.filter(node => node.scrollWidth > node.clientWidth + 1).length"
    assert reader.frame.locator("html, main, #choices, button, li").evaluate_all(overflowing) == 0
    board, curve = (reader.frame.locator(name).bounding_box() for name in ("#board", "#curve"))
    assert min(board["width"], board["height"]) > 250
    assert curve["height"] > 80
    assert 0 < (frame["y"] + frame["height"]) - (curve["y"] + curve["height"]) < 20


def test_no_accessibility_violations(browser):
    with browser.new_page() as page:
        page.set_content(playground().page)
        page.get_by_role("button", name="Step").click()
        found = Axe().run(page).response["violations"]
    # The page around the frame supplies the headings.
    assert {violation["id"] for violation in found} <= {"page-has-heading-one"}


def test_names_stay_text(show):
    names = ['</script><b id="bold">x</b>', '<!--<script> "$css" {page} &amp; naïve']
    reader = show(playground(dict.fromkeys(names, POINTS)))
    assert reader.frame.locator("#data option").all_text_contents() == names
    assert reader.frame.locator("#bold").count() == 0


@pytest.mark.parametrize("points", [[[2, 2]], [[0, 0], [0, 5]], [[1.7e9, 0], [1.7e9 + 3, 1e-9]]])
def test_flat_or_distant_data_are_drawn(show, points):
    reader = show(playground(points, k=1))
    reader.press("Step", 2)
    board = reader.frame.locator("#board").bounding_box()
    middle = [board["x"] + board["width"] / 2, board["y"] + board["height"] / 2]
    np.testing.assert_allclose(reader.spot(0), middle, atol=1)


@pytest.mark.filterwarnings("error")
def test_a_notebook_gets_a_sandboxed_frame_and_stable_text():
    first, second = (DisplayFormatter().format(playground())[0] for _ in range(2))
    assert first == second
    assert re.search(r'<iframe title="[^"]+" sandbox="allow-scripts"', first["text/html"])
    assert first["text/plain"].startswith("<k-means playground")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": {}}, "empty dict"),
        ({"data": np.zeros((5, 3))}, "Choose two"),
        ({"data": {"gappy": [[0, np.nan]]}}, "'gappy' contains NaN"),
        ({"data": np.zeros((MAX_POINTS + 1, 2))}, "sample of 10,000"),
        ({"data": POINTS, "k": 7}, "more clusters than there are points"),
        ({"k": 0}, "at least 1"),
        ({"k": 10}, "colours for 9"),
        ({"start": [[0, 0, 0]]}, "start has 3 columns"),
    ],
)
def test_bad_input_is_refused_by_name(arguments, message):
    with pytest.raises(ValueError, match=message):
        playground(**arguments)
