"""Python in the built pages, used in a browser that is allowed no outside request."""

# The fixtures are imported, which ruff takes for a redefinition.
# ruff: noqa: F811

import os
import subprocess
import sys
from contextlib import contextmanager
from zipfile import ZipFile

import nbformat
import pytest
from playwright.sync_api import expect

from tests.course.answers import right_answers
from tests.site import live_cells
from tests.site.live_cells import DRAWING, PAGES, squeezed
from tests.site.reading import BUILT, Reader, reader, site, tab  # noqa: F401
from tools.browser import RUN_CELL
from tools.notebooks import BOOK, code_cells, is_live
from tools.serve import serving

CHAPTER = "book/02-the-algorithm.html"
LIVE_PAGES = [path for path in PAGES if live_cells.live_numbers(live_cells.read(path))]
PATIENCE_MS = 120_000
MAX_SITE_BYTES = 60_000_000

# Writes the code as a reader would: into the editor, or each value into its box.
WRITE = r"""(cell, source) => {
  const fields = [...cell.querySelectorAll(".live-editor textarea, .live-boxes input")];
  fields.forEach((field, i) => {
    field.value = Array.isArray(source) ? source[i] : source;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
}"""
SHOWN = """(cell, drawing) => [...cell.querySelector(".live-output").children]
  .map((piece) => piece.querySelector("svg") ? drawing : piece.textContent).join("")"""


@pytest.fixture(scope="module")
def home(browser):
    if not (BUILT / "python").exists():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The book is not built, or was built without Python: run `make book`.")
    expect.set_options(timeout=PATIENCE_MS)
    # Below the server's root, as on GitHub Pages.
    with serving(BUILT.parent) as root:
        yield f"{root}{BUILT.name}/"


@contextmanager
def reading(browser, home, url, **options):
    with browser.new_context(**options) as context:
        context.set_default_timeout(PATIENCE_MS)
        own = Reader(context.new_page(), home)
        own.page.goto(home + url)
        yield own.page
    assert own.faults == []


@pytest.fixture(scope="module")
def phone(browser, home):
    """One chapter, with one Python, for all the tests of how a cell behaves."""
    with reading(browser, home, CHAPTER, viewport={"width": 375, "height": 700}) as page:
        yield page


@pytest.fixture
def cells(phone):
    cells = phone.locator(".cell.live")
    cells.first.wait_for()
    yield cells
    for reset in phone.get_by_role("button", name="Reset", exact=True).element_handles():
        reset.click()


def run(cell, source=None):
    if source is not None:
        cell.evaluate(WRITE, source)
    cell.evaluate(RUN_CELL, PATIENCE_MS)
    return cell.evaluate(SHOWN, DRAWING)


def typed_into_boxes(source):
    """The value that each of the starter's blanks has, in the order of the boxes."""
    names = {}
    exec(source[: live_cells.CHECK.search(source).start()], names)
    blanks = [line.partition(" = ...")[0] for line in source.splitlines() if " = ..." in line]
    return [repr(names[name]).removeprefix("Ellipsis") for name in blanks]


@pytest.mark.parametrize("path", LIVE_PAGES, ids=lambda path: path.stem)
def test_every_live_cell_and_exercise(home, reader, path):
    stored = live_cells.read(path)
    numbers = live_cells.live_numbers(stored)
    page = reader.open(f"book/{path.stem}.html")
    expect(page.locator(".cell.live")).to_have_count(len(numbers))
    cells = dict(zip(numbers, page.locator(".cell.live").element_handles(), strict=True))
    for number, cell in cells.items():
        shown, expected = run(cell), live_cells.stored_text(stored[number])
        assert squeezed(shown) == squeezed(expected), f"{stored[number].source}\n\n{shown}"
    for trial in live_cells.attempts(path):
        if is_live(stored[trial.cell]):
            cell = cells[trial.cell]
            has_boxes = cell.query_selector(".live-boxes")
            shown = run(cell, typed_into_boxes(trial.source) if has_boxes else trial.source)
            assert all(words in shown for words in trial.expected), f"{trial.source}\n\n{shown}"
            cell.evaluate("(cell) => cell.querySelector('.live-reset').click()")
    assert reader.faults == []


def test_an_endless_loop_can_be_stopped_and_python_runs_again(cells):
    cell = cells.first
    cell.locator("textarea").fill("print('off we go')\nwhile True:\n    pass")
    cell.get_by_role("button", name="Run").click()
    expect(cell.locator(".live-output")).to_have_text("off we go")
    cell.get_by_role("button", name="Stop").click()
    expect(cell.get_by_role("status")).to_have_text("Stopped.")
    assert run(cell, "X.shape") == "(6, 2)\n"


def test_an_error_is_short_and_printed_markup_stays_text(cells):
    markup = "<img src=x onerror=alert(1)> $x$"
    shown = run(cells.first, f"print({markup!r})\ntrace(X, [[1, 2, 3]])")
    printed, where, what = shown.splitlines()
    assert (printed, where) == (markup, "Line 2: trace(X, [[1, 2, 3]])")
    assert what.startswith("ValueError: ")
    assert cells.first.locator(".live-output img").count() == 0


@pytest.mark.parametrize(
    "source", ["def f():\n    f()\nf()", "exit()", "np.ones((50_000, 50_000))"]
)
def test_python_outlives_a_rash_cell(cells, source):
    run(cells.first, source)
    expect(cells.first.locator(".live-error")).to_be_visible()
    assert run(cells.first, "1 + 1") == "2\n"


def test_a_cell_sees_an_edit_above_it(cells):
    cells.first.locator("textarea").fill("X = X * 10")
    assert run(cells.nth(1), "int(X.max())") == run(cells.nth(1)) == "90\n"


def test_a_moving_figure_moves_when_a_cell_draws_it(cells):
    source = "from kmeans_lib.playground import slider\n"
    run(cells.first, source + "slider(lambda n: draw(X[:n], caption=f'{n} points'), [2, 5], 'n')")
    cells.first.get_by_role("slider").press("ArrowRight")
    expect(cells.first.locator(".live-output")).to_contain_text("5 points", use_inner_text=True)


def test_a_figure_can_call_the_library(phone, cells):
    call = "livePython.call('numpy', 'divmod', [new Uint8Array([7, 9]), 4])"
    assert phone.evaluate(f"async () => (await {call}).map((a) => [...a])") == [[1, 2], [3, 1]]


def test_the_keyboard_alone_edits_runs_and_leaves_a_cell(phone, cells):
    editor = cells.first.locator("textarea")
    editor.focus()
    phone.keyboard.press("Tab")
    expect(cells.first.locator(".live-run")).to_be_focused()
    editor.press("ControlOrMeta+a")
    phone.keyboard.type("for i in (1, 2):\nj = i\n")
    phone.keyboard.press("Backspace")
    phone.keyboard.press("Tab")
    phone.keyboard.type("print(j)")
    phone.keyboard.press("Shift+Enter")
    expect(cells.first.locator(".live-output")).to_have_text("1 2")
    phone.keyboard.press("Escape")
    phone.keyboard.press("Tab")
    expect(cells.first.locator(".live-run")).to_be_focused()


def test_a_tap_on_wrapped_code_edits_the_word_tapped_and_run_reveals_the_answer(browser, home):
    touch = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
    with reading(browser, home, CHAPTER, **touch) as page:
        cell = page.locator(".live.tag_answer").first
        word = cell.locator(".live-editor .kc").last  # The False that ends the last line.
        word.scroll_into_view_if_needed()
        place = word.bounding_box()
        assert place["x"] < 150, "It should have wrapped."
        page.touchscreen.tap(place["x"] + 1, place["y"] + 5)
        page.keyboard.type("not ")
        assert cell.locator("textarea").input_value().endswith("dots=not False)")
        assert abs(word.bounding_box()["y"] - place["y"]) < 3
        answer = [cell.locator("svg:visible").first, cell.get_by_text("The curve is a bowl")]
        assert not any(part.is_visible() for part in answer)
        run(cell)
        assert all(part.is_visible() for part in answer)
        boxes = page.locator(".live:has(.live-boxes)").last
        assert "is right" in run(boxes, ["3^2 + 2^2 + 5^2", "50"])
        assert "no unit" in run(boxes, ["38 cm", "50"])


def test_edits_outlive_a_reload_and_a_reset_and_fetch_no_python(browser, home):
    with reading(browser, home, CHAPTER) as page:
        requests = []
        page.context.on("request", lambda request: requests.append(request.url))
        cell, box = page.locator(".cell.live").first, page.locator(".live-boxes input").nth(1)
        original = cell.locator("textarea").input_value()
        cell.locator("textarea").fill("mine = 1")
        box.fill("1/3")
        page.reload()
        expect(box).to_have_value("1/3")
        for button, source in [("Reset", original), ("Undo reset", "mine = 1")]:
            cell.get_by_role("button", name=button).click()
            expect(cell.locator("textarea")).to_have_value(source)
        assert {url.rpartition("/")[2] for url in requests if "/python/" in url} == {"prism.js"}


def test_a_failed_download_says_so_and_can_be_tried_again(browser, home):
    with reading(browser, home, CHAPTER) as page:
        page.context.route("**/numpy.zip", lambda route: route.abort(), times=1)
        assert "could not be loaded" in run(page.locator(".cell.live").first, "1 + 1")
        assert run(page.locator(".cell.live").first) == "2\n"


@pytest.mark.parametrize("served", [False, True], ids=["from a file", "without JavaScript"])
def test_a_page_that_cannot_run_still_reads_and_says_why(browser, home, served):
    start = home if served else f"{BUILT.as_uri()}/"
    with reading(browser, start, CHAPTER, java_script_enabled=not served) as page:
        expect(page.locator(".live-notice")).to_contain_text("make serve")
        expect(page.locator(".tag_live .cell_output").first).to_contain_text("108.0")
        page.get_by_text("Solution to exercise 2.3").click()
        expect(page.get_by_text("The empty cluster takes the point")).to_be_visible()
        expect(page.get_by_text("The point 2 is 1 away")).to_be_hidden()


def downloaded(page, control, folder):
    with page.expect_download() as download:
        control.click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def test_assignment_1_is_done_in_its_page_and_handed_in(browser, home, tmp_path):
    (path,) = BOOK.glob("handouts/1-*.ipynb")
    handout, answers = nbformat.read(path, as_version=4), right_answers(1, "loops")
    with reading(browser, home, f"book/handouts/{path.stem}.html") as page:
        expect(page.locator(".cell.live")).to_have_count(len(code_cells(handout)))
        for stored, cell in zip(code_cells(handout), page.locator(".cell.live").all(), strict=True):
            name = stored.metadata.nbgrader.grade_id
            if stored.metadata.nbgrader.solution:
                check = cell.locator("xpath=following-sibling::div[1]")
                assert run(check).startswith("Not yet. ")
                stored.source = answers[name.removesuffix("-answer")]
                cell.locator("textarea").fill(stored.source)
            elif name in answers:
                assert run(cell) == f"{name} passes the self-check.\n"
        assert run(cell) == DRAWING
        for label in ["Download my notebook", "this notebook"]:
            saved = downloaded(page, page.get_by_text(label, exact=True).last, tmp_path)
            assert nbformat.read(saved, as_version=4) == handout


def test_the_downloads_download_and_the_wheel_works(phone, tmp_path):
    links = phone.locator("p.downloads a").all()
    everything, notebook, wheel = (downloaded(phone, link, tmp_path) for link in links)
    assert phone.locator("a[href*='_sources/']:not([download])").count() == 0
    assert notebook.read_bytes() == (BOOK / notebook.name).read_bytes()
    names = [name.partition("/")[2] for name in ZipFile(everything).namelist()]
    assert {"README.txt", wheel.name, f"book/{notebook.name}"} <= set(names)
    assert not any("assignments/" in name for name in names), "They hold the solutions."
    code = "import kmeans_lib.datasets as d; print(d.__file__, d.iris_arrays()[0].shape)"
    environment = os.environ | {"PYTHONPATH": str(wheel)}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert wheel.name.encode() in said and b"(150, 4)" in said


def test_the_site_is_small(home):
    assert sum(path.stat().st_size for path in BUILT.rglob("*")) < MAX_SITE_BYTES
