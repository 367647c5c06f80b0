import io
from datetime import date

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from mining.fleet.decisions import merge_cranes, retire_crane
from mining.fleet.models import Closure
from mining.fleet.rates.group_ids import segment_id
from mining.fleet.refresh.freshness import current_fleet
from tests.mining.fleet.fleet import ROPE, STOP, crane, downloaded, open_defects, open_items, pages, visit, written
from tests.pages import save
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def test_the_first_page_leads_each_role_to_the_first_upload_and_then_to_the_overview(as_inspector, as_manager):
    assert "Upload the first file" in as_inspector.get("/").text
    assert "Ask an inspector" in as_manager.get("/").text
    assert all("No inspections yet" in as_manager.get(path).text for path in pages())
    import_rows([visit("A", "2024-05-01")])
    assert as_manager.get("/").url == reverse("fleet:dashboard")


@pytest.mark.parametrize("blank", ["equipment_code", "date", "verdict", "finding"])
@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_every_page_works_on_records_that_lack_a_field(as_manager, blank, language):
    rows = [written("A", "2023-05-01", STOP), written("A", "2024-05-01", ROPE), written("B", "2024-05-02")]
    import_rows([row | {blank: "无" if blank == "finding" else ""} for row in rows])
    paths = [
        *pages(),
        reverse("documents:reports") + "?file=pdf",
        reverse("fleet:segment", args=[segment_id("fleet")]),
        reverse("fleet:group"),
        reverse("fleet:item", args=["wire_rope"]),
        reverse("fleet:inspections"),
    ]
    paths += [defect.get_absolute_url() for defect in open_defects()]
    if blank != "equipment_code":
        paths.append(crane("A").get_absolute_url())
    assert {as_manager.get(path, follow=True, headers={"accept-language": language}).status_code for path in paths} == {
        200
    }


def test_one_rare_major_hazard_comes_before_many_common_defects(as_manager):
    import_rows(
        [written(f"C{number}", "2020-05-01", ROPE) for number in range(60)] + [written("Z", "2024-05-01", STOP)]
    )
    page = as_manager.get(reverse("fleet:dashboard")).text
    assert page.index("Emergency stop") < page.index("Wire rope")
    assert as_manager.get(reverse("fleet:defects")).context["page"].rows[0].crane.code == "Z"


def test_records_whose_findings_have_no_attribute_show_no_rates_by_attribute(as_manager):
    import_rows([written("", "2024-05-01", "V32"), written("", "2024-05-02")])
    assert "These records name no crane" in as_manager.get(reverse("fleet:dashboard")).text
    assert "would mislead" in as_manager.get(reverse("fleet:item", args=["cab"])).text
    page = as_manager.get(reverse("fleet:group")).text
    assert "would mislead" in page
    assert "Hydraulic system" not in page


def test_a_page_takes_no_more_queries_for_many_cranes_than_for_few(as_manager):
    def queries(numbers):
        import_rows([written(f"C{n}", f"{year}-05-01", STOP, owner=f"O{n}") for n in numbers for year in (2023, 2024)])
        current_fleet()
        with CaptureQueriesContext(connection) as captured:
            for path in [*pages(), crane("C0").get_absolute_url()]:
                as_manager.get(path)
        return len(captured)

    assert queries(range(2)) >= queries(range(2, 70))


def test_a_manager_closes_a_defect_from_its_page_and_an_inspector_cannot(as_manager, as_inspector):
    import_rows([written("A", "2024-05-01", STOP)])
    path, entry = open_defects()[0].get_absolute_url(), {"closed_on": "2024-06-01", "person": "<b>Wang</b>"}
    assert as_inspector.post(path, entry).status_code == 403
    assert "cannot be closed earlier" in as_manager.post(path, entry | {"closed_on": "2020-01-01"}).text
    assert "Closed on 2024-06-01 by &lt;b&gt;Wang" in as_manager.post(path, entry, follow=True).text
    assert Closure.objects.get().user.username == "manager"
    save(as_manager, path + "reopen/", page=path)
    assert open_items() == [("A", "emergency_stop")]


def test_a_manager_merges_separates_and_retires_from_the_cranes_page(as_manager, as_inspector):
    import_rows([written("old", "2023-05-01", STOP), written("new", "2024-05-01")])
    old, new = crane("old").get_absolute_url(), crane("new").get_absolute_url()
    for action in ("merge/", "unmerge/", "retire/", "reinstate/"):
        assert as_inspector.post(new + action).status_code == 403
    assert "No crane has this code" in as_manager.post(new + "merge/", {"code": "nothing"}).text
    assert "Passed inspection on 2024" in as_manager.post(new + "merge/", {"code": "OLD"}, follow=True).text
    assert as_manager.get(old).url == new
    assert [each.code for each in as_manager.get(reverse("fleet:cranes") + "?search=old").context["page"]] == ["new"]
    assert "Still open" in as_manager.post(old + "unmerge/", follow=True).text
    assert (
        "Retired on 2024-01-01"
        in save(as_manager, old + "retire/", {"retired_on": "2024-01-01"}, follow=True, page=old).text
    )
    assert [each.code for each in as_manager.get(reverse("forecast:next")).context["page"]] == ["new"]


@pytest.mark.parametrize("name", ["fleet:cranes", "fleet:defects", "forecast:next"])
def test_downloads_hold_every_row_and_no_formula(as_manager, name):
    import_rows([written(f"C{number}", "2024-05-01", ROPE, owner="=1+1 港务") for number in range(120)])
    rows = downloaded(as_manager.get(reverse(name), {"format": "csv"}))
    assert len({row["Equipment code"] for row in rows}) == 120
    assert rows[0]["Owner"] == "'=1+1 港务"
    sheet = openpyxl.load_workbook(io.BytesIO(as_manager.get(reverse(name), {"format": "xlsx"}).getvalue())).active
    assert (sheet.max_row, sheet["B2"].value, sheet["B2"].data_type) == (121, "=1+1 港务", "s")


def test_a_groups_page_leads_to_its_own_cranes_and_its_table_downloads(as_manager):
    import_rows([visit("A", "2024-05-01", "cab", owner="Port"), visit("B", "2024-05-01", owner="Port Two")])
    port = segment_id("owner", "Port")
    assert "1 of 1 inspections (100%)" in as_manager.get(reverse("fleet:segment", args=[port]), follow=True).text
    assert [each.code for each in as_manager.get(reverse("forecast:next"), {"segment": port}).context["page"]] == ["A"]
    rows = downloaded(as_manager.get(reverse("fleet:segments", args=["owner"]), {"format": "csv", "order": "name"}))
    assert [(row["Owner"], row["Cab: defects"]) for row in rows] == [("Port", "1"), ("Port Two", "0")]


@pytest.mark.parametrize("query", ["show=nonsense", "crane=" + "9" * 30, "segment=7", "search=%00"])
def test_a_filter_that_cannot_be_read_shows_nothing(as_manager, query):
    import_rows([visit("A", "2024-05-01")])
    for name in ("fleet:cranes", "forecast:next"):
        assert not as_manager.get(f"{reverse(name)}?{query}").context["page"]
        assert downloaded(as_manager.get(f"{reverse(name)}?{query}&format=csv")) == []


def test_the_printed_checklist_has_open_defects_first_and_each_item_once(as_inspector):
    import_rows([written("A", "2023-05-01", ROPE), written("A", "2024-05-01", STOP)])
    page = as_inspector.get(reverse("forecast:checklist"), {"crane": crane("A").pk}).text
    assert page.count("Emergency stop") == 1
    assert page.index("Emergency stop") < page.index("Wire rope")


@pytest.mark.parametrize(
    ("name", "show", "reason"),
    [
        ("fleet:defects", "major", "could be a major hazard"),
        ("fleet:defects", "overdue", "never show as overdue"),
        ("fleet:cranes", "late", "never show as due"),
        ("forecast:next", "due_soon", "never show as due"),
    ],
)
def test_a_list_that_the_records_cannot_fill_says_why_it_is_empty(as_manager, name, show, reason):
    import_rows([visit("A", "2020-05-01", "safety_devices")])
    assert reason in as_manager.get(reverse(name), {"show": show}).text
    assert reason not in as_manager.get(reverse(name)).text


def test_downloads_claim_no_more_than_the_pages(as_manager):
    import_rows([written(code, "2024-05-01", ROPE, equipment_type="Tower crane") for code in "AB"])
    retire_crane(crane("B"), date(2024, 7, 1), None)
    [defect] = downloaded(as_manager.get(reverse("fleet:defects"), {"format": "csv"}))
    [retired] = downloaded(as_manager.get(reverse("fleet:cranes"), {"format": "csv", "show": "retired"}))
    assert (defect["Overdue"], retired["Next due"], retired["Chance of a defect"]) == ("Not known", "", "")


def test_open_defects_are_found_by_a_code_that_was_merged_away(as_manager):
    import_rows([written("old", "2024-05-01", STOP), written("new", "2023-05-01"), written("B", "2024-05-01", STOP)])
    merge_cranes(crane("old"), crane("new"), None)
    page = as_manager.get(reverse("fleet:defects"), {"search": "old"}).context["page"]
    assert [defect.crane.code for defect in page] == ["new"]
