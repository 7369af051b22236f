"""The book as it is typeset for paper, and the PDF that is printed from it."""

# The fixtures are imported, which ruff takes for a redefinition.
# ruff: noqa: F811

import re
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

from tests.site.reading import PAGES, parsed, site  # noqa: F401
from tools.pdf import anchor, number_contents, print_book, typeset

pytestmark = pytest.mark.browser

# The width of the text on A4, in CSS pixels.
SHEET = {"width": 627, "height": 960}
TOO_WIDE = """(parts) => parts
    .filter((part) => part.getBoundingClientRect().right > document.body.clientWidth + 1)
    .map((part) => part.closest("article").id + part.textContent.slice(0, 40))"""


@pytest.fixture(scope="module")
def page(browser, site):
    with typeset(browser, site) as page:
        page.emulate_media(media="print")
        yield page


@pytest.fixture(scope="module")
def book(page):
    return BeautifulSoup(page.evaluate("document.body.innerHTML"), "html.parser")


def title(url):
    return "".join(parsed(url).select_one("article h1").text.removesuffix("#").split())


def test_nothing_is_left_to_press_and_each_solution_is_printed_once(book):
    figures = book.select(".kmeans-figure")
    assert len(figures) >= 10
    assert all(figure.select_one("svg, img") for figure in figures)
    assert not book.select("script, button, input, iframe, .reveal:not([open]), .solution")
    assert "waiting for your answer" not in book.text
    live = parsed("book/02-the-algorithm.html").select(".tag_live .cell_input")
    text = book.text
    assert live and all(cell.text in text for cell in live)


def test_each_moving_figure_is_printed_as_frames_that_differ(book):
    moving = ".kmeans-figure:has(script[type$=json]):not(.solution *)"
    assert len(book.select(".frames")) == sum(len(parsed(url).select(moving)) for url in PAGES)
    for frames in book.select(".frames"):
        readings = [reading.text for reading in frames.select(".frame > b")]
        pictures = {str(panels) for panels in frames.select(".panels")}
        assert len(pictures) == len(set(readings)) == len(readings) > 0, readings


def test_a_cell_chooses_its_frames(book):
    blades = book.find(class_="tag_claim:blades")
    assert [reading.text for reading in blades.select(".frame > b")] == ["k: 3", "k: 4"]


def test_nothing_is_wider_than_the_sheet(page):
    page.set_viewport_size(SHEET)
    parts = page.locator("pre, table, img, .panel, mjx-container > :first-child")
    assert parts.evaluate_all(TOO_WIDE) == []


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Reading the PDF needs Poppler.")
def test_the_pdf_is_whole_and_its_contents_lead_to_the_chapters(book, page, tmp_path):
    pdf = tmp_path / "book.pdf"
    print_book(page, pdf)

    def read(*command):
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    sheets = ["".join(sheet.split()) for sheet in read("pdftotext", pdf, "-").split("\f")]
    for url in PAGES:
        assert any(sheet.startswith(title(url)) for sheet in sheets), url
    assert not any("\\(" in sheet for sheet in sheets), "Some maths was not typeset."
    pictures = re.findall(r"(?m)^ *\d+ +\d+ image ", read("pdfimages", "-list", pdf))
    assert len(pictures) == len(book.select("article :is(img, svg image)"))

    number_contents(page, pdf)
    links = page.locator("#contents a")
    numbers = dict(links.evaluate_all("(links) => links.map((a) => [a.hash, a.dataset.page])"))
    listed = [url for url in PAGES if f"#{anchor(url)}" in numbers]
    assert len(listed) == len(numbers) > 17
    for url in listed:
        assert sheets[int(numbers[f"#{anchor(url)}"]) - 1].startswith(title(url)), url
