import os
import shutil
from contextlib import ExitStack

import pytest
from browsing import start
from playwright.sync_api import expect, sync_playwright
from serving import served


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CHIT_NEEDS_BROWSER") else pytest.skip)("no chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 1440, "height": 900}), []
    page.set_default_timeout(30_000)
    expect.set_options(timeout=30_000)
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def start_in_kralorela(page, tmp_path, write):
    """Serves a mod of Kralorela until the test ends, and starts the scenario of that name."""

    def begin(scenario, text):
        server = served(tmp_path / "saves", "kralorela", "--mod", write(text, scenario))
        start(page, servers.enter_context(server), "Kralorela", scenario)

    with ExitStack() as servers:
        yield begin
