import sqlite3
from contextlib import ExitStack, closing, contextmanager
from select import select

from playwright.sync_api import expect

from qizhongjixie.database.lock_waits import MOST_WAITING
from tests.browsing import sign_in
from tests.connections import PATIENCE_SECONDS, connect
from tests.support import csv_bytes, ledger_row


@contextmanager
def full_queue(page, site):
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    headers = {"Cookie": "; ".join(map("=".join, cookies.items())), "X-CSRFToken": cookies["csrftoken"]}
    headers["Content-Type"] = "application/json"
    with ExitStack() as stack:
        changes = [stack.enter_context(connect(site.url)) for _ in range(2 * MOST_WAITING)]
        with closing(sqlite3.connect(site.folder / "qizhongjixie.sqlite3", timeout=300)) as database:
            database.execute("BEGIN IMMEDIATE")
            for change in changes:
                change.request("PUT", "/api/v1/thresholds/", '{"min_support": 0.1, "min_confidence": 0.5}', headers)
            assert select([change.sock for change in changes], [], [], PATIENCE_SECONDS)[0]
            yield
        assert {change.getresponse().status for change in changes} == {200, 503}


def test_a_refused_form_and_a_refused_file_are_each_sent_again_with_one_click(page, embedded_site):
    embedded_site.serve()
    sign_in(page, embedded_site)

    def send_again(kept):
        page.get_by_role("button", name="Send again").click()
        expect(page.locator("main")).to_contain_text(kept)

    page.goto(f"{embedded_site.url}/accounts/tokens/")
    page.locator("main [name=name]").fill("起重机 <feed>")
    with full_queue(page, embedded_site):
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("The site is busy")
    send_again("起重机 <feed>")

    page.goto(f"{embedded_site.url}/uploads/")
    with full_queue(page, embedded_site):
        file = {"name": "ledger.csv", "mimeType": "text/csv", "buffer": csv_bytes([ledger_row(1, "cab")])}
        page.locator("[name=files]").set_input_files(file)
        expect(page.locator("h1")).to_have_text("The site is busy")
    send_again("ledger.csv")
