"""Association rules, in a browser: the live count, a rule's evidence, the linked charts and a comparison."""

import re

from playwright.sync_api import expect

from tests.browsing import sign_in
from tests.mining.associations.ledgers import planted_rows
from tests.support import csv_bytes


def test_an_admin_mines_with_a_live_count_and_explores_the_rules(page, embedded_site, tmp_path):
    ledger = tmp_path / "ledger.csv"
    ledger.write_bytes(csv_bytes(planted_rows()))
    assert embedded_site.run("analyze", ledger).returncode == 0
    embedded_site.serve()
    sign_in(page, embedded_site)
    page.locator("#menu").get_by_role("link", name="Association rules").click()

    mine_with_other_settings(page)
    follow_the_charts_to_a_rule(page)
    list_inspections_and_mark_the_rule(page)

    page.get_by_role("link", name="Compare").click()
    page.get_by_role("link", name="Owners").click()
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_text("No rule is new or gone")).to_be_visible()


def mine_with_other_settings(page):
    page.get_by_role("link", name="Study with other settings").click()
    count = page.locator("#count")
    expect(count).to_contain_text("5% = 12 of 240 inspections")
    expect(count).to_contain_text("4 rules")
    page.get_by_role("slider", name="Minimum support").press("ArrowRight")
    expect(count).to_contain_text("5.5% = 14 of 240 inspections")
    page.get_by_role("spinbutton", name="Minimum support").fill("7.3")
    expect(count).to_contain_text("7.3% = 18 of 240 inspections")
    expect(count).to_contain_text("2 rules")

    page.get_by_text("Limit the rules").click()
    page.locator("[name=consequents][value=track]").check()
    expect(count).to_contain_text("1 rule")
    page.get_by_label("By item").check()
    expect(count).to_contain_text("2 rules")
    page.get_by_label("By attribute").check()
    expect(page.locator("[name=consequents]")).to_have_count(10)
    page.get_by_role("button", name="Mine the rules").click()
    expect(page.get_by_text("support 7.3%, confidence 60%")).to_be_visible()


def follow_the_charts_to_a_rule(page):
    page.get_by_role("link", name="Charts").click()
    cell = page.locator("[data-left=track][data-right=operation_test]")
    cell.get_by_role("link").press("Enter")
    expect(page.locator(".rule-lines li")).to_have_count(1)

    scatter = page.locator("#rule-scatter")
    scatter.locator("canvas").wait_for()
    x, y = scatter.evaluate("element => echarts.getInstanceByDom(element).convertToPixel('grid', [26 / 2.4, 81.25])")
    scatter.hover(position={"x": x, "y": y})
    expect(cell).to_have_class(re.compile("linked"))
    scatter.click(position={"x": x, "y": y})
    expect(page.get_by_role("heading", level=1)).to_have_text("Track → Operation test")


def list_inspections_and_mark_the_rule(page):
    page.get_by_role("link", name="Next", exact=True).click()
    expect(page.locator("#behind tbody tr")).to_have_count(6)
    page.get_by_role("link", name="8", exact=True).click()
    expect(page.locator("#behind tbody tr")).to_have_count(8)
    expect(page.locator("#behind")).to_contain_text("ledger.csv › row 34")

    page.get_by_label("Confirmed").check()
    page.get_by_label("Note").fill("Check the rail gauge")
    page.get_by_role("button", name="Save the mark").click()
    page.locator(".crumb").click()
    expect(page.locator(".rule-cards")).to_contain_text("Check the rail gauge")
