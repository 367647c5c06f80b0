"""Judge simulated hoists whose true condition is known. benchmarks/false_alarms.py does so on many more seeds."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inspections.brakelogs.limits import DEFAULT_LIMITS, Setup
from inspections.brakelogs.readings import Readings
from mining.brakes.diagnosis.fault_evidence import DEAD, Evidence, Trouble, evidence
from mining.brakes.diagnosis.judging import judge
from mining.brakes.diagnosis.rulebook import LABORATORY
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.simulation import Incident, Logger, Machine, simulate_hoist, varied_hoist
from mining.brakes.simulation.incidents import disc_of
from mining.brakes.timeline.cuts import AFTER, BEFORE

CYCLES, EXCERPTS, SECTIONS = 20, 10, 8
BRIEFLY = 3  # cycles
WHOLE, IN_SECTIONS, EXCERPT = "Whole log", "In sections", "Excerpt"


class Trial(NamedTuple):
    case: str
    cutting: str
    false: set[Trouble]
    slow: bool = False  # not found while it lasted BRIEFLY
    missed: bool = False  # nor when it lasted CYCLES


def evidence_of(readings: Readings) -> list[Evidence]:
    log = PhasedLog(readings, Setup())
    return list(evidence(log, LABORATORY, DEFAULT_LIMITS, judge(log, LABORATORY, DEFAULT_LIMITS)))


def shown(readings: Readings, among: slice = slice(None)) -> set[Trouble]:
    """The faults and alarms that would become episodes."""
    return {each.trouble for each in evidence_of(readings) if each.trouble.side != DEAD and each.shown[among].any()}


def shown_in_sections(readings: Readings, random: np.random.Generator) -> set[Trouble]:
    """Cut anywhere, and each section judged with the context that a timeline gives it."""
    seconds, found = readings.seconds(), set[Trouble]()
    assert seconds is not None
    for start, stop in pairwise(np.unique([0, *random.integers(len(readings), size=SECTIONS - 1), len(readings)])):
        first = max(min(start - BEFORE.readings, seconds.searchsorted(seconds[start] - BEFORE.ticks / 1000)), 0)
        end = max(stop + AFTER.readings, seconds.searchsorted(seconds[stop - 1] + AFTER.ticks / 1000))
        found |= shown(readings.take(slice(first, end)), slice(start - first, stop - first))
    return found


def excerpt(readings: Readings, random: np.random.Generator) -> Readings:
    """From 30 readings to the whole log, with no context: a log that begins and ends anywhere in a cycle."""
    length = int(np.exp(random.uniform(np.log(30), np.log(len(readings)))))
    start = random.integers(len(readings) - length + 1)
    return readings.take(slice(start, start + length))


def healthy_log(seed: int) -> Readings:
    """Every fifth cycle ends in a sound safety stop."""
    stops = [Incident("safety_stop", cycle, 1) for cycle in range(2, CYCLES, 5)]
    return simulate_hoist(CYCLES, stops, seed, *varied_hoist(seed))


def healthy_trials(seed: int) -> Iterator[Trial]:
    readings, random = healthy_log(seed), np.random.default_rng([seed, 3])
    yield Trial("healthy", WHOLE, shown(readings))
    yield Trial("healthy", IN_SECTIONS, shown_in_sections(readings, random))
    for _ in range(EXCERPTS):
        yield Trial("healthy", EXCERPT, shown(excerpt(readings, random)))


def plantable(machine: Machine, logger: Logger, shoe: int) -> dict[str, tuple[Trouble, set[Trouble]]]:
    """The incidents that these channels can show at this rate: what must be found, and what else is then true."""
    has, place, disc = set(machine.channels), f"shoe_{shoe}", disc_of(shoe)
    has_line, wide = bool(has & {"brake_pressure", "oil_pressure"}), Trouble(place, "", f"clearance_{shoe}", "above")
    f1, f2, f3, either = (Trouble(place, label) for label in ("F1", "F2", "F3", "F2/F3"))
    found: dict[str, tuple[Trouble, set[Trouble]]] = {"F1": (f1, set()), "stuck_shoe": (f1, set())}
    found["open_shoe"] = (Trouble(place, "", f"shut_clearance_{shoe}", "above"), set())
    found["F3"] = (f3 if "contact_area" in has else either, {wide, either})
    if "contact_area" in has:
        # Until the next stop, a contact area that is measured only on the disc still has its healthy value.
        found["F2"] = (f2, {wide, f3, either, Trouble(place, "", f"contact_area_{shoe}", "below")})
    if "residual_pressure" in has:
        found["F4"] = (Trouble("", "F4"), set())
    if has_line or "residual_pressure" in has:
        found["F5"] = (Trouble("", "F5"), {Trouble("", "", "residual_pressure", "above")})
    if "runout" in has:
        found["F6"] = (Trouble(f"disc_{disc}", "F6"), {Trouble(f"disc_{disc}", "", f"runout_{disc}", "above")})
    is_timed = logger.style == "wide" or (logger.style == "on_change" and logger.clock != "whole_seconds")
    if has_line and "speed" in has and logger.step <= 0.1 and is_timed:
        idle = {Trouble(f"shoe_{each}", "", f"idle_time_{each}", "above") for each in range(1, len(machine.lags) + 1)}
        found["weak_stop"] = (Trouble("", "", "deceleration", "below"), set())
        found["harsh_stop"] = (Trouble("", "", "deceleration", "above"), set())
        found["slow_venting"] = (Trouble("", "", "decay_time", "above"), idle)
        found["slow_shoe"] = (Trouble(place, "", f"idle_time_{shoe}", "above"), set())
    return found


def planted_trials(seed: int) -> Iterator[Trial]:
    """Each incident follows two healthy cycles, and must be found at its place."""
    (machine, logger), random = varied_hoist(seed), np.random.default_rng([seed, 4])
    shoe = seed % len(machine.lags) + 1
    for fault, (wanted, allowed) in plantable(machine, logger, shoe).items():
        readings = _planted(Incident(fault, 2, BRIEFLY, shoe), seed)
        for cutting, shown_in in ((WHOLE, shown), (IN_SECTIONS, partial(shown_in_sections, random=random))):
            found = shown_in(readings)
            slow = wanted not in found
            missed = slow and wanted not in shown_in(_planted(Incident(fault, 2, CYCLES, shoe), seed))
            yield Trial(fault, cutting, found - allowed - {wanted}, slow, missed)


def _planted(incident: Incident, seed: int) -> Readings:
    return simulate_hoist(incident.during.stop + 1, [incident], seed, *varied_hoist(seed))
