"""What site.js and tables.js do for every page. test_every_page.py measures each page at a phone's width."""

import pytest
from playwright.sync_api import expect

from tests.browser.phone import PHONE_FAULTS, PHONE_WIDTH
from tests.browsing import sign_in
from tests.mining.trees.fleets import planted_rows
from tests.sites import Site
from tests.support import csv_bytes


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phone")
    (folder / "ledger.csv").write_bytes(csv_bytes(planted_rows()))
    site = Site(folder / "site")
    try:
        site.succeed("analyze", folder / "ledger.csv")
        site.serve()
        yield site
    finally:
        site.stop()


@pytest.fixture
def phone(page, site):
    page.set_viewport_size({"width": PHONE_WIDTH, "height": 640})
    sign_in(page, site)
    return page


def test_a_crowded_table_becomes_labelled_cards_until_there_is_room(phone, site):
    phone.goto(f"{site.url}/inspections/")
    table = phone.get_by_role("table")
    expect(table).to_have_attribute("data-layout", "cards")
    expect(table.get_by_role("row").nth(1).get_by_role("cell").nth(1)).to_have_attribute("data-label", "Date")
    table.get_by_role("link", name="Date").click()
    phone.wait_for_url("**order=*")
    assert phone.evaluate(PHONE_FAULTS) == []
    phone.set_viewport_size({"width": 1366, "height": 900})
    expect(table).not_to_have_attribute("data-layout", "cards")


def test_the_measure_finds_thin_columns_and_what_is_off_screen(phone, site):
    phone.route("**/tables.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    phone.goto(f"{site.url}/inspections/")
    phone.evaluate("document.querySelector('h1').style.width = '1em'")
    assert {fault.partition(":")[0] for fault in phone.evaluate(PHONE_FAULTS)} == {
        "wraps to a letter or two a line",
        "off screen",
    }


def test_a_refused_field_far_down_a_form_is_shown_and_focused(phone, site):
    phone.goto(f"{site.url}/datasets/new/")
    phone.evaluate("""() => {
        const field = document.querySelector("[name=rare_below]");
        field.value = -1;
        field.form.submit();
    }""")
    expect(phone.locator(".field-error")).to_be_in_viewport()
    expect(phone.locator("[name=rare_below]")).to_be_focused()


def test_so_is_a_refusal_of_the_whole_form(page, site):
    page.goto(f"{site.url}/accounts/sign-in/")
    page.fill("[name=username]", "nobody")
    page.fill("[name=password]", "mistyped")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_focused()


def test_so_is_an_error_that_comes_by_htmx_but_not_while_it_is_being_typed(phone, site):
    phone.goto(f"{site.url}/rules/new/1/")
    support, error = phone.locator("#mining [type=number]").first, phone.locator("#count .field-error").first
    support.fill("-1")
    expect(error).to_be_attached()
    expect(phone.locator("#count.htmx-settling")).to_have_count(0)
    expect(support).to_be_focused()
    phone.locator("[name=level]:not(:checked)").first.check()
    expect(error).to_be_focused()
    expect(error).to_be_in_viewport()


def test_asking_for_a_verdict_brings_its_major_hazard_into_view(phone, site):
    phone.goto(f"{site.url}/trees/1/predict/")
    phone.get_by_label("Safety devices").select_option("emergency_stop")
    phone.get_by_role("button", name="Show the likely verdict").click()
    expect(phone.locator("#answer .alert-danger")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".likely")).to_be_in_viewport()


def test_the_notice_of_a_conflict_goes_before_a_refused_field(phone, site):
    phone.goto(address := f"{site.url}/uploads/correct/1/")
    older = phone.input_value("[name=shown]")
    for capacity, finding in (("11t", ""), ("12t", "Window cracked")):
        phone.goto(address)
        phone.locator("[name=shown]").evaluate("(field, stamp) => field.value = stamp", older)
        phone.select_option("[name=cab]", "P")
        phone.fill("[name=cab_findings]", finding)
        phone.fill("[name=capacity]", capacity)
        with phone.expect_navigation():
            phone.get_by_role("button", name="Save").click()
    expect(phone.locator(".field-error").first).to_be_attached()
    notice = phone.get_by_text("changed after you opened the page")
    expect(notice).to_be_focused()
    expect(notice).to_be_in_viewport()
