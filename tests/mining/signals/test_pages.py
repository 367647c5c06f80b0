"""What stands out, a signal's page and the inspectors' funnel."""

import pytest
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import translation
from django.utils.html import escape

from mining.fleet.rates.scope import Scope
from mining.fleet.refresh import freshness
from mining.fleet.refresh.full import refresh_fleet
from mining.signals import campaigns, service
from mining.signals.funnels import store_funnel
from mining.signals.inspectors import inspectors_for
from mining.signals.listing import signals_for, signals_touching
from mining.signals.models import Signal
from tests.api.conftest import Program
from tests.mining.signals.conftest import downloaded, signal_of
from tests.mining.signals.fleets import (
    COLUMNS,
    FINDINGS,
    HIGH,
    LENIENT,
    RISING,
    days_ago,
    simulated_rows,
    store_signals,
    visit,
)
from tests.support import import_rows, run_jobs

pytestmark = pytest.mark.django_db

LIST, FUNNEL = "/signals/", "/signals/inspectors/"


def subjects(signals):
    return [(signal.item_key, signal.group) for signal in signals]


def test_the_planted_signals_are_one_action_from_the_upload_and_the_gravest_is_first(as_manager):
    upload = import_rows(simulated_rows(), columns=COLUMNS)
    assert f'href="{LIST}">Next: what stands out' in as_manager.get(upload.get_absolute_url()).text
    response = as_manager.get(LIST)
    assert subjects(response.context["page"]) == [RISING, HIGH, LENIENT]
    sentences = [signal.sentence for signal in response.context["page"]]
    assert all(escape(sentence) in response.text for sentence in sentences)
    rows = downloaded(as_manager, LIST)
    assert [row["In words"][: len(sentence)] for row, sentence in zip(rows, sentences, strict=True)] == sentences


def test_a_signals_inspections_are_those_that_the_file_has_and_as_many_as_it_observed(planted, as_manager):
    rising = signal_of(*RISING)
    theirs = [row for row in planted if row["equipment_type"] == "Single girder" and row["date"] >= rising.first_day]
    found = {row["report_no"] for row in theirs if FINDINGS["load_limiter"] in row["finding"]}
    assert {row["Report number"] for row in downloaded(as_manager, rising.get_absolute_url())} == found
    assert (rising.observed, rising.inspections) == (len(found), len(theirs))
    for signal in signals_for(None):
        address = signal.get_absolute_url()
        assert as_manager.get(address).context["page"].total == signal.observed
        assert len(downloaded(as_manager, address, show="tested")) == signal.inspections
        counted = [point for point in signal.trend if point.first >= signal.since]
        assert sum(point.observed for point in counted) == signal.observed


def test_an_address_survives_new_records(planted, as_manager):
    before = signal_of(*RISING)
    import_rows([visit(9000, 1, FINDINGS["load_limiter"], equipment_type="Single girder")])
    assert as_manager.get(before.get_absolute_url()).context["signal"].observed == before.observed + 1


def test_a_rise_that_has_lasted_keeps_its_address_and_a_group_can_have_both():
    import_rows([visit(1, 100, FINDINGS["rail"])])
    rise, high = (None, {"owner": "Acme"}, "rising", f"{days_ago(100):%Y-%m}"), (None, {"owner": "Acme"}, "high", None)
    assert store_signals(rise)[0].pk == store_signals(high)[0].pk
    assert len(store_signals(rise, high)) == 2


def test_adverse_signals_and_major_hazards_come_first_and_a_low_rate_is_no_good_news():
    import_rows([visit(1, 100, "；".join(FINDINGS.values()))])
    stated = [("wire_rope", "low"), ("load_limiter", "low"), ("wire_rope", "high"), ("load_limiter", "high")]
    signals = store_signals(*((item, {}, direction, None) for item, direction in stated))
    assert [(signal.item_key, signal.direction) for signal in signals] == stated[::-1]
    assert ["less thorough" in signal.caution for signal in signals] == [False, False, True, True]


def test_the_sentence_reads_in_both_languages():
    import_rows([visit(1, 0, FINDINGS["load_limiter"], date="2024-03-05", District="东区")], columns=COLUMNS)
    [signal] = store_signals(("load_limiter", {"owner": "Acme", "District": "东区"}, "rising", "2024-03"))
    assert signal.sentence == (
        "Since 2024-03, “Load limiter” defects have risen on cranes owned by “Acme”, where District is “东区”: "
        "found in 1 of 1 inspections, against about 0.1 expected."
    )
    with translation.override("zh-hans"):
        assert signal.sentence == (
            "自 2024-03 起，使用单位“Acme”、District“东区”的“起重量限制器”缺陷增多："
            "1 次检验中有 1 次发现，预期约 0.1 次。"
        )


def test_a_filter_picks_the_signals_that_concern_its_period_and_group(planted, as_manager):
    owner, long_ago = Scope(group={"owner": "Harbour works 1"}), Scope(date_to=days_ago(900))
    assert subjects(signals_for(None, owner)) == [HIGH]
    assert subjects(signals_touching(None, owner)) == [RISING, LENIENT]
    assert subjects(signals_for(None, long_ago)) == [HIGH, LENIENT]
    assert subjects(signals_for(None, item="safety_devices")) == [RISING]
    assert subjects(as_manager.get(f"{LIST}?{owner.query}").context["page"]) == [HIGH]
    assert "No rate stands out" not in as_manager.get(LIST, {"group": "District:East"}).text
    refused = as_manager.get(LIST, {"group": "District:Nowhere"}).text
    assert ("No record is in the group" in refused, "No rate stands out" in refused) == (True, False)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (list, "There are no inspections to search"),
        (lambda: [visit(1, 5, FINDINGS["rail"]), visit(2, 5)], "Too little to search"),
        (lambda: [row | {"date": ""} for row in simulated_rows(200, planted=False)], "The dates span too little time"),
        (lambda: simulated_rows(200, planted=False), "No rate stands out beyond chance"),
    ],
)
def test_an_empty_list_says_why(as_manager, rows, said):
    if rows():
        import_rows(rows(), columns=COLUMNS if "District" in rows()[0] else {})
    response = as_manager.get(LIST)
    assert (len(response.context["page"]), said in response.text) == (0, True)


def test_a_large_fleet_waits_for_its_job_and_never_passes_old_signals_off_as_current(
    planted, manager, as_manager, monkeypatch
):
    monkeypatch.setattr(freshness, "SMALL_FLEET", 0)
    program, waiting = Program(manager), as_manager.get(LIST).text
    assert ("The search has not finished yet" in waiting, "No rate stands out" in waiting) == (True, False)
    assert program.get("signals/").status_code == 202
    run_jobs()
    assert "From before the latest records" not in as_manager.get(LIST).text

    monkeypatch.setattr("inspections.models.changes.MOST_TOUCHED", 0)
    import_rows([visit(9000, 1, FINDINGS["load_limiter"], equipment_type="Single girder")])
    stale = as_manager.get(LIST).text
    assert (stale.count("From before the latest records"), "is out of date" in stale) == (3, True)
    assert as_manager.get(LIST, {"format": "csv"}).status_code == 409
    refresh_fleet()
    assert {row["Note"] for row in downloaded(as_manager, LIST)} == {"From before the latest records"}
    assert program.read("signals/")["figures"]["is_out_of_date"]
    run_jobs()
    assert not program.read("signals/")["figures"]["is_out_of_date"]


def test_a_new_method_searches_again(planted, monkeypatch):
    store_signals()
    assert signals_for(None) == []
    monkeypatch.setattr(service, "METHOD", service.METHOD + 1)
    assert len(signals_for(None)) == 3


def test_the_funnel_gives_a_manager_a_reason_to_look(planted, as_manager):
    first, *others = downloaded(as_manager, FUNNEL)
    theirs = [row for row in planted if row["inspector"] == "Wu Lenient"]
    assert (first["Inspector"], first["What it suggests"]) == ("Wu Lenient", "Finds fewer: a reason to look")
    assert (int(first["Inspections"]), int(first["Found"])) == (
        len(theirs),
        sum(bool(row["finding"]) for row in theirs),
    )
    assert {row["What it suggests"] for row in others} == {"Does not stand out"}
    page = as_manager.get(FUNNEL).text
    assert "not a finding" in page
    assert "The limits for standing out are wider than chance alone" in page
    recent = downloaded(as_manager, FUNNEL, item="wire_rope", date_from=days_ago(700))
    assert sum(int(row["Found"]) for row in recent) == sum(
        FINDINGS["wire_rope"] in row["finding"] for row in planted if row["date"] >= days_ago(700)
    )


def test_the_funnel_that_the_analysis_stores_is_shown_until_the_records_change(planted, monkeypatch):
    fitted = inspectors_for(None)
    store_funnel()
    cache.clear()
    with monkeypatch.context() as patched:
        patched.setattr("mining.signals.searching.inspector_funnel", None)
        assert inspectors_for(None) == fitted
    import_rows([planted[0] | {"report_no": "one more"}], name="more.csv", columns=COLUMNS)
    freshness.current_fleet()
    assert sum(row.inspections for row in inspectors_for(None).rows) > sum(row.inspections for row in fitted.rows)


def test_nothing_about_an_inspector_reaches_an_inspector(planted, inspector, as_inspector):
    hidden = signal_of(*LENIENT)
    campaign, _ = campaigns.start_campaign(hidden, None)
    Signal.objects.update(alike_codes=["inspector:Wu Lenient"])
    shown, program = signal_of(*HIGH), Program(inspector)
    for address in (LIST, f"{LIST}?group=District:East", reverse("signals:campaigns"), shown.get_absolute_url()):
        assert "Lenient" not in as_inspector.get(address).text, address
    assert len(downloaded(as_inspector, LIST)) == 2
    for address in (hidden.get_absolute_url(), campaign.get_absolute_url()):
        for response in (as_inspector.get(address), as_inspector.get(address, {"format": "csv"})):
            assert (response.status_code, "Lenient" in response.text) == (404, False)
    assert "page" not in as_inspector.get(LIST, {"group": "inspector:Wu Lenient"}).context

    for path in ("signals/", f"signals/{shown.pk}/", "signals/search/", "campaigns/"):
        assert "Lenient" not in str(program.read(path)), path
    paths = [f"signals/{hidden.pk}/", f"signals/{hidden.pk}/inspections/", f"campaigns/{campaign.pk}/"]
    assert {program.get(path).status_code for path in [*paths, f"campaigns/{campaign.pk}/equipment/"]} == {404}
    assert (as_inspector.get(FUNNEL).status_code, program.get("inspectors/").status_code) == (403, 403)
    with pytest.raises(PermissionDenied):
        inspectors_for(inspector)
