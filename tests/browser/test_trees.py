from playwright.sync_api import expect

from tests.browsing import sign_in
from tests.mining.trees.fleets import planted_rows
from tests.support import csv_bytes


def test_a_manager_trains_a_tree_and_explores_it(page, embedded_site, tmp_path):
    (tmp_path / "ledger.csv").write_bytes(csv_bytes(planted_rows()))
    assert embedded_site.run("analyze", tmp_path / "ledger.csv").returncode == 0
    embedded_site.serve()
    sign_in(page, embedded_site)

    page.get_by_role("link", name="Decision trees").click()
    page.get_by_role("link", name="Train another").click()
    page.get_by_label("K_C4.5").check()
    page.get_by_role("button", name="Train", exact=True).click()
    leaves = page.locator(".tree-leaf:visible")
    expect(leaves).to_have_count(3)
    expect(page.locator(".lead-in")).to_contain_text("K_C4.5")

    page.get_by_role("button", name="Fold all", exact=True).click()
    expect(leaves).to_have_count(1)
    page.locator(".tree summary").first.focus()
    for key in ("End", "ArrowRight"):
        page.keyboard.press(key)
    expect(leaves).to_have_count(3)
    for key in ("ArrowDown", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    expect(leaves).to_have_count(1)
    page.get_by_role("button", name="Unfold all").press("Enter")
    page.get_by_role("link", name="28 of 30 inspections").press("Enter")
    expect(page.locator("tbody tr")).to_have_count(30)

    page.get_by_role("link", name="How far to trust it").click()
    expect(page.get_by_text("Could be chance")).to_have_count(3)
    expect(page.locator(".chart canvas")).to_be_visible()

    page.get_by_role("link", name="Try an inspection").click()
    page.get_by_label("Track").select_option(label="Defect")
    expect(page.locator(".likely")).to_have_text("Rectify by a deadline")
    expect(page.locator(".tree-path")).to_contain_text("Track → Defect")

    page.get_by_role("link", name="Unusual verdicts").click()
    page.get_by_role("link", name="R69").click()
    expect(page.locator("h1")).to_contain_text("R69")
