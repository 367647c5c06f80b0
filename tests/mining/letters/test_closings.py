import random
from collections import Counter
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from mining.fleet import decisions
from mining.fleet.defects.closing import Confirmation
from mining.fleet.models import Closure, CraneState, FleetState, OpenDefect
from mining.fleet.refresh.freshness import current_fleet
from mining.letters import closings
from mining.letters.closings import Objections, close_defects, undo_closing
from mining.letters.forms import as_ticks
from mining.letters.models import Closing
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.database import bulk
from qizhongjixie.messages import Refusal
from tests.mining.fleet.fleet import ROPE, STOP, crane, days_ahead, open_defects, written
from tests.mining.letters.owners import HOOK, LONG_CODE, NEXT_CODE, RAIL, fleet, inspections
from tests.support import import_rows

pytestmark = pytest.mark.django_db

WORD = Confirmation(date(2024, 6, 1), "Wang", "seen on site")
FORM = {"closed_on": "2024-06-01", "person": "Wang", "note": ""}


def open_keys():
    return [(defect.inspection_id, defect.phrase_id) for defect in open_defects()]


def figures():
    current_fleet()
    defects = [tuple(value for name, value in row.items() if name != "id") for row in OpenDefect.objects.values()]
    cranes = list(CraneState.objects.order_by("pk").values())
    return Counter(defects), cranes, +Counter(FleetState.now().counts)


def derived_afresh():
    FleetState.objects.update(version=0)
    return figures()


def many_cranes(count):
    chance, rows = random.Random(count), []
    for number in range(count):
        for day in ("2022-05-01", "2024-05-01"):
            found = chance.sample([ROPE, STOP, HOOK, RAIL], chance.randrange(4))
            rows.append(written(f"C{number}", day, "\n".join(found), owner=f"Owner {number % 3}"))
    import_rows([*rows, written("", "2024-05-01", STOP, report_no="nameless")])


def test_closing_and_undoing_leave_what_a_whole_refresh_would(monkeypatch):
    many_cranes(30)
    decisions.merge_cranes(crane("C1"), crane("C2"), None)
    before, keys = derived_afresh(), open_keys()
    monkeypatch.setattr(bulk, "MOST_PARAMETERS", 40)
    monkeypatch.setattr(
        "mining.fleet.refresh.some_cranes.in_parts", lambda ids: (ids[at : at + 7] for at in range(0, len(ids), 7))
    )
    nameless = OpenDefect.objects.values_list("inspection", "phrase").get(crane=None)
    chosen = {*keys[::2], nameless}
    closing = close_defects(chosen, WORD, None)
    assert set(open_keys()) == set(keys) - chosen
    assert figures() == derived_afresh()
    undo_closing(closing, None)
    assert figures() == before


def test_the_number_of_queries_does_not_follow_the_number_of_defects():
    many_cranes(40)
    keys, counts = [key for key in open_keys() if OpenDefect.objects.get(inspection=key[0], phrase=key[1]).crane_id], []
    for part in (keys[:2], keys[2:]):
        with CaptureQueriesContext(connection) as queries:
            close_defects(part, WORD, None)
        counts.append(len(queries))
    assert len(keys) > 40
    assert counts[1] <= counts[0] + 5


def test_each_closure_has_the_date_person_and_note_and_the_act_is_audited_once(manager):
    fleet()
    closing = close_defects(open_keys(), WORD, manager)
    assert set(Closure.objects.values_list("closed_on", "person", "note", "user")) == {(*WORD, manager.pk)}
    undo_closing(closing, manager)
    events = AuditEvent.objects.filter(action__startswith="closing").order_by("pk")
    assert [(event.action, (event.after or event.before)["defects"]) for event in events] == [
        ("closing.make", 5),
        ("closing.undo", 5),
    ]
    with pytest.raises(Refusal, match="undone already"):
        undo_closing(closing, manager)


@pytest.mark.parametrize("change", [{"closed_on": date(2024, 5, 2)}, {"closed_on": days_ahead(1)}, {"person": " "}])
def test_one_defect_that_cannot_be_closed_stops_all(change):
    fleet()
    with pytest.raises(Objections):
        close_defects(open_keys(), WORD._replace(**change), None)
    assert (len(open_keys()), Closure.objects.count(), Closing.objects.count()) == (5, 0, 0)


def found_again():
    import_rows([written("B1", "2024-05-20", RAIL)])


def corrected():
    import_rows([inspections()[2] | {"deadline": "2023-04-01"}])


def cleared():
    import_rows([written("B1", "2024-05-20")])


def closed():
    [defect] = [defect for defect in open_defects() if defect.crane.code == "B1"]
    decisions.close_defect(defect.inspection, defect.phrase, None, closed_on=date(2024, 1, 1), person="Li")


@pytest.mark.parametrize(
    ("meanwhile", "reason"),
    [(found_again, "found again on 2024-05-20"), (corrected, "corrected"), (cleared, "already"), (closed, "already")],
)
def test_a_stale_page_closes_nothing_and_offers_the_rest(as_manager, meanwhile, reason):
    fleet()
    keys = open_keys()
    meanwhile()
    response = as_manager.post(reverse("letters:close"), FORM | {"defects": as_ticks(keys).split()})
    assert reason in response.text
    assert not Closure.objects.filter(person="Wang").exists()
    assert response.context["count"] == 4


def test_the_stale_page_of_one_defect_does_not_close_it_either(as_manager):
    fleet()
    [defect] = [defect for defect in open_defects() if defect.crane.code == "B1"]
    found_again()
    assert "found again" in as_manager.post(defect.get_absolute_url(), FORM).text
    assert not Closure.objects.exists()


def test_undoing_leaves_a_closure_that_was_made_again_by_itself():
    fleet()
    first, *_ = open_defects()
    closing = close_defects(open_keys(), WORD, None)
    decisions.reopen_defect(first.inspection, first.phrase, None)
    decisions.close_defect(first.inspection, first.phrase, None, closed_on=date(2024, 7, 1), person="Li")
    undo_closing(closing, None)
    assert (Closure.objects.get().person, len(open_keys())) == ("Li", 4)


def test_a_failed_crane_stays_failed_and_the_page_says_so(as_manager):
    fleet()
    response = as_manager.post(reverse("letters:close"), FORM | {"defects": as_ticks(open_keys())}, follow=True)
    assert "5 defects closed" in response.text
    assert [each.code for each in response.context["failed"]] == [NEXT_CODE]


def test_all_that_match_a_filter_are_offered_whatever_their_page(as_manager, monkeypatch):
    fleet()
    monkeypatch.setattr("mining.letters.views.closings.MOST_SHOWN", 1)
    offer = as_manager.get(reverse("letters:close"), {"search": LONG_CODE}).context
    assert (offer["count"], len(offer["defects"]), len(offer["unshown"].split())) == (2, 1, 1)


def test_lists_have_ticks_only_for_those_who_may_close(as_manager, as_inspector):
    fleet()
    for address, ticks in ((reverse("fleet:defects"), 5), (crane(LONG_CODE).get_absolute_url(), 2)):
        assert as_manager.get(address).text.count('name="defects"') == ticks
        assert 'id="closing"' not in as_inspector.get(address).text


@pytest.mark.parametrize("ticks", ["", "x", "9" * 40 + "-1", "999-999"])
def test_ticks_that_name_no_defect_close_nothing(as_manager, ticks):
    fleet()
    assert as_manager.post(reverse("letters:close"), FORM | {"defects": ticks}).status_code == 200
    assert not Closing.objects.exists()


def test_there_is_a_limit(monkeypatch):
    fleet()
    monkeypatch.setattr(closings, "MOST_DEFECTS", 4)
    with pytest.raises(Refusal, match="more than 4"):
        close_defects(open_keys(), WORD, None)
