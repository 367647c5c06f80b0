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
    expect(page.locator(".chart canvas")).to_have_count(2)
    expect(page.locator(".figures a").last).to_contain_text("250")
    hazards = int(page.locator(".figures strong").first.inner_text())
    assert hazards > 0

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
    page.locator("#hazards tbody td:nth-child(2) a").first.press("Enter")
    page.get_by_label("Confirmed by").press("Enter")
    expect(page.locator("#history")).to_contain_text("by Safety Manager")
    page.locator("#menu").get_by_role("link", name="Overview").click()
    expect(page.locator(".figures strong").first).to_have_text(str(hazards - 1))

    page.locator("main").get_by_role("link", name="Reports").click()
    page.get_by_label("Language").select_option("zh-hans")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the PDF").click()
    assert re.fullmatch(r"crane-report-\w+-zh-hans\.pdf", download.value.suggested_filename)
    pdf = download.value.path().read_bytes()
    assert pdf.startswith(b"%PDF")
    assert b"/FontFile2" in pdf
