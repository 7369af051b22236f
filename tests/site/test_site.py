"""The built site, read in a browser that is allowed no outside request."""

# The fixtures are imported, which ruff takes for a redefinition.
# ruff: noqa: F811

import ast
import builtins
import doctest
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import nbformat
import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import kmeans_lib
from tests.playground.operating import MOVING, ways_that_fail
from tests.site.reading import DESKTOP, PAGES, PHONE, parsed, reader, site, tab  # noqa: F401
from tools.notebooks import BOOK, ROOT, execute, notebooks, repository_url, tags

pytestmark = pytest.mark.browser

CHAPTER = "book/02-the-algorithm.html"
INSPECT = Path(__file__).with_name("inspect.js").read_text(encoding="utf-8")
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
UNFOLD = "document.querySelectorAll('article details').forEach((fold) => (fold.open = true))"
# Combinations of colours in which axe has found no fault, on any page.
legible = []


def colour_faults(page):
    faults, passed = page.evaluate("(passed) => inspect.colours(passed)", legible)
    legible.extend(passed)
    return faults


def step_through(frame):
    step, status = frame.get_by_role("button", name="Step"), frame.get_by_role("status")
    for press in (step.click, step.tap, lambda: step.press("Enter")):
        before = status.text_content()
        press()
        expect(status).not_to_have_text(before)


def faults_of(reader):
    """Check the open page, unfolded, on a light desktop and then on a dark phone."""
    page = reader.page
    page.evaluate(";\n".join([Axe().axe_script, INSPECT, UNFOLD, TWO_FRAMES]))
    faults = {check: page.evaluate(f"inspect.{check}()") for check in ("maths", "images", "axe")}
    faults["colours"] = colour_faults(page)
    faults["tab stops on a desktop"] = page.evaluate("inspect.tabStops()")

    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.evaluate(TWO_FRAMES)
    for check in ("overflow", "tabStops", "smallCode"):
        faults[check] = page.evaluate(f"inspect.{check}()")
    faults["dark colours"] = colour_faults(page)
    faults["figures"] = [way for one in page.locator(MOVING).all() for way in ways_that_fail(one)]
    for frame in page.locator(".kmeans-figure iframe").all():
        frame.scroll_into_view_if_needed()
        step_through(frame.content_frame)
    faults["loading"] = reader.faults
    return {check: found for check, found in faults.items() if found}


@pytest.mark.parametrize("url", PAGES)
def test_page_reads_well_and_its_figures_move(reader, url):
    reader.open(url)
    assert faults_of(reader) == {}


def test_the_checks_notice_a_damaged_page(reader):
    page = reader.open("book/homework.html")
    damage = """<p>$x^2$</p> <img src="absent.png"> <div style="width: 500px">wide</div>
        <p style="color: #333">dim in the dark</p> <p style="color: #ccc">dim in the light</p>
        <pre style="font-size: 12px">small</pre> <mjx-container tabindex="0">x</mjx-container>"""
    page.locator("article.bd-article").evaluate("(e, html) => e.innerHTML += html", damage)
    assert set(faults_of(reader)) == {
        *("maths", "images", "axe", "colours", "dark colours", "overflow", "loading"),
        *("smallCode", "tabStops", "tab stops on a desktop"),
    }


def test_an_outside_request_fails_and_is_noticed(reader):
    page = reader.open("book/homework.html")
    outside = reader.home.replace("127.0.0.1", "localhost") + "index.html"
    assert page.evaluate("(url) => fetch(url, {mode: 'no-cors'}).then(() => 0, () => 1)", outside)
    assert reader.faults == [f"outside request: {outside}"]


def test_the_book_has_ten_figures_that_move(site):
    figures = [figure for url in PAGES for figure in parsed(url).select(".kmeans-figure")]
    assert sum(bool(figure.select("script")) for figure in figures) >= 10


def test_a_wide_table_becomes_cards_that_keep_their_headings(reader):
    columns = pd.MultiIndex.from_product([["spend", "visits"], ["lowest", "median", "highest"]])
    rows = pd.MultiIndex.from_product([["north"], ["young", "old"]], names=["town", "age"])
    table = pd.DataFrame(np.arange(12).reshape(2, 6) + 1000, rows, columns).to_html()
    page = reader.open("book/homework.html")
    page.locator("article.bd-article").evaluate("(e, html) => e.innerHTML += html", table)
    page.set_viewport_size(PHONE)
    expect(page.get_by_text("1010")).to_have_attribute("data-label", "visits, median")
    expect(page.locator(".cards tbody tr").last).to_have_attribute("data-label", "north")
    page.set_viewport_size(DESKTOP)
    expect(page.locator(".cards")).to_have_count(0)


def test_a_figure_is_enlarged_and_put_away(reader):
    reader.page.set_viewport_size(PHONE)
    page = reader.open("book/intro.html")
    figure, enlarged = page.locator("article img").first, page.locator("dialog.enlarged img")
    figure.tap()
    assert enlarged.bounding_box()["width"] > 2 * figure.bounding_box()["width"]
    page.get_by_role("button", name="Close").tap()
    expect(enlarged).to_have_count(0)
    page.keyboard.press("Enter")
    expect(enlarged).to_be_visible()


@pytest.mark.parametrize("url", PAGES)
def test_links_lead_somewhere(site, url):
    for link in parsed(url).select("a[href]"):
        if not urlsplit(link["href"]).scheme:
            target, fragment = urldefrag(unquote(urljoin(url, link["href"])))
            assert (site / target).is_file(), link
            assert not fragment or parsed(target).find(id=fragment), link


@pytest.mark.parametrize("url", PAGES)
def test_figures_have_real_alt_text(site, url):
    texts = [image.get("alt", "") for image in parsed(url).select("article.bd-article img")]
    assert len(set(texts)) == len(texts)
    texts += [drawing["aria-label"] for drawing in parsed(url).select(".plane svg")]
    assert all(len(text.split()) >= 6 for text in texts), texts


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.relative_to(BOOK).as_posix())
def test_a_page_shows_fresh_figures_and_offers_its_own_notebook(site, path):
    source = path.relative_to(ROOT)
    url = source.with_suffix(".html").as_posix()
    page = parsed(url)
    cells = nbformat.read(path, as_version=4).cells
    drawn = sum("mystnb" in cell.metadata and "remove-cell" not in tags(cell) for cell in cells)
    assert len(page.select(".cell_output img:not(.solution img)")) == drawn
    assert "<Figure size" not in page.text and "left out of the web page" not in page.text
    download = urljoin(url, page.select_one(".btn-download-source-button")["href"])
    assert (site / download).read_bytes() == path.read_bytes()


def test_a_downloaded_chapter_runs(reader):
    page = reader.open(CHAPTER)
    page.get_by_label("Download this page").click()
    with page.expect_download() as download:
        page.locator(".btn-download-source-button").click()
    assert download.value.suggested_filename == "02-the-algorithm.ipynb"
    # In a thread, because Playwright's event loop occupies this one.
    with ThreadPoolExecutor() as pool:
        notebook = pool.submit(execute, nbformat.read(download.value.path(), 4)).result()
    assert "image/png" in nbformat.writes(notebook)


def test_the_front_door_opens_on_the_cover(reader):
    reader.page.goto(reader.home)
    expect(reader.page.locator("article h1")).to_contain_text("The k-means Book")
    expect(reader.page.locator("article img")).to_be_in_viewport(ratio=0.5)


def test_chapters_are_numbered_across_the_parts(site):
    titles = [link.text for link in parsed(CHAPTER).select(".bd-docs-nav a")]
    numbers = [int(match[1]) for title in titles if (match := re.match(r"(\d+)\. ", title))]
    assert numbers == list(range(1, len(list(BOOK.glob("[0-9]*.ipynb"))) + 1))


def test_the_phone_menu_opens_and_leads_to_a_chapter(reader):
    reader.page.set_viewport_size(PHONE)
    page = reader.open("book/intro.html")
    link = page.locator(".bd-docs-nav a", has_text="The elbow method")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").click()
    link.click()
    expect(page.locator("article h1")).to_contain_text("The elbow method")


def test_the_phone_menu_closes_after_a_choice_on_the_same_page(reader):
    reader.page.set_viewport_size(PHONE)
    page = reader.open(CHAPTER)
    page.locator("button.secondary-toggle:visible").tap()
    link = page.locator("dialog[open] .toc-h2 > a").nth(2)
    heading = page.locator(link.get_attribute("href")).locator("h2")
    link.tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(heading).to_be_in_viewport()


def test_the_switch_turns_the_page_dark_and_the_playground_but_leaves_pictures_light(reader):
    page = reader.open(CHAPTER)
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.locator(".theme-switch-button:visible").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 18, 18)")
    expect(page.locator("article img").first).to_have_css("background-color", "rgb(255, 255, 255)")
    playground = page.frame_locator(".kmeans-figure iframe").first.locator("html")
    expect(playground).to_have_css("background-color", "rgb(18, 18, 18)")


def test_launch_buttons_follow_the_repository_setting(site):
    assert bool(parsed(CHAPTER).select(".dropdown-launch-buttons")) == bool(repository_url())


def test_no_solution_to_an_assignment_is_published(site):
    assert any("BEGIN SOLUTION" in path.read_text() for path in BOOK.glob("assignments/*.ipynb"))
    for path in filter(Path.is_file, site.rglob("*")):
        assert "assignments" not in path.relative_to(site).parts
        if path.stem != "teaching":  # The guide for teachers explains these markers.
            assert not re.search(rb"BEGIN (SOLUTION|HIDDEN TESTS)", path.read_bytes()), path


def test_the_reference_covers_every_public_name(site):
    pages = [parsed(url) for url in PAGES if "/api/" in url]
    documented = {name.text for page in pages for name in page.select(".sig-name")}
    assert set(kmeans_lib.__all__) <= documented


def test_every_example_in_the_reference_imports_what_it_uses(site):
    scripts = {}
    for url in (url for url in PAGES if "/api/" in url):
        for block in parsed(url).select(".doctest pre, .highlight-pycon pre"):
            owner = block.find_parent("dl", class_="py") or block.find_parent("section")
            examples = doctest.DocTestParser().get_examples(block.text)
            scripts.setdefault(id(owner), []).extend(example.source for example in examples)
    assert len(scripts) > 10
    for sources in scripts.values():
        tree = ast.parse("".join(sources))
        known = dict(vars(builtins))
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                exec(ast.unparse(node), known)
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        made = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        made |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        made |= {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
        assert {name.id for name in names} <= made | set(known), sources
