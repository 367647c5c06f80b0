"""Chromium, driven as a person would drive it."""

import os
import shutil
from urllib.parse import urlsplit

import pytest

from tests.support import unavailable

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Long enough for a cold worker to compile its kernels on a busy machine.
PATIENCE_MS = 240_000


@pytest.fixture
def page():
    """A browser tab. The test fails if a page has a script error, breaks its policy, or asks for an outside host."""
    names = [os.environ.get("QZJX_TEST_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    chromium = next(filter(None, map(shutil.which, names)), None) or unavailable("Chromium is not installed")
    from playwright.sync_api import expect, sync_playwright

    faults = []

    def on_request(request):
        if urlsplit(request.url).hostname not in {None, "127.0.0.1", "localhost"}:
            faults.append(f"request to {request.url}")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        tab = browser.new_page(viewport={"width": 1366, "height": 900}, locale="en-GB")
        tab.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        tab.on("request", on_request)
        yield tab
        browser.close()
    assert not faults


def sign_in(page, site, name="admin"):
    page.goto(f"{site.url}/accounts/sign-in/")
    page.fill("[name=username]", name)
    page.fill("[name=password]", site.passwords[name])
    page.keyboard.press("Enter")
    page.wait_for_selector("#menu", state="attached")
