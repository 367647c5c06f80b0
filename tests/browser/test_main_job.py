"""The main job in a browser, with real workers: embedded, and on MySQL over Redis."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import sign_in


@pytest.fixture(params=["embedded_site", "mysql_site"])
def site(request):
    site = request.getfixturevalue(request.param)
    site.serve()
    if site.environment["REDIS_URL"]:
        site.start("worker")
    return site


def upload_and_preprocess(page, file, inspections):
    page.get_by_role("link", name=re.compile("Upload")).last.click()
    page.set_input_files("#files", file)
    expect(page.locator(".effects, .question")).to_be_visible()
    assert f"Add {inspections} inspections." in page.inner_text("main")
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Next: preprocess").click()
    page.get_by_role("button", name="Preprocess").first.click()
    expect(page.locator(".lead-in").first).to_contain_text(f"Inspections: {inspections}")
    return page.url


def train(page, dataset_url):
    page.goto(dataset_url)
    page.get_by_role("link", name="Train a decision tree").click()
    page.locator("main form .btn-primary").click()
    page.wait_for_url(re.compile(r"/trees/\d+/$"))


def test_a_newcomer_goes_from_an_empty_site_to_both_kinds_of_rule(page, site, tmp_path):
    from mining.demo import layouts
    from mining.demo.fleet import simulate_fleet

    ledger = layouts.ledger(simulate_fleet(150, seed=5))
    ledger.to_excel(tmp_path / "ledger.xlsx", index=False)
    sign_in(page, site)
    dataset_url = upload_and_preprocess(page, tmp_path / "ledger.xlsx", str(len(ledger)))

    page.get_by_role("link", name="Mine association rules").click()
    page.locator("main form .btn-primary").click()
    page.wait_for_url(re.compile(r"/rules/\d+/$"))
    judged = ledger[ledger["operation_test"].isin(["√", "×"]) & (ledger["track"] == "×")]
    both = (judged["operation_test"] == "×").sum()
    expect(page.locator("main")).to_contain_text(f"Of {len(judged)} inspections with a track defect, {both} (")

    train(page, dataset_url)
    page.goto(f"{page.url}rules/")
    expect(page.locator("main table")).to_contain_text("Rectify by a deadline")


def test_chicagos_inspections_go_through_the_pages(page, site, shared):
    sign_in(page, site)
    dataset_url = upload_and_preprocess(page, shared / "data/inspections/chicago_findings.csv", "27,600")
    expect(page.locator("main")).to_contain_text("Pass w/ Conditions")

    page.get_by_role("link", name="Mine association rules").click()
    page.locator("main form .btn-primary").click()
    page.wait_for_url(re.compile(r"/rules/\d+/$"))
    page.goto(f"{page.url}all/?order=-length")
    expect(page.locator(".pager")).to_contain_text("144")
    expect(page.locator("main table")).to_contain_text("1,451")
    train(page, dataset_url)
