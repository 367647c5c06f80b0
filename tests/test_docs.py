import re

from tests.support import ROOT


def links():
    """Each link's page, the file that it leads to, and the heading that it names, if any."""
    found = [
        (page, page.parent / (target or page.name), heading)
        for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
        for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    ]
    assert found
    return found


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_to_a_file():
    assert [f"{page.name}: {target}" for page, target, _ in links() if not target.exists()] == []


def test_every_link_to_a_section_finds_its_heading():
    sections = [(page, target, heading) for page, target, heading in links() if heading]
    assert sections
    assert [f"{page.name}: #{heading}" for page, target, heading in sections if heading not in anchors(target)] == []
