"""Overview's filters, the pages of items and groups, and the lists' groupings."""

import html
import re
from datetime import date

import pytest
from django.urls import reverse

from inspections.items import OWN_PREFIX
from mining.analysis.updating import analyse_fleet
from mining.associations.service import mine
from mining.fleet.decisions import close_defect
from mining.fleet.links import group_url, item_url
from mining.fleet.models import CraneState, OpenDefect
from mining.fleet.rates.group_ids import segment_id
from mining.fleet.rates.scope import Scope, period_days
from mining.fleet.refresh.freshness import current_fleet
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from qizhongjixie.jobs.progress import SILENT
from tests.api.conftest import Program
from tests.mining.fleet.fleet import (
    ROPE,
    STOP,
    crane,
    days_ahead,
    downloaded,
    everything,
    open_defects,
    visit,
    written,
)
from tests.support import import_rows

pytestmark = pytest.mark.django_db

OVERVIEW, EAST = "/overview/", {"group": "区县:东区"}


def seen(code, day, finding, district, inspector="张三", **fields):
    known = {"owner": "Port", "equipment_type": "塔式起重机", "deadline": "", "区县": district, "检验员": inspector}
    return written(code, day, finding, **known | fields)


@pytest.fixture
def districts():
    """A moved from west to east. E's latest inspection names no district. R is only in the register."""
    rows = [
        seen("A", "2023-05-01", "", "西区"),
        seen("A", "2024-05-01", STOP, "东区", "张三、李四", verdict="fail", deadline="2024-06-01"),
        seen("B", "2024-06-01", ROPE, "东区", "李四", deadline=str(days_ahead(9))),
        seen("C", "2024-07-01", ROPE, "西区", owner="Mill", deadline="2024-08-01"),
        seen("E", "2023-07-01", "", "东区"),
        seen("E", str(days_ahead(-3)), "", ""),
    ]
    import_rows(rows)
    import_rows("设备代码,设备名称,使用状态,区县\nR,备用吊,在用,北区\n".encode(), name="设备台账.csv")
    current_fleet()


def codes(cranes):
    return sorted(each.code for each in cranes)


def totals(page):
    return {action.key: action.total for action in [*page.context["actions"], *page.context.get("other_lists", [])]}


def test_a_crane_is_in_the_groups_last_stated_by_any_record(districts):
    def within(**group):
        return codes(CraneState.objects.in_group(group))

    assert [within(区县=name) for name in ("东区", "西区", "北区", "东")] == [["A", "B", "E"], ["C"], ["R"], []]
    assert (within(inspector="李四"), within(inspector="张三", owner=" PORT")) == (["A", "B"], ["A", "E"])
    assert (within(owner=""), within(nothing="东区")) == (["R"], [])


def test_a_cranes_age_is_that_of_today():
    ages = {"young": 1826, "five": 1827, "old": 9000}
    rows = [visit(code, str(days_ahead(-400)), made_on=str(days_ahead(-days))) for code, days in ages.items()]
    import_rows([*rows, visit("ageless", "2024-01-01", made_on="")])
    current_fleet()
    found = [codes(CraneState.objects.in_group({"age": band})) for band in ("0–4", "5–9", "20+", "", "x")]
    assert found == [["young"], ["five"], ["old"], ["ageless"], []]


def test_defects_go_by_item_attribute_and_group_also_after_a_decision(districts, manager):
    defects = OpenDefect.objects
    assert [defects.of_item(key).count() for key in ("wire_rope", "components", "safety_devices", None)] == [2, 2, 1, 3]
    first = open_defects()[0]
    close_defect(first.inspection, first.phrase, manager, closed_on=date(2024, 6, 1), person="Li", note="")
    assert codes(each.crane for each in defects.in_group({"区县": "东区"})) == ["B"]
    assert CraneState.objects.in_group({"区县": "东区", "inspector": "张三"}).get(code="A").groups["区县"] == "东区"


def test_a_hazard_that_names_no_crane_is_in_its_inspections_group(as_manager):
    import_rows([seen("", "2024-05-01", STOP, "东区"), seen("B", "2024-05-01", "", "西区")])
    assert totals(as_manager.get(OVERVIEW, EAST))["major"] == 1
    assert totals(as_manager.get(OVERVIEW, {"group": "区县:西区"}))["major"] == 0


def test_the_overviews_filter_applies_to_each_figure_and_each_count_leads_to_as_many_rows(districts, as_manager):
    page = as_manager.get(OVERVIEW, EAST | {"period": "2024"})
    by_hand = {"major": 1, "failed": 1, "overdue": 1, "late": 2, "open": 2, "in_service": 3, "unregistered": 3}
    assert by_hand.items() <= totals(page).items()
    summary = page.context["summary"]
    assert (summary.inspections, summary.rate.found, summary.year.changes[0].before[:2]) == (2, 2, (0, 1))
    assert sorted((fault.key, fault.found) for fault in summary.faults) == [("emergency_stop", 1), ("wire_rope", 1)]
    assert "As of today, whatever the period" in page.text
    for action in page.context["actions"][:4] + page.context["other_lists"]:
        assert len(as_manager.get(action.url).context["page"]) == (action.total or 0), action.key


def test_a_group_that_only_the_register_knows_shows_no_reassuring_0(districts, as_manager):
    for path in (OVERVIEW, reverse("fleet:group")):
        page = as_manager.get(path, {"group": "区县:北区"})
        assert {totals(page)[key] for key in ("major", "failed", "overdue", "late")} == {None}
        assert "nothing says that these cranes are sound" in page.text
        assert "No defect was found" not in page.text
    assert "has been inspected" in as_manager.get(reverse("fleet:defects"), {"group": "区县:北区"}).text
    assert as_manager.get(item_url("wire_rope", {"区县": "北区"})).context["open"].total is None


def test_what_one_group_lacks_is_not_known_there_although_the_fleet_has_it(as_manager):
    lacking = seen("B", "2024-05-01", ROPE, "东区", verdict="", equipment_type="")
    import_rows([seen("A", "2024-05-01", ROPE, "西区", deadline=str(days_ahead(9))), lacking])
    keys = ("failed", "overdue", "late", "brakes")
    assert [totals(as_manager.get(OVERVIEW))[key] for key in keys] == [0, 0, 1, None]
    assert [totals(as_manager.get(OVERVIEW, EAST))[key] for key in keys] == [None] * 4


def test_a_filter_that_cannot_be_read_gives_its_reason_and_no_figure(districts, as_manager):
    for path in (OVERVIEW, item_url("wire_rope"), item_url(None), reverse("fleet:groups")):
        page = as_manager.get(path, {"group": "区县:南区"})
        assert "No record is in the group" in page.text
        assert "Needs action now" not in page.text


def test_an_items_page_counts_within_its_group_and_leads_to_those_inspections_and_cranes(districts, as_manager):
    page = as_manager.get(item_url("wire_rope", {"区县": "东区"})).context
    assert (page["rate"][:2], page["fleet_rate"][:2], page["open"].total) == ((1, 3), (2, 6), 1)
    assert {name: [each.value for each in groups] for name, _label, groups in page["places"]} == {
        "equipment_type": ["塔式起重机"],
        "owner": ["Port"],
        "inspector": ["李四"],
    }
    query = EAST | {"item": "wire_rope"}
    assert [each.report_no for each in as_manager.get(reverse("fleet:inspections"), query).context["listed"]] == [
        "R-B-2024-06-01"
    ]
    assert len(downloaded(as_manager.get(reverse("fleet:inspections"), query | {"format": "csv"}))) == 1
    assert codes(as_manager.get(reverse("fleet:cranes"), query).context["page"]) == ["B"]


def test_an_items_footnote_counts_only_its_own_open_defects(as_manager):
    import_rows([written("A", "2024-05-01", f"{ROPE}；{STOP}"), written("B", "2024-05-01", STOP)])
    assert "no rectification deadline: 3." in as_manager.get(OVERVIEW).text
    assert "no rectification deadline: 1." in as_manager.get(item_url("wire_rope")).text
    assert "no rectification deadline" not in as_manager.get(item_url("hook")).text


def test_an_owner_of_old_cranes_has_the_highest_rate_but_does_not_exceed_what_is_expected(as_manager):
    fleets = [("Old", "1990", 60, 36), ("Mixed", "1990", 60, 36), ("Mixed", "2022", 60, 0), ("Lax", "2022", 60, 24)]
    import_rows(
        [
            seen(f"{owner}{made}-{n}", "2024-05-01", ROPE * (n < found), "", owner=owner, made_on=f"{made}-01-01")
            for owner, made, cranes, found in fleets
            for n in range(cranes)
        ]
    )

    def listed(**query):
        page = as_manager.get(reverse("fleet:groups"), query)
        return {group.value: group.expected for group, _ in page.context["page"].rows}

    assert list(listed()) == ["Old", "Lax", "Mixed"]
    assert list(listed(order="-excess")) == ["Lax", "Old", "Mixed"]
    assert listed() == pytest.approx({"Old": 0.6, "Mixed": 0.4, "Lax": 0.2}, abs=0.02)
    assert set(listed(grouping="age", order="-excess").values()) == {None}
    cells = downloaded(as_manager.get(reverse("fleet:groups"), {"format": "csv"}))
    assert "Expected for type and age" in cells[0]


def test_a_kept_groupings_list_has_those_that_state_none_apart_and_counts_a_pair_for_each(districts, as_manager):
    def rows(grouping):
        cells = downloaded(as_manager.get(reverse("fleet:groups"), {"grouping": grouping, "format": "csv"}))
        return [tuple(row.values())[:5] for row in cells]

    assert rows("区县") == [
        ("东区", "3", "3", "3", "2"),
        ("西区", "2", "2", "2", "1"),
        ("Not stated", "1", "1", "1", "0"),
    ]
    assert rows("inspector") == [("李四", "2", "2", "2", "2"), ("张三", "3", "5", "5", "2")]


def test_the_lists_their_downloads_and_the_api_filter_by_and_show_kept_groupings(districts, as_manager, manager):
    lists = {"fleet:cranes": "equipment", "fleet:defects": "defects", "forecast:next": "inspect-next"}
    for name, endpoint in lists.items():
        query = {"group": "区县:西区"}
        assert html.escape(group_url("区县", "西区")) in as_manager.get(reverse(name), query).text
        [row] = downloaded(as_manager.get(reverse(name), query | {"format": "csv"}))
        assert (row["Equipment code"], row["区县"], row["Inspector"]) == ("C", "西区", "张三")
        [row] = Program(manager).get(f"{endpoint}/?{Scope(group={'区县': '西区'}).query}").json()["results"]
        assert (row["equipment_code"], row["groups"]) == ("C", {"区县": "西区", "inspector": "张三"})
    assert html.escape(group_url("区县", "北区")) in as_manager.get(crane("R").get_absolute_url()).text
    for query in ("group=owner:Nobody", "item=nothing"):
        assert Program(manager).get(f"defects/?{query}").status_code == 400


def test_only_those_who_oversee_get_anything_by_inspector(districts, as_inspector, inspector):
    pages = [OVERVIEW, item_url(None), item_url("wire_rope"), reverse("fleet:groups"), reverse("fleet:inspections")]
    lists = [reverse(name) for name in ("fleet:cranes", "fleet:defects", "forecast:next")]
    assert [path for path in pages + lists if "李四" in as_inspector.get(path).text] == []
    for path in pages + lists:
        page = as_inspector.get(path, {"group": "Inspector:李四"})
        assert "are for safety managers" in page.text
        assert not page.context.get("page")
    assert all("Inspector" not in downloaded(as_inspector.get(path, {"format": "csv"}))[0] for path in lists)
    assert as_inspector.get(reverse("fleet:segments", args=["inspector"])).status_code == 403
    assert Program(inspector).get("equipment/?group=inspector:李四").status_code == 400
    assert Program(inspector).get("equipment/").json()["results"][0]["groups"] == {"区县": "东区"}


def test_released_addresses_and_the_address_by_name_lead_to_the_same_pages(districts, as_manager):
    def leads_to(*segment):
        return as_manager.get(reverse("fleet:segment", args=[segment_id(*segment)])).url

    by_name = as_manager.get(reverse("fleet:group"), {"grouping": "owner", "value": "Port"}).url
    assert leads_to("owner", "Port") == by_name == group_url("owner", "Port")
    assert leads_to("month", "2024-05") == item_url(None, scope=Scope(*period_days("2024-05")))
    assert leads_to("maker") == reverse("fleet:segments", args=["maker"])
    assert codes(as_manager.get(reverse("fleet:cranes"), {"segment": segment_id("owner")}).context["page"]) == ["R"]


def test_every_link_to_an_item_or_group_opens_whatever_kind_of_record_knows_it(districts, as_manager):
    import_rows([written("B", "2024-09-01", "小车轨道压板松动", kind="日管控", owner="a:b|c/d?e%41")], name="daily.csv")
    import_rows([written("C", "2024-09-01", "zzz gizmo")], name="own.csv")
    log = "工单号,设备代码,日期,故障现象,处理措施,停机时长,区县\nWO1,Z,2024-12-01,接触器粘连,已更换,2,港区\n"
    import_rows(log.encode(), name="repairs.csv")
    table, _rows = everything()
    assert any(item.key.startswith(OWN_PREFIX) for item in table.items)
    waiting = {OVERVIEW, "/cranes/", "/inspect-next/", item_url("hook"), *(item_url(item.key) for item in table.items)}
    waiting |= {each.get_absolute_url() for each in CraneState.objects.all()}
    links = set(waiting)
    for path in waiting:
        links |= set(re.findall(r'href="(/overview/[^"#]*)', html.unescape(as_manager.get(path).text)))
    assert {group_url("区县", "港区"), group_url("owner", "a:b|c/d?e%41"), "/overview/self-checks/?"} <= links
    for link in sorted(link for link in links if "period=" not in link):
        page = as_manager.get(link)
        assert (page.status_code, "No record is in the group" in page.text) == (200, False), link
    assert as_manager.get(item_url("rail_fastenings")).context["self_check_rate"][:2] == (1, 1)
    assert as_manager.get(reverse("fleet:self_checks")).context["rate"][:2] == (1, 1)
    assert as_manager.get(item_url("nothing")).status_code == 404


def test_the_overviews_rules_are_the_whole_fleets_and_not_the_latest_studys(as_manager):
    pairs = {"Port": ("track", "operation_test"), "Mill": ("cab", "hydraulic")}
    rows = [(owner, number, pair if number % 3 == 0 else ()) for owner, pair in pairs.items() for number in range(90)]
    import_rows([visit(f"{owner}{number}", "2024-05-01", *found, owner=owner) for owner, number, found in rows])
    fleets = analyse_fleet(SILENT).rules
    mine(preprocess(Options(owners=["Mill"])), level="attribute", min_support=0.05, min_confidence=0.6)
    assert {each.rule.run for each in as_manager.get(OVERVIEW).context["rules"]} == {fleets}


def test_no_page_fails_on_a_parameter_that_makes_no_sense(districts, as_manager):
    queries = [{name: "\0<'%s"} for name in ("group", "grouping", "item", "order", "page", "period")]
    queries += [{"period": "1900"}, {"period": "2999"}, {"date_from": "2999-01-01"}, {"date_to": "1900-01-01"}]
    for path in (OVERVIEW, item_url(None), item_url("cab"), "/overview/groups/", "/overview/inspections/", "/cranes/"):
        assert [query for query in queries if as_manager.get(path, query).status_code not in {200, 302, 404}] == []
