import numpy as np

from inspections.brakelogs.limits import DEFAULT_LIMITS, Setup
from mining.brakes.criteria import Basis
from mining.brakes.diagnosing import examine
from mining.brakes.diagnosis.episodes import MOST_EPISODES
from mining.brakes.simulation import Incident
from tests.mining.brakes.logs import cycles, healthy_but


def episodes(readings):
    found = examine(readings, Basis(None, DEFAULT_LIMITS, Setup())).episodes()
    return sorted(found, key=lambda run: (run.first, not run.trouble.label))


def test_consecutive_faulty_rows_are_one_episode():
    found = episodes(healthy_but(clearance=[0.8, 0.9, 1.5, 0.7], contact_area=[80, 50, 40, 80]).readings)
    assert [(e.trouble.label, e.first, e.last, e.readings, e.peak) for e in found] == [
        ("F1", 0, 1, 2, 0.8),
        ("", 1, 2, 2, 40),
        ("F1", 3, 3, 1, 0.7),
    ]


def test_a_fault_over_many_cycles_is_one_episode_at_the_place_that_has_it():
    incidents = Incident("F1", 2, 5, shoe=3), Incident("F5", 10, 5), Incident("F6", 20, 4, shoe=6)
    found = episodes(cycles(30, *incidents))
    assert [(e.trouble.place, e.trouble.label or e.trouble.channel) for e in found] == [
        ("shoe_3", "F1"),
        ("", "F5"),
        ("", "residual_pressure"),
        ("disc_2", "F6"),
        ("disc_2", "runout_2"),
    ]


def test_a_flood_of_episodes_is_merged_further_and_loses_no_reading():
    clearance = np.where(np.random.default_rng(0).random(50_000) < 0.1, 0.8, 1.5)
    found = episodes(healthy_but(clearance=clearance).readings)
    assert MOST_EPISODES * 0.8 < len(found) <= MOST_EPISODES
    assert sum(e.readings for e in found) == (clearance == 0.8).sum()
