"""What all the tests share: one browser, and repeatable Hypothesis runs."""

import os
from importlib import import_module

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from tools.browser import NO_CHROMIUM, find_chromium, launch

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def one_thread_for_other_libraries():
    """Tests run side by side, and thousands of tiny fits would each wait for a busy core."""
    import_module("sklearn.cluster")  # Only what is loaded can be limited.
    with threadpool_limits(1):
        yield


@pytest.fixture(scope="session")
def browser():
    """A Playwright browser running the Chromium found on PATH."""
    if find_chromium() is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(NO_CHROMIUM)
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the browser tests and run them last.

    Playwright keeps an asyncio loop running until the session ends, which would break
    any notebook or Dask test that came after it.
    """
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("browser")
    items.sort(key=lambda item: item.get_closest_marker("browser") is not None)


def pytest_configure(config):
    config.addinivalue_line("markers", "browser: drives Chromium")


@pytest.fixture
def use_step(monkeypatch):
    """Call it with "numpy", "margins" or "bounds" to force that step, whatever the data."""

    def use(name):
        monkeypatch.setattr("kmeans_lib.steps.picking.is_large", lambda X, k: name != "numpy")
        monkeypatch.setattr("kmeans_lib.steps.picking.WIDE", 1 if name == "bounds" else 10**9)
        monkeypatch.setattr("kmeans_lib.steps.picking.MANY", 1)
        monkeypatch.setattr("kmeans_lib.compiled.cache.earned", lambda kind: True)

    return use


@pytest.fixture(params=["numpy", "margins", "bounds"])
def every_step(request, use_step):
    """Run the test once on each in-memory step."""
    use_step(request.param)
