from zipfile import ZipFile

from playwright.sync_api import expect

from mining.letters import sheet
from tests.browser.test_manager import ADD_MANAGER
from tests.browsing import sign_in
from tests.mining.letters.owners import ACME, HOOK, NEXT_CODE, filled_in, inspections
from tests.support import PASSWORD, csv_bytes


def test_a_manager_goes_from_letters_to_closed_defects(page, embedded_site, tmp_path):
    file = tmp_path / "fleet.csv"
    file.write_bytes(csv_bytes(inspections()))
    embedded_site.succeed("analyze", file)
    embedded_site.succeed("shell", "-c", ADD_MANAGER)
    embedded_site.serve()
    embedded_site.passwords["manager"] = PASSWORD
    sign_in(page, embedded_site, "manager")
    page.on("dialog", lambda question: question.accept())
    main = page.locator("main")

    page.locator("#menu").get_by_role("link", name="Letters").click()
    page.get_by_role("link", name="Write letters").click()
    expect(page.locator(".figures strong")).to_have_text(["2", "5", "1", "3"])
    page.get_by_label("Issued by").fill("City Inspection Institute")
    page.get_by_role("button", name="Write these letters").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Letters and reply sheets").click()
    batch = page.url
    with ZipFile(download.value.path()) as archive:
        [name] = [name for name in archive.namelist() if ACME in name and name.endswith(".xlsx")]
        reply = tmp_path / name
        reply.write_bytes(filled_in(archive.read(name), {HOOK: {sheet.STATUS: "Yes", sheet.WORK: "parts ordered"}}))

    page.set_input_files("[name=files]", reply)
    expect(main).to_contain_text("The site cannot tell from “parts ordered”")
    close, accept = page.get_by_role("button", name="Close the plain and"), page.get_by_label("I accept this")
    accept.check()
    expect(close).to_contain_text("3")
    accept.uncheck()
    close.click()
    expect(page.locator("h1")).to_have_text("2 defects closed")
    expect(page.locator(".alert-warning")).to_contain_text(NEXT_CODE)
    page.get_by_role("link", name="Emergency stop").click()
    expect(main.get_by_role("link", name=name)).to_be_visible()

    page.goto(batch)
    expect(page.locator(".figures strong").first).to_have_text("2 / 5")
    page.get_by_role("link", name=ACME).click()
    close = page.get_by_role("button", name="Close these defects")
    expect(close).to_be_disabled()
    page.get_by_label("Tick every defect on this page").check()
    close.click()
    expect(page.locator("h1")).to_have_text("1 defect closed")

    main.get_by_role("link", name="Open defects").click()
    expect(page.locator("main tbody tr")).to_have_count(2)
    page.get_by_label("Tick every defect on this page").check()
    close.click()
    page.get_by_role("button", name="Undo all").click()
    expect(main).to_contain_text("Its closures are withdrawn.")
    page.goto(batch)
    expect(page.locator(".figures strong").first).to_have_text("3 / 5")
    expect(page.locator("main tbody tr", has_text=ACME)).to_contain_text("All closed")
