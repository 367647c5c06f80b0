"""An acknowledgement covers what was seen, and is never lost or stretched."""

from inspections.brakelogs.limits import Bounds
from mining.brakes import corrections, decisions
from mining.brakes.acknowledging import Seen, acknowledge, open_episodes
from mining.brakes.diagnosing import diagnose_again
from mining.brakes.models import Episode
from tests.mining.brakes.pages import url
from tests.mining.brakes.timelines import as_batch, as_file, summaries


def clearances(hour, *values):
    return summaries(hour, *({"clearance": value} for value in values))


def see_all(hoist, user=None):
    acknowledge(hoist, [Seen(episode.pk) for episode in open_episodes()], "Shim changed", user)


def waiting():
    return [episode.peak for episode in open_episodes().filter(label="").order_by("first")]


def set_limit(hoist, highest, user):
    decisions.configure(hoist, hoist.limits | {"clearance": Bounds(None, highest)}, user)
    diagnose_again(hoist)


def test_an_episode_that_goes_on_stays_acknowledged_until_it_gets_worse(hoist):
    as_batch(hoist, clearances(0, 1.5, 2.05))
    see_all(hoist)
    as_batch(hoist, clearances(1, 2.06, 2.04))
    assert waiting() == []
    as_batch(hoist, clearances(2, 2.9))
    assert waiting() == [2.9]


def test_a_trouble_that_comes_back_is_a_new_episode(hoist):
    as_file(hoist, clearances(0, 2.1))
    see_all(hoist)
    as_file(hoist, clearances(1, 1.5, 2.05))
    assert waiting() == [2.05]


def test_a_lower_limit_does_not_give_the_note_to_a_worse_episode(hoist, admin, as_manager):
    as_file(hoist, clearances(0, 2.05, 1.9, 2.9, 1.5))
    first = Episode.objects.get(label="", peak=2.05)
    acknowledge(hoist, [Seen(first.pk)], "Shim changed", admin)
    set_limit(hoist, 1.8, admin)
    assert waiting() == [2.9]
    assert "Acknowledged earlier" in as_manager.get(url("episodes", hoist)).text


def test_a_note_outlasts_a_limit_that_ends_its_episode_and_returns_with_it(hoist, admin, as_manager):
    as_file(hoist, clearances(0, 2.05, 1.5))
    see_all(hoist, admin)
    set_limit(hoist, 3, admin)
    assert not Episode.objects.filter(label="").exists()
    assert "Shim changed" in as_manager.get(url("acknowledgements", hoist)).text
    set_limit(hoist, 2, admin)
    assert Episode.objects.get(label="").acknowledgement.note == "Shim changed"


def test_earlier_readings_that_arrive_later_were_not_seen(hoist):
    as_file(hoist, clearances(1, 2.1, 1.5))
    see_all(hoist)
    as_file(hoist, clearances(0, 2.1))
    assert waiting() == [2.1]


def test_an_episode_that_got_worse_after_its_page_was_drawn_still_waits(hoist, as_manager):
    as_batch(hoist, clearances(0, 2.05))
    ticked = f"{Episode.objects.get(label='').pk}:2.05"
    as_batch(hoist, clearances(1, 2.9))
    assert "has got worse" in as_manager.post(url("episodes", hoist), {"episode": ticked}, follow=True).text
    assert waiting() == [2.9]


def test_a_note_outlasts_its_log_being_withdrawn_and_restored(hoist, admin):
    log = as_file(hoist, clearances(0, 2.1, 1.5))
    see_all(hoist)
    for withdrawn in (True, False):
        corrections.set_withdrawn(log, withdrawn, admin)
        diagnose_again(hoist)
    assert (Episode.objects.count(), open_episodes().count()) == (2, 0)
