"""Start the system's Chromium, for the browser tests and for printing the PDF."""

import shutil

from playwright.sync_api import Browser, Playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
NO_CHROMIUM = f"This needs Chromium, and none of {', '.join(NAMES)} is on PATH."


def find_chromium() -> str | None:
    """The path of Chromium, if it is on PATH."""
    return next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright: Playwright) -> Browser:
    """A headless browser that makes no requests of its own, and can reach only this computer."""
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    return playwright.chromium.launch(
        executable_path=find_chromium(), args=["--disable-background-networking", offline]
    )
