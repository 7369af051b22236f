"""The built site, a browser tab on it that may make no outside request, and their fixtures."""

import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect
from sphinx_external_toc.parsing import parse_toc_yaml

from tools.notebooks import ROOT, SITE
from tools.pdf import read_page
from tools.serve import serving

# Set SITE=_build/preview/_build/html to try the pages of a preview.
BUILT = Path(os.environ.get("SITE", SITE)).resolve()
PAGES = [f"{name}.html" for name in parse_toc_yaml(ROOT / "_toc.yml")]
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 375, "height": 700}
PATIENCE_MS = 60_000


@dataclass
class Reader:
    """A browser tab on the site, with a list of all that has gone wrong in it."""

    page: Page
    home: str
    faults: list = field(default_factory=list)

    def __post_init__(self):
        # Watched and not intercepted, which would switch off the browser's cache.
        self.page.context.on("request", self.note)
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        self.page.on("response", self.check)

    def note(self, request):
        if not request.url.startswith((self.home, "blob:", "data:")):
            self.faults.append(f"outside request: {request.url}")

    def check(self, response):
        if response.status >= 400:
            self.faults.append(f"missing: {response.url}")

    def open(self, url):
        self.page.goto(self.home + url)
        self.page.evaluate("window.MathJax?.startup?.promise")
        return self.page


@cache
def parsed(url):
    return read_page(url, BUILT)


@pytest.fixture(scope="module")
def site():
    if not (BUILT / "index.html").exists():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The book is not built: run `make book`.")
    return BUILT


@pytest.fixture(scope="module")
def tab(browser, site):
    """The site is served below the server's root, as it is on GitHub Pages."""
    expect.set_options(timeout=PATIENCE_MS)
    with (
        serving(site.parent) as root,
        browser.new_page(has_touch=True, reduced_motion="reduce") as page,
    ):
        yield Reader(page, f"{root}{site.name}/")


@pytest.fixture
def reader(tab):
    """The one tab, on a light desktop. A new tab for each test would cost far more."""
    if tab.page.url.startswith(tab.home):
        tab.page.evaluate("localStorage.clear()")
        tab.page.goto("about:blank")
    tab.page.set_viewport_size(DESKTOP)
    tab.page.emulate_media(color_scheme="light")
    tab.faults.clear()
    return tab
