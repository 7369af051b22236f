"""Print the built site as one PDF: ``python -m tools.pdf``."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urldefrag, urljoin

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Browser, Page, sync_playwright

from tools.browser import NO_CHROMIUM, find_chromium, launch
from tools.notebooks import ROOT, SITE
from tools.web import MATHJAX

PDF = ROOT / "_build" / "the-k-means-book.pdf"
STYLE = Path(__file__).with_name("pdf.css")
STILLS = Path(__file__).with_name("pdf.js")
FRONT = "book/intro.html"
ON_PAPER = """<section id="on-paper"><h2>Reading on paper</h2>
    <p>This edition is printed from the book's website, where the code runs and the figures move.
    Where the text asks you to slide, step or drag, you will find a few frames of the figure, each
    under its setting. To change a cell, use a playground or have an exercise checked, you need the
    website or the notebooks. The answer to a prediction follows it directly, often beside a dotted
    line, so cover the page as you go. The long code behind some figures is left out, and the
    solutions follow the last chapter.</p></section>"""
NUMBER_CONTENTS = """(links, pages) => links.forEach((link) => {
    link.dataset.page = pages[link.hash.slice(1)];
})"""


def read_page(url: str, site: Path) -> BeautifulSoup:
    """The built page at ``url``, which is relative to the site's root."""
    return BeautifulSoup((site / url).read_text(encoding="utf-8"), "html.parser")


def anchor(url: str) -> str:
    """The id that a page, or a place in a page, has once all the pages are one."""
    page, fragment = urldefrag(url)
    return f"{page}-{fragment}".replace("/", "-")


def merge_links(part: Tag, url: str) -> Tag:
    """Make the ids and links in part of the page at ``url`` hold in the merged book."""
    for element in part.select("[id]"):
        element["id"] = anchor(f"{url}#{element['id']}")
    for link in part.select("a[href]:not(.external)"):
        target = urljoin(url, str(link["href"]))
        if urldefrag(target).url.endswith(".html"):
            link["href"] = "#" + anchor(target)
        else:
            link.unwrap()  # A download, which would point into the builder's own disk.
    return part


def stilled(article: Tag) -> Tag:
    """The page as paper shows it: answers revealed, and nothing left to press or fill in."""
    for figure in article.select(".kmeans-figure:not(:has(svg, img))"):
        figure.replace_with("(In the web edition, a form here does this to a picture of your own.)")
    # The solutions have pages of their own.
    for part in article.select("iframe, noscript, .solution, .live-notice, .downloads"):
        part.extract()
    # A figure keeps its script, which pdf.js needs to show other frames.
    for script in article.select("script:not(.kmeans-figure *), .playground script"):
        script.extract()
    for output in article.select(".cell_output"):
        if output.text.strip().endswith("is waiting for your answer."):
            output.extract()
    for fold in article.select("details:not(.hide)"):
        fold["open"] = ""
    return article


def articles(site: Path) -> Iterator[Tag]:
    """The content of each page, in reading order."""
    url: str | None = FRONT
    while url:
        page = read_page(url, site)
        article = merge_links(stilled(page.select("article.bd-article")[0]), url)
        article["id"] = anchor(url)
        for image in article.select("img"):
            image["src"] = urljoin((site / url).as_uri(), str(image["src"]))
        yield article
        following = page.select_one("link[rel=next]")
        url = urljoin(url, str(following["href"])) if following else None


def running_title(article: Tag, name: str) -> str:
    """Call the article's sheets ``name``, and give the style that puts its title at their foot."""
    article["style"] = f"page: {name}"
    title = json.dumps(article.select("h1")[0].text.removesuffix("#"), ensure_ascii=False)
    return f"@page {name} {{ @bottom-left {{ content: {title}; }} }}"


def merged_book(site: Path) -> str:
    """One HTML page with the introduction, a table of contents, and then every other page."""
    introduction, *rest = articles(site)
    introduction.select("section > section")[0].insert_before(
        BeautifulSoup(ON_PAPER, "html.parser")
    )
    contents = merge_links(read_page(FRONT, site).select(".bd-docs-nav")[0], FRONT)
    for menu in contents.select("details"):
        menu.decompose()
    titles = [running_title(article, f"part{number}") for number, article in enumerate(rest)]
    return f"""<!doctype html>
        <html lang="en" data-theme="light">
        <meta charset="utf-8">
        <title>The k-means Book</title>
        <link rel="stylesheet" href="{site.as_uri()}/_static/pygments.css">
        <style>{STYLE.read_text(encoding="utf-8")}{"".join(titles)}</style>
        <script>MathJax = {{options: {{processHtmlClass: "math"}}}};</script>
        <script src="{site.as_uri()}/_static/{MATHJAX}"></script>
        {introduction}
        <article id="contents"><h1>Contents</h1>{contents}</article>
        {"".join(map(str, rest))}"""


@contextmanager
def typeset(browser: Browser, site: Path) -> Iterator[Page]:
    """The merged book in a browser, with its maths set and its moving figures stilled."""
    with TemporaryDirectory() as folder, browser.new_page(device_scale_factor=2) as page:
        merged = Path(folder) / "book.html"
        merged.write_text(merged_book(site), encoding="utf-8")
        page.goto(merged.as_uri(), timeout=0)
        page.evaluate("MathJax.startup.promise")
        page.evaluate(STILLS.read_text(encoding="utf-8"))
        yield page


def print_book(page: Page, pdf: Path) -> None:
    """Write the typeset book to ``pdf``."""
    page.pdf(path=pdf, prefer_css_page_size=True, print_background=True, outline=True, tagged=True)


def number_contents(page: Page, pdf: Path) -> None:
    """Give the contents their page numbers, which Chromium cannot, from an earlier printing."""
    listing = subprocess.check_output(["pdfinfo", "-dests", pdf], encoding="utf-8")
    pages = {name: number for number, name in re.findall(r'(?m)^ *(\d+) .* "(.*)"$', listing)}
    page.locator("#contents a").evaluate_all(NUMBER_CONTENTS, pages)


if __name__ == "__main__":
    if find_chromium() is None:
        sys.exit(NO_CHROMIUM)
    with sync_playwright() as playwright, typeset(launch(playwright), SITE) as book:
        print_book(book, PDF)
        if shutil.which("pdfinfo"):
            number_contents(book, PDF)
            print_book(book, PDF)
        else:
            print("The contents have no page numbers: finding them needs Poppler's pdfinfo.")
    print(f"Wrote {PDF}")
