import csv

from playwright.sync_api import expect

from tests.browser.test_manager import ADD_MANAGER
from tests.browsing import sign_in
from tests.mining.signals.fleets import simulated_rows, visit
from tests.support import PASSWORD, csv_bytes


def test_a_manager_goes_from_a_signal_to_its_campaign_its_list_and_its_progress(page, embedded_site, tmp_path):
    rows, file = simulated_rows(), tmp_path / "fleet.csv"
    file.write_bytes(csv_bytes(rows))
    embedded_site.succeed("analyze", file, "--column", "District=group")
    embedded_site.succeed("shell", "-c", ADD_MANAGER)
    embedded_site.serve()
    embedded_site.passwords["manager"] = PASSWORD
    sign_in(page, embedded_site, "manager")

    page.locator("#menu").get_by_role("link", name="What stands out").click()
    expect(page.locator(".signal canvas")).to_have_count(3)
    expect(page.locator(".signal").first).to_contain_text("Major hazard")
    page.locator(".signal a").first.click()
    expect(page.locator("h1")).to_have_text("Load limiter · Crane type: Single girder")
    page.get_by_role("button", name="Start a campaign").dblclick()
    expect(page.locator("main")).to_contain_text("Too early to tell")

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    listed = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    since = page.locator("[name=counts_from]").input_value()
    its = [row for row in rows if row["equipment_type"] == "Single girder"]
    unseen = {row["equipment_code"] for row in its} - {
        row["equipment_code"] for row in its if str(row["date"]) >= since
    }
    assert {row["Equipment code"] for row in listed} == unseen
    expect(page.locator("main")).to_contain_text(f"0 of {len(unseen)} cranes inspected")

    file.write_bytes(csv_bytes([visit(code[1:], 0) for code in sorted(unseen)[:5]]))
    embedded_site.succeed("analyze", file)
    page.locator(".crumb").click()
    expect(page.locator("main tbody tr")).to_have_count(1)
    expect(page.locator("main tbody")).to_contain_text(f"5 of {len(unseen)} cranes inspected")
