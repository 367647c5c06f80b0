import csv

import pytest
from django.urls import reverse

from mining.associations.models import Mark
from qizhongjixie.accounts.models import AuditEvent
from tests.mining.associations.ledgers import downloaded, mined, text_of
from tests.pages import save
from tests.support import import_rows, ledger_row


def test_the_page_has_the_table_the_interval_and_the_breakdowns(rule, as_inspector):
    response = as_inspector.get(rule.get_absolute_url())
    context = response.context
    assert context["cells"] == {"both": 26, "if": 6, "then": 8, "neither": 200}
    assert "behind the 81% is likely between 65% and 91%" in response.text
    assert [year for year, _ in context["years"]] == ["2020", "2021", "2022", "2023", "2024"]
    assert context["years"][0][1] == (6, 7, 7, 48)
    ages, types, owners = (check["groups"] for check in context["checks"])
    assert dict(owners)["Works 0"] == (9, 11, 12, 80)
    assert (rule.within_owner, types, ages) == ("holds", [], [])
    assert "mixing cannot be ruled out" in response.text


@pytest.mark.parametrize(
    ("cell", "numbers"),
    {"both": range(26), "if": range(26, 32), "then": range(32, 40), "neither": range(40, 240)}.items(),
)
def test_each_count_leads_to_its_inspections_and_their_source_rows(rule, as_inspector, cell, numbers):
    url = reverse("associations:rule_download", args=[rule.run_id, rule.number])
    rows = list(csv.DictReader(downloaded(as_inspector, url, cell=cell).decode("utf-8-sig").splitlines()))
    assert {(row["Report number"], row["File"], row["Row"]) for row in rows} == {
        (f"R{number}", "inspections.csv", str(number + 2)) for number in numbers
    }
    listed = as_inspector.get(rule.get_absolute_url(), {"cell": cell}).context["inspections"]
    assert [inspection.report_no for inspection in listed] == [row["Report number"] for row in rows[:20]]
    assert listed[0].date == max(inspection.date for inspection in listed)


def test_a_rule_that_adds_nothing_links_to_the_shorter_one(run, rule, as_inspector):
    longer = run.rules.get(antecedents="|cab|track|")
    assert f'href="{rule.get_absolute_url()}">Track → Operation test' in text_of(
        as_inspector, longer.get_absolute_url()
    )


def test_a_mark_and_its_note_carry_over_to_later_runs(rule, as_manager):
    save(as_manager, rule.get_absolute_url(), {"status": "confirmed", "note": "Realign the <rails>"})
    import_rows([ledger_row(900, "structure")], name="more.csv")
    assert "Realign the &lt;rails&gt;" in text_of(as_manager, mined(min_support=0.02).get_absolute_url())
    assert AuditEvent.objects.get(action="rule.mark").after == {"status": "confirmed", "note": "Realign the <rails>"}


def test_a_dismissed_rule_leaves_the_default_view_until_its_mark_is_taken_away(run, rule, as_manager):
    save(as_manager, rule.get_absolute_url(), {"status": "dismissed", "note": "One inspector's habit"})
    assert "Of 32 inspections" not in text_of(as_manager, run.get_absolute_url())
    assert "Of 32 inspections" in text_of(as_manager, reverse("associations:all", args=[run.pk]), mark="dismissed")
    save(as_manager, rule.get_absolute_url(), {"status": "", "note": "One inspector's habit"})
    assert "Of 32 inspections" in text_of(as_manager, run.get_absolute_url())


def test_a_note_without_a_mark_is_not_lost_unseen(rule, as_manager):
    page = save(as_manager, rule.get_absolute_url(), {"status": "", "note": "Ask the port"}).text
    assert "Choose a mark" in page
    assert "Ask the port" in page


def test_an_inspector_cannot_mark_a_rule(rule, as_inspector):
    assert as_inspector.post(rule.get_absolute_url(), {"status": "dismissed"}).status_code == 403
    assert not Mark.objects.exists()
