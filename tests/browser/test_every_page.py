"""Every kind of page of the demo, in both languages, at the width of a desktop, of a tablet and of a phone."""

import os
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from django.urls import resolve

from tests.browser.phone import PHONE_FAULTS, PHONE_WIDTH, UNFOLD
from tests.browsing import sign_in
from tests.sites import Site
from tests.support import ROOT, csv_bytes, ledger_row, unavailable

WIDTHS = (1366, 768, PHONE_WIDTH)
# Parameters that only pick other rows for the same page.
SAME_KIND = {"page", "order", "next", "crane", "upload", "segment", "first", "last"}
# Pages of the site that no link of the demo leads to.
UNLINKED = ["/jobs/", "/trees/all/", "/no-such-page/"]

LINKS = "[...document.querySelectorAll('a[href]:not([download], svg *)')].map(link => link.href)"
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
VIOLATIONS = """rules => axe.run({rules, resultTypes: ["violations"], selectors: false}).then(found =>
    found.violations.map(each => `${each.id}: ${each.nodes[0].html.slice(0, 150)}`))"""
SETTLED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="module")
def axe():
    return Path(os.environ.get("QZJX_TEST_AXE") or unavailable("QZJX_TEST_AXE names no copy of axe-core")).read_text()


@pytest.fixture(scope="module")
def demo(axe, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("demo"))
    try:
        site.serve("--demo")
        yield site
    finally:
        site.stop()


def kind_of(address):
    parts = urlsplit(address)
    if parts.path == UNLINKED[-1]:
        return ("missing",)
    return (resolve(parts.path).view_name, *sorted(parse_qs(parts.query, keep_blank_values=True).keys() - SAME_KIND))


def is_download(kind):
    return "format" in kind or kind[0].endswith(
        ("download", "_file", ":archive", ":printable", ":file", ":original", ":template")
    )


def faults_of(page, axe):
    """The page is loaded at one width and then resized, as a tablet is when it is turned."""
    page.wait_for_load_state()
    page.evaluate(axe)
    faults = []
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 900})
        if width == PHONE_WIDTH:
            page.evaluate(UNFOLD)
        page.evaluate(SETTLED)
        if width == PHONE_WIDTH:
            faults += [f"at {width}, {fault}" for fault in page.evaluate(PHONE_FAULTS)]
        if page.evaluate(OVERFLOW) > 0:
            faults.append(f"at {width}, overflows")
        # Contrast takes longer than all other rules together, and the colours are the same at each width.
        rules = {"color-contrast": {"enabled": width == WIDTHS[0]}}
        faults += [f"at {width}, {violation}" for violation in page.evaluate(VIOLATIONS, rules)]
    page.set_viewport_size({"width": WIDTHS[0], "height": 900})
    return [f"{urlsplit(page.url).path} {fault}" for fault in faults]


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_every_kind_of_page_is_sound_and_accessible(axe, page, demo, language):
    errors = []
    page.on(
        "console", lambda line: line.type == "error" and "no-such-page" not in page.url and errors.append(line.text)
    )
    page.context.add_cookies([{"name": "django_language", "value": language, "url": demo.url}])
    page.goto(f"{demo.url}/accounts/sign-in/")
    faults = faults_of(page, axe)
    sign_in(page, demo)
    waiting = [page.url, *(demo.url + path for path in UNLINKED)]

    seen = set()
    for address in waiting:
        if not address.startswith(demo.url) or (kind := kind_of(address)) in seen or is_download(kind):
            continue
        seen.add(kind)
        response = page.goto(address.partition("#")[0])
        assert response.status == (404 if kind == ("missing",) else 200), address
        assert page.get_attribute("html", "lang") == language
        if kind == ("api:docs",):
            page.wait_for_selector(".opblock")
        faults += faults_of(page, axe)
        waiting += page.evaluate(LINKS)

    assert faults + errors == []
    assert len({name for name, *_ in seen}) > 60


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_so_are_the_pages_that_only_an_action_leads_to(axe, page, demo, language):
    def files(*contents):
        return [{"name": f"{n}.csv", "mimeType": "text/csv", "buffer": each} for n, each in enumerate(contents)]

    def faults_at(name):
        page.wait_for_url(lambda url: kind_of(url)[0] == name)
        page.wait_for_selector("main [hx-trigger*=every]", state="detached")  # no job is running any more
        return faults_of(page, axe)

    page.context.add_cookies([{"name": "django_language", "value": language, "url": demo.url}])
    sign_in(page, demo)
    doubtful, faults = csv_bytes([ledger_row(1, "track", date="04/11/2020"), ledger_row(2, date="05/11/2020")]), []
    sent = {
        "uploads:detail": files(doubtful),
        "uploads:batch": files(doubtful, b"a"),
        "jobs:detail": files(b"\x89PNG\r\n\x1a\n\0\0"),
    }
    for name, chosen in sent.items():
        page.goto(f"{demo.url}/uploads/")
        page.set_input_files("[name=files]", chosen)
        faults += faults_at(name)

    page.goto(f"{demo.url}/rules/1/compare/")
    page.locator("main form[action^='?by'] .btn-primary").click()
    faults += faults_at("associations:comparison")
    page.goto(f"{demo.url}/brakes/1/logs/")
    page.set_input_files("[name=file]", files(b"X1,residual\n860,off\n1500,0.4\n"))
    page.locator("main form[enctype] .btn-primary").click()
    assert faults + faults_at("brakes:preview") == []


def test_the_api_reference_makes_a_real_request(page, demo):
    sign_in(page, demo)
    page.goto(f"{demo.url}/api/v1/docs/")
    operation = page.locator("#operations-thresholds-thresholds_update")
    operation.get_by_text("Set the site's thresholds").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.locator("textarea").fill('{"min_support": 0.05, "min_confidence": 0.6}')
    with page.expect_response("**/api/v1/thresholds/") as answer:
        operation.get_by_role("button", name="Execute").click()
    assert answer.value.json() == {"min_support": 0.05, "min_confidence": 0.6}


def test_a_charts_tooltip_shows_markup_as_text(page, demo):
    """The markup test finds users' text only in charts' data, and every chart is drawn by this one function."""
    scripts = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "static" / "js").glob("*.js")}
    assert [name for name, code in scripts.items() if "echarts.init" in code or "innerHTML" in code] == ["charts.js"]
    sign_in(page, demo)
    page.goto(f"{demo.url}/overview/")
    shown = page.evaluate("""() => {
        const element = document.querySelector(".chart").cloneNode();
        element.removeAttribute("_echarts_instance_");
        document.querySelector("main").prepend(element);
        const series = [{type: "pie", label: {show: false}, data: [{name: "<evil>", value: 1}]}];
        const chart = drawChart(element, {series, tooltip: {formatter: point => point.name}});
        chart.dispatchAction({type: "showTip", seriesIndex: 0, dataIndex: 0});
        return chart.getZr().storage.getDisplayList(true).map(part => part.style.text);
    }""")
    assert ("<evil>" in shown, page.locator("evil").count()) == (True, 0)
