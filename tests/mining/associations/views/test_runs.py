import csv
import io

import openpyxl
import pytest
from django.urls import reverse

from mining.associations.filters import ORDERS
from mining.associations.marking import mark_rule
from mining.associations.models import AssociationRule, AssociationRun, Mark
from mining.preprocessing.options import Options
from qizhongjixie.accounts.models import AuditEvent
from tests.mining.associations.ledgers import downloaded, mined, text_of
from tests.support import import_rows, ledger_row, run_jobs

pytestmark = pytest.mark.django_db


def url(name, run):
    return reverse(f"associations:{name}", args=[run.pk])


def listed(client, run, **filters):
    return [str(each.rule) for each in client.get(url("all", run), filters).context["rules"]]


def import_findings(*names):
    """Twenty inspections with all of these findings, and twenty with another."""
    rows = [{"report_no": f"R{n}", "finding": name} for n in range(40) for name in (names if n < 20 else ["V9"])]
    import_rows(rows)


def test_with_no_run_the_page_leads_to_the_next_step(as_manager):
    assert "No inspections yet" in text_of(as_manager, reverse("associations:latest"))
    import_rows([ledger_row(1)])
    assert "has not been analysed yet" in text_of(as_manager, reverse("associations:latest"))


def test_the_default_view_has_the_trusted_rules_and_counts_the_others(run, as_inspector):
    page = text_of(as_inspector, run.get_absolute_url())
    assert "Of 32 inspections with <strong>a track defect</strong>, 26 (81%)" in page
    assert "with the 2 other rules" in page
    assert "a cab defect" not in page


def test_the_page_says_when_there_is_nothing_to_trust(as_inspector):
    import_rows([ledger_row(n, *["cab"] * (n % 4 > 0), *["track"] * (n % 3 > 0)) for n in range(120)])
    assert "There is no rule to trust" in text_of(as_inspector, mined().get_absolute_url())
    assert "No rule reaches the thresholds" in text_of(as_inspector, mined(min_support=0.9).get_absolute_url())


def test_the_page_says_when_a_run_has_only_some_of_the_records(run, as_inspector):
    assert "All inspections" in text_of(as_inspector, run.get_absolute_url())
    assert "Owners: Works 1" in text_of(as_inspector, mined(Options(owners=["Works 1"])).get_absolute_url())


def test_a_list_of_unknown_findings_is_said_to_omit_clean_cranes_and_leads_to_mining_by_item(as_manager):
    import_findings("V1", "V2")
    page = text_of(as_manager, mined().get_absolute_url())
    assert "leaves out the cranes that had none" in page
    assert "60 of 60 defects belong to none of the ten attributes" in page
    assert "level=item" in page


@pytest.mark.parametrize("name", ["detail", "all", "charts", "compare"])
def test_every_tab_opens_for_a_run_without_defects(as_admin, name):
    import_rows([ledger_row(1)])
    assert "Inspections: 1" in text_of(as_admin, url(name, mined(level="item")))


def test_rules_are_filtered_by_either_side_and_sorted(run, as_inspector):
    assert listed(as_inspector, run, antecedent="track", order="length") == [
        "Track → Operation test",
        "Cab + Track → Operation test",
    ]
    assert listed(as_inspector, run, consequent="track", standing="trusted") == ["Operation test → Track"]
    assert len(listed(as_inspector, run, item="track")) == 4
    assert listed(as_inspector, run, order="-length")[0].startswith("Cab + ")
    assert listed(as_inspector, run, item="no such item") == []


@pytest.mark.parametrize("order", ORDERS)
def test_rules_are_sorted_by_the_very_figure_that_is_named(as_inspector, order):
    # Half the fleet has no hydraulics, so the figures of all inspections and of the tested ones run differently.
    kinds = [["cab", "hydraulic"]] * 18 + [["cab"]] * 2 + [["hydraulic"]] * 9 + [[]] * 20
    rows = [ledger_row(number, *defects) for number, defects in enumerate(kinds)]
    import_rows(rows + [ledger_row(100 + number, "cab", hydraulic="无此项") for number in range(20)])
    page = as_inspector.get(url("all", mined(min_confidence=0)), {"order": f"-{order}"}).context["page"]
    first, second = (getattr(rule, order) for rule in page)
    assert first >= second


def test_the_charts_follow_the_filter_and_count_the_pairs(run, as_inspector):
    context = as_inspector.get(url("charts", run), {"consequent": "track"}).context
    assert [point["left"] for point in context["drawing"]["points"]] == [["operation_test"], ["cab", "operation_test"]]
    assert [point["left"] for point in context["drawing"]["network"]] == [["operation_test"]]
    track = next(row for row in context["heat"] if row["key"] == "track")
    assert track["cells"][-1]["text"] == "26 of 32 inspections (81%); 14% overall"


def test_the_download_has_every_rule_with_its_mark(run, rule, manager, as_inspector):
    mark_rule(manager, rule, "confirmed", "Seen at the port")
    rows = list(csv.DictReader(downloaded(as_inspector, url("download", run)).decode("utf-8-sig").splitlines()))
    assert len(rows) == 4
    assert (rows[0]["Inspections with both sides"], rows[0]["Note"]) == ("26", "Seen at the port")


def test_a_findings_text_stays_text_in_pages_and_workbooks(as_manager):
    import_findings("<b>V1</b>", "=V2()")
    run = mined(level="item")
    for address in [url(name, run) for name in ("detail", "all", "charts")] + [run.rules.first().get_absolute_url()]:
        page = text_of(as_manager, address)
        assert "&lt;b&gt;V1" in page
        assert "<b>V1" not in page
    sheet = openpyxl.load_workbook(io.BytesIO(downloaded(as_manager, url("download", run), format="xlsx"))).active
    assert {(cell.value, cell.data_type) for cell in sheet["A"][1:]} == {("<b>V1</b>", "s"), ("=V2()", "s")}


def test_newer_records_make_a_run_out_of_date_and_one_click_mines_them(run, as_manager):
    earlier = mined(min_support=0.02, max_len=2)
    assert "out of date" not in text_of(as_manager, earlier.get_absolute_url())
    import_rows([ledger_row(900, "track", "operation_test")], name="more.csv")
    assert "out of date" in text_of(as_manager, earlier.get_absolute_url())
    as_manager.post(url("rerun", earlier))
    page = text_of(as_manager, run_jobs().result_url)
    assert "Of 33 inspections" in page
    assert "out of date" not in page
    assert AssociationRun.latest().settings == earlier.settings
    assert text_of(as_manager, reverse("associations:list")).count("Out of date") == 2


def test_a_run_is_deleted_by_its_maker_or_an_admin_and_its_marks_stay(run, rule, manager, as_manager, as_admin):
    mark_rule(manager, rule, "confirmed")
    assert as_manager.post(url("delete", run)).status_code == 403
    assert as_admin.get(url("delete", run)).status_code == 405
    as_manager.post(url("delete", mined(min_support=0.1, user=manager)))
    as_admin.post(url("delete", run))
    assert (AssociationRule.objects.count(), Mark.objects.count()) == (0, 1)
    assert AuditEvent.objects.filter(action="association_run.delete").count() == 2


@pytest.mark.parametrize("name", ["detail", "all", "charts"])
def test_more_rules_need_no_more_queries(run, as_manager, name, django_assert_max_num_queries):
    many = mined(min_support=0.01, min_confidence=0)
    with django_assert_max_num_queries(12):
        as_manager.get(url(name, many))
