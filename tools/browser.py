"""Start the system's Chromium, for the browser tests and for printing the PDF."""

import shutil

from playwright.sync_api import Browser, Playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
NO_CHROMIUM = f"This needs Chromium, and none of {', '.join(NAMES)} is on PATH."
# Runs a live cell. The page says when it is done, since polling would outlast most cells.
RUN_CELL = """(cell, patience) => new Promise((finished, failed) => {
  new MutationObserver(() => cell.dataset.state === "ran" && finished())
    .observe(cell, { attributeFilter: ["data-state"] });
  setTimeout(() => failed(new Error("The cell did not finish.")), patience);
  cell.querySelector(".live-run").click();
})"""


def find_chromium() -> str | None:
    """The path of Chromium, if it is on PATH."""
    return next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright: Playwright) -> Browser:
    """A headless browser that makes no requests of its own, and can reach only this computer."""
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return playwright.chromium.launch(
        executable_path=find_chromium(), args=["--disable-background-networking", offline]
    )
