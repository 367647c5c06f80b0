import re

from django.utils import timezone
from playwright.sync_api import expect

from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from tests.browsing import sign_in
from tests.support import PASSWORD

ADD_MANAGER = (
    "from qizhongjixie.accounts.models import User;"
    f"User.objects.create_user('manager', {PASSWORD!r}, role='manager', full_name='Safety Manager')"
)


def test_a_manager_goes_from_the_overview_to_a_rule_its_inspections_a_crane_and_the_pdf(page, embedded_site, tmp_path):
    fleet = simulate_fleet(250, seed=4, until=timezone.localdate())
    layouts.checklist(fleet).to_csv(tmp_path / "fleet.csv", index=False)
    for command in (["analyze", tmp_path / "fleet.csv"], ["shell", "-c", ADD_MANAGER]):
        finished = embedded_site.run(*command)
        assert finished.returncode == 0, finished.stderr
    embedded_site.serve()
    embedded_site.passwords["manager"] = PASSWORD
    sign_in(page, embedded_site, "manager")

    expect(page.locator("h1")).to_have_text("Overview")
    expect(page.locator("#changes .chart canvas")).to_have_count(1)
    expect(page.locator("[data-list=in_service]")).to_contain_text("250")
    hazards = int(page.locator("[data-list=major] strong").inner_text())
    assert hazards > 0

    # The fleet's own analysis follows by a job.
    page.wait_for_selector("main [hx-trigger*=every]", state="detached")
    page.reload()
    sentence = page.locator("#rules li a").first.inner_text()
    page.locator("#rules li a").first.click()
    expect(page.locator("main")).to_contain_text(sentence)
    page.locator("#behind tbody a").first.click()
    report_no = re.search(r"SIM-\d+", page.locator("h1").inner_text())[0]
    page.get_by_role("link", name="This crane's history").click()
    expect(page.locator("h1")).to_have_text(fleet.inspections.set_index("report_no")["equipment_code"][report_no])
    expect(page.locator("#history")).to_contain_text(report_no)
    expect(page.locator(".risk")).to_have_text(re.compile(r"\d+%"))
    page.get_by_role("link", name="Checklist to print").click()
    expect(page.locator(".sheet")).to_have_count(1)

    page.locator("#menu").get_by_role("link", name="Overview").click()
    page.locator("#hazards tbody td:last-child a").first.press("Enter")
    page.get_by_label("Confirmed by").press("Enter")
    expect(page.locator("#history")).to_contain_text("by Safety Manager")
    page.locator("#menu").get_by_role("link", name="Overview").click()
    expect(page.locator("[data-list=major] strong")).to_have_text(str(hazards - 1))

    page.locator("main").get_by_role("link", name="Write a report").click()
    page.get_by_label("Language").select_option("zh-hans")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the PDF").click()
    assert re.fullmatch(r"crane-report-\w+-zh-hans\.pdf", download.value.suggested_filename)
    pdf = download.value.path().read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/FontFile2" in pdf


def test_the_demos_first_screen_has_its_planted_signals_and_leads_to_a_group_and_an_item(page, embedded_site):
    embedded_site.serve("--demo")
    page.set_viewport_size({"width": 1366, "height": 768})
    sign_in(page, embedded_site, "manager")
    for planted in ("Load limiter", "Harbour", "Inspector F"):
        expect(page.locator("#signals li", has_text=planted)).to_be_in_viewport(ratio=1)
    for part in ("#actions", "#changes canvas"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    page.get_by_text("Other dates").click()
    page.get_by_label("From").fill("2020-01-01")
    page.get_by_label("Period", exact=True).select_option("12m")
    page.get_by_label("Group", exact=True).select_option(label="Harbour")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("h1")).to_contain_text("District: Harbour")
    expect(page.locator("#changes h2")).to_have_text("Against the year before")

    fault = page.locator("#faults tbody tr").first
    name, counted = fault.locator("a").inner_text(), fault.locator("td").first.inner_text()
    fault.locator("a").click()
    expect(page.locator("h1")).to_have_text(f"{name} District: Harbour")
    expect(page.locator(".lead-in")).to_contain_text(f"{counted} inspections")
    page.get_by_role("link", name="Inspections that found it").click()
    expect(page.locator("main tbody tr")).to_have_count(int(counted.split()[0]))
