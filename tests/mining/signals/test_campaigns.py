"""Which cranes a campaign lists, and what takes them off."""

import random

import pytest
from django.urls import reverse
from django.utils import timezone

from inspections.models import Equipment, Upload
from inspections.uploads import service as uploading
from mining.fleet import decisions
from mining.fleet.rates.table import current_table
from mining.fleet.refresh.freshness import current_fleet
from mining.signals import campaigns
from mining.signals.comparison import comparison_of
from mining.signals.models import Campaign, Signal
from mining.signals.worklist import worklist_of
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.messages import Refusal
from tests.mining.signals.conftest import downloaded
from tests.mining.signals.fleets import COLUMNS, FINDINGS, days_ago, store_signals, visit
from tests.pages import save
from tests.support import import_rows, ledger_row, run_jobs

pytestmark = pytest.mark.django_db

ACME, LIMITER = {"owner": "Acme"}, FINDINGS["load_limiter"]


def month(days):
    return f"{days_ago(days):%Y-%m}"


def started(item=None, group=ACME, direction="rising", since=200):
    [signal] = store_signals((item, group, direction, since and month(since)))
    return campaigns.start_campaign(signal, None)[0]


def progress(campaign):
    """The codes that wait, and how many are done."""
    current_fleet()
    worklist = worklist_of(campaign, current_table())
    return sorted(crane.code for crane in worklist.cranes), worklist.done


def crane(number):
    return Equipment.objects.get(code=f"C{number}")


def test_it_lists_the_groups_cranes_in_service_that_were_not_inspected_since_the_signal_began():
    import_rows(
        [visit(1, 300), visit(2, 100, LIMITER), visit(3, 300, owner="Other"), visit(4, 300), visit(5, 9, date="")]
    )
    import_rows([{"Equipment code": "C6", "Owner": "Acme"}], kind="register")
    decisions.retire_crane(crane(4), days_ago(1), None)
    assert progress(started()) == (["C1", "C5", "C6"], 0)


def test_an_inspection_that_is_uploaded_late_is_progress_and_a_correction_is_not():
    import_rows([visit(1, 300), visit(2, 300), visit(3, 100, LIMITER)])
    campaign = started()
    import_rows([visit(1, 30), visit(2, 280), visit(3, 100, FINDINGS["wire_rope"])])
    assert progress(campaign) == (["C2"], 1)


def test_the_page_counts_what_the_campaign_found_and_the_cranes_that_it_cannot_place(as_manager):
    east = {"District": "East"}
    rows = [*(visit(number, 300, LIMITER, **east) for number in (1, 2, 3)), visit(4, 300), visit(5, 300, owner="Other")]
    import_rows(rows, columns=COLUMNS)
    campaign = started("load_limiter", ACME | east)
    import_rows([visit(1, 0, LIMITER), visit(2, 0, FINDINGS["rail"]), visit(2, 290, LIMITER)])
    page = as_manager.get(campaign.get_absolute_url()).text
    assert "2 of 3 cranes inspected" in page
    assert "It was found on 1 of the 2 cranes inspected." in page
    assert "whose “District” is not known, and which are not listed: 1." in page
    [row] = downloaded(as_manager, campaign.get_absolute_url())
    assert (row["Equipment code"], row["District"], row["Item last tested"]) == ("C3", "East", str(days_ago(300)))


def test_withdrawing_the_upload_puts_the_crane_back(admin):
    import_rows([visit(1, 300, LIMITER)])
    campaign, upload = started(), import_rows([visit(1, 0)])
    assert progress(campaign) == ([], 1)
    uploading.start_withdrawal(upload, admin)
    run_jobs()
    assert progress(campaign) == (["C1"], 0)


def test_a_visit_that_did_not_test_the_item_does_not_count_and_nor_does_a_self_check():
    import_rows([visit(number, 300, LIMITER) for number in (1, 2, 3)])
    campaign = started("load_limiter", since=320)
    campaigns.set_first_day(campaign, days_ago(10), None)
    today = {"date": days_ago(0), "owner": "Acme", "finding": ""}
    import_rows(
        [ledger_row(1, **today), ledger_row(2, **today, safety_devices="未检测"), ledger_row(9, finding=LIMITER)]
    )
    import_rows([visit(3, 0)], kind="self-check")
    assert progress(campaign) == (["C2", "C3"], 1)


@pytest.mark.parametrize(
    ("direction", "since", "waiting"),
    [("high", None, ["C1"]), ("low", None, ["C1", "C2"]), ("falling", 200, ["C1", "C2"])],
)
def test_a_lasting_excess_lists_those_unseen_for_a_year_and_a_low_rate_lists_all(direction, since, waiting):
    import_rows([visit(1, 400), visit(2, 100, LIMITER)])
    assert progress(started(direction=direction, since=since)) == (waiting, 0)


def test_an_inspectors_campaign_lists_the_cranes_that_they_saw_last():
    signed = [(1, 300, "Wu"), (2, 300, "Wu"), (2, 100, "Li"), (3, 300, "Li"), (3, 100, "Li、Wu"), (4, 100, "Li")]
    import_rows([visit(number, days, inspector=name) for number, days, name in signed])
    campaign = started(group={"inspector": "Wu"}, direction="low", since=None)
    assert progress(campaign) == (["C1", "C3"], 0)
    import_rows([visit(1, 0, inspector="Li"), visit(3, 0, inspector="Wu"), visit(4, 0, inspector="Wu")])
    assert progress(campaign) == (["C3", "C4"], 1)
    campaigns.set_first_day(campaign, days_ago(200), None)
    assert progress(campaign) == (["C3", "C4"], 0)


def test_an_inspection_that_names_no_inspector_is_no_second_look(as_manager):
    import_rows([visit(number, 300, inspector="Wu") for number in (1, 2, 3)])
    campaign = started(group={"inspector": "Wu"}, direction="low", since=None)
    import_rows([visit(1, 1), visit(2, 1), visit(3, 1)])
    import_rows([visit(2, 0, inspector="Li")])
    assert progress(campaign) == (["C1", "C3"], 1)
    assert "later inspection names no inspector: 2." in as_manager.get(campaign.get_absolute_url()).text


@pytest.mark.parametrize("seed", range(3))
def test_an_inspectors_list_agrees_with_reading_each_cranes_history(seed):
    chance = random.Random(seed)
    history = {(chance.randrange(25), chance.randrange(1, 900)): chance.choice(["Wu", "Li", "Xu"]) for _ in range(70)}
    import_rows([visit(number, days, inspector=name) for (number, days), name in history.items()])
    latest = {number: history[number, days] for number, days in sorted(history, reverse=True)}
    theirs = sorted(f"C{number}" for number, name in latest.items() if name == "Wu")
    assert theirs
    assert progress(started(group={"inspector": "Wu"}, direction="low", since=None)) == (theirs, 0)


def test_it_outlasts_its_signal_and_follows_a_merge(as_manager):
    import_rows([visit(1, 300), visit(2, 300), visit(3, 100, LIMITER)])
    campaign = started()
    decisions.merge_cranes(crane(2), crane(3), None)
    page = as_manager.get(campaign.get_absolute_url()).text
    assert not Signal.objects.exists()
    assert "The signal is no longer listed" in page
    assert campaign.sentence in page
    assert [row["Equipment code"] for row in downloaded(as_manager, campaign.get_absolute_url())] == ["C1"]
    gone = as_manager.get(reverse("signals:detail", args=[campaign.signal_id]))
    assert (gone.status_code, campaign.get_absolute_url() in gone.text) == (404, True)


def test_a_group_that_has_gone_is_not_passed_off_as_done(as_manager, admin):
    import_rows([visit(1, 100, LIMITER)])
    campaign = started()
    uploading.start_withdrawal(Upload.objects.get(), admin)
    run_jobs()
    assert "No record is in this group any more" in as_manager.get(campaign.get_absolute_url()).text


def test_two_clicks_start_end_and_delete_one_campaign(as_manager):
    import_rows([visit(1, 100, LIMITER)])
    [signal] = store_signals((None, ACME, "high", None))
    first, second = (as_manager.post(reverse("signals:start", args=[signal.pk])) for _ in range(2))
    campaign = Campaign.objects.get()
    assert first["Location"] == second["Location"] == campaign.get_absolute_url()
    for name in ("end", "resume", "delete"):
        assert [as_manager.post(reverse(f"signals:{name}", args=[campaign.pk])).status_code for _ in range(2)] == [
            302
        ] * 2
    events = AuditEvent.objects.filter(action__startswith="campaign").order_by("pk")
    assert [event.action for event in events] == [
        "campaign.start",
        "campaign.end",
        "campaign.resume",
        "campaign.delete",
    ]
    assert not Campaign.objects.exists()


def test_an_ended_campaign_counts_no_later_inspection_and_makes_way_for_another():
    import_rows([visit(1, 300), visit(2, 100, LIMITER)])
    campaign = started()
    Campaign.objects.update(started_on=days_ago(20), ended_on=days_ago(10))
    assert campaigns.start_campaign(Signal.objects.get(), None)[1]
    with pytest.raises(Refusal, match="Another campaign"):
        campaigns.resume_campaign(campaign, None)
    import_rows([visit(1, 5)])
    assert progress(campaign) == (["C1"], 0)


def test_a_campaign_that_began_before_it_was_entered_counts_its_own_visits_as_after(as_manager):
    import_rows([visit(1, 300), visit(2, 150, LIMITER), visit(3, 20), visit(4, 10)])
    campaign = started()

    def after():
        campaign.refresh_from_db()
        return comparison_of(campaign, current_table()).inspections

    dates = {"counts_from": days_ago(30), "started_on": days_ago(400)}
    assert "after its signal began" in save(as_manager, campaign.get_absolute_url(), dates).text
    assert (after(), campaign.counts_from) == (0, campaign.first_day)
    save(as_manager, campaign.get_absolute_url(), dates | {"started_on": days_ago(30)})
    assert (after(), campaign.counts_from) == (2, days_ago(30))


def test_a_manager_sets_the_date_and_is_told_of_one_that_cannot_be(as_manager):
    import_rows([visit(1, 300), visit(2, 100, LIMITER)])
    address = started().get_absolute_url()
    for day, error in ((days_ago(-1), "has not come yet"), ("", "Give the day"), ("0026-01-01", "year in full")):
        assert error in save(as_manager, address, {"counts_from": day}).text
    save(as_manager, address, {"counts_from": timezone.localdate()})
    rows = downloaded(as_manager, address)
    assert [(row["Equipment code"], row["Owner"], row["Latest inspection"], row["Next due"]) for row in rows] == [
        ("C1", "Acme", str(days_ago(300)), "Not known"),
        ("C2", "Acme", str(days_ago(100)), "Not known"),
    ]


@pytest.mark.parametrize(
    ("after", "faulty", "headline"),
    [
        (3, 0, "Too early to tell"),
        (150, 0, "Fewer defects are being found"),
        (150, 150, "More defects are being found"),
    ],
)
def test_the_comparison_is_in_plain_words(as_manager, after, faulty, headline):
    def found(is_faulty):
        return LIMITER if is_faulty else ""

    rows = [visit(number, 100, found(number % 2)) for number in range(150)]
    rows += [visit(number, 100, found(number % 5 == 0), owner=f"O{number % 7}") for number in range(200, 600)]
    import_rows(rows)
    campaign = started(direction="high", since=None)
    assert "Too early to tell" in as_manager.get(campaign.get_absolute_url()).text
    later = [visit(number, 0, found(number % 5 == 1), owner=f"O{number % 7}") for number in range(200, 600)]
    import_rows([*later, *(visit(number, 0, found(number < faulty)) for number in range(after))])
    page = as_manager.get(campaign.get_absolute_url()).text
    assert headline in page
    assert f"found in {faulty} of {after} inspections" in page
