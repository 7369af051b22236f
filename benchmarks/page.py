"""From a click on Run to the result, in the built pages, served from this computer."""

import time

from playwright.sync_api import Locator, sync_playwright

from benchmarks.timing import header, row
from tools.browser import RUN_CELL, launch
from tools.notebooks import SITE
from tools.serve import serving

PATIENCE_MS = 120_000


def seconds_to_run(cell: Locator) -> float:
    """The time from the click until the cell has shown all of its output."""
    start = time.perf_counter()
    cell.evaluate(RUN_CELL, PATIENCE_MS)
    seconds = time.perf_counter() - start
    if errors := cell.locator(".live-error").all_inner_texts():
        raise RuntimeError(errors[0])
    return seconds


def main() -> None:
    """Open each chapter with an empty cache, and run its live cells from the top."""
    if not (SITE / "python").exists():
        print("The live book is not built: run `make book`.")
        return
    header("Page", "Live cells", "First click (s)", "Later clicks: median (s)", "Slowest (s)")
    with serving(SITE) as home, sync_playwright() as playwright:
        browser = launch(playwright)
        for path in sorted(SITE.glob("book/*.html")):
            if 'id="live-page"' in path.read_text(encoding="utf-8"):
                with browser.new_page() as page:
                    page.goto(f"{home}book/{path.name}")
                    page.locator(".cell.live").first.wait_for(state="attached")
                    cells = page.locator(".cell.live").all()
                    first = seconds_to_run(cells[0])
                    later = sorted(map(seconds_to_run, cells[1:] or cells))
                figures = first, later[len(later) // 2], later[-1]
                row(path.stem, len(cells), *(f"{seconds:.2f}" for seconds in figures))


if __name__ == "__main__":
    main()
