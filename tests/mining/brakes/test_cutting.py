"""However one stream is cut into files and batches, repeated or reordered, the hoist comes out the same."""

from itertools import chain, pairwise

import numpy as np
import pytest

from inspections.brakelogs import storing
from inspections.brakelogs.models import Hoist
from mining.brakes.criteria import Basis
from mining.brakes.diagnosing import examine
from mining.brakes.models import Section
from mining.brakes.simulation import Incident, Logger, simulate_cycles, simulate_hoist
from mining.brakes.timeline import cuts, updating
from tests.mining.brakes.timelines import as_batch, as_file, episodes_of, everything_about, records

CYCLES = 24
KEPT = ["clearance_1", "clearance_6", "runout_1", "runout_2", "brake_pressure", "residual_pressure", "speed"]


@pytest.fixture(autouse=True)
def short_sections(monkeypatch):
    """So that a short stream has sections of every level, several steps and several feeds."""
    monkeypatch.setattr(cuts, "SIZES", (64, 128, 256, 512))
    monkeypatch.setattr(updating, "STEP", 700)
    monkeypatch.setattr(storing, "LONGEST_FEED", 400)


def stream(seed):
    random = np.random.default_rng(seed)
    pauses = random.choice([120, 300, 4000], CYCLES, p=[0.6, 0.3, 0.1]).cumsum() + seed * 10_007
    incidents = [
        Incident(str(fault), int(random.integers(CYCLES - 2)), int(random.integers(2, 9)), int(random.choice([1, 6])))
        for fault in random.choice(["F1", "F3", "F4", "F5", "F6"], 3, replace=False)
    ]
    readings = simulate_cycles(np.datetime64("2025-03-01T00:00:00") + pauses, incidents, seed)
    readings.channels = {key: readings.channels[key] for key in [*KEPT, "contact_area"]}
    for trouble in (np.nan, -9999):
        first = random.integers(len(readings))
        readings.channels[random.choice(KEPT[:4])][first : first + random.integers(1, 200)] = trouble
    readings.channels["clearance_1"][random.integers(len(readings))] = 2.9
    return readings


def pieces(rows, random):
    """Some overlap their neighbours, and some come twice."""
    edges = [0, *sorted(random.choice(np.arange(1, len(rows)), random.integers(3, 12), replace=False)), len(rows)]
    cut = [rows[max(first - random.choice([0, 0, 1, 90]), 0) : stop] for first, stop in pairwise(edges)]
    return cut + [cut[index] for index in random.choice(len(cut), 2)]


def as_changes(rows):
    """As a historian exports them: a row for each value that has changed."""
    return [
        [
            {"time": row["time"], "tag": key, "value": value}
            for key, value in row.items()
            if key != "time" and value != "" and value != before.get(key)
        ]
        for before, row in pairwise([{}, *rows])
    ]


@pytest.mark.parametrize("seed", range(6))
def test_state_and_episodes_do_not_depend_on_how_a_stream_arrives(hoist, seed):
    rows, random = records(stream(seed)), np.random.default_rng(seed)
    as_file(hoist, rows)
    other, parts = Hoist.objects.create(name="In pieces"), pieces(rows, random)
    for index in range(len(parts)) if seed % 3 == 0 else random.permutation(len(parts)):
        random.choice([as_file, as_batch])(other, parts[index])
    whole = everything_about(hoist)
    assert everything_about(other) == whole
    assert len(whole["episodes"]) >= 3
    assert Section.objects.filter(timeline__hoist=hoist).exists()


@pytest.mark.parametrize("seed", range(20, 24))
def test_nor_does_it_matter_how_a_historians_changes_are_exported(hoist, seed):
    moments, random = as_changes(records(stream(seed))[:900]), np.random.default_rng(seed)
    as_file(hoist, list(chain(*moments)))
    other, parts = Hoist.objects.create(name="In pieces"), pieces(moments, random)
    for index in range(len(parts)) if seed % 2 else random.permutation(len(parts)):
        random.choice([as_file, as_batch])(other, list(chain(*parts[index])))
    whole = everything_about(hoist)
    assert everything_about(other) == whole
    assert whole["episodes"]


def test_cuts_may_fall_among_readings_that_share_a_second(hoist):
    readings = simulate_hoist(4, [Incident("F3", 1, 2)], logger=Logger(step=0.2, noise=1, clock="whole_seconds"))
    rows, other = records(readings), Hoist.objects.create(name="In pieces")
    as_file(hoist, rows)
    parts = [rows[first : first + 93] for first in range(0, len(rows), 93)]
    for send, own in ((as_batch, parts[::2]), (as_file, parts[1::2])):
        for part in own:
            send(other, part)
    assert everything_about(other) == everything_about(hoist)


def test_a_feed_of_small_batches_ends_as_one_file_does(hoist):
    rows = records(stream(7))[:720]
    as_file(hoist, rows)
    fed = Hoist.objects.create(name="Fed")
    for first in range(0, len(rows), 9):
        as_batch(fed, rows[first : first + 9])
    assert everything_about(fed) == everything_about(hoist)


@pytest.mark.parametrize("seed", range(8, 14))
def test_sections_find_the_episodes_that_judging_all_at_once_does(hoist, seed):
    readings = stream(seed)
    as_file(hoist, records(readings))
    found = episodes_of(hoist, "place", "label", "channel", "side", "first", "last", "readings")
    at_once = examine(readings, Basis.of(hoist)).episodes()
    assert sorted(found) == sorted((*run.trouble, run.first, run.last, run.readings) for run in at_once)
