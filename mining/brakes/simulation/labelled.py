"""Simulated readings with a label each: summaries like the paper's Table 6, and raw logs of its Table 1."""

import numpy as np
import pandas as pd

from inspections.brakelogs.readings import Labels, Readings
from mining.brakes.diagnosis.faults import FAULTS, NORMAL
from mining.brakes.diagnosis.rulebook import LABORATORY
from mining.brakes.simulation.incidents import Incident, plant

CODES = [fault.code for fault in FAULTS]
LABEL = "fault"
SHOES = 8
SPANS = {"clearance": (0.5, 2.6), "residual_pressure": (0.1, 1.0), "contact_area": (40, 98), "runout": (0.05, 1.0)}

# One hoisting cycle, a reading every two seconds: stand, release, accelerate, run, slow, creep, apply.
_MOMENTS = (0, 12, 15, 22, 44, 52, 55, 56, 59)
_OPENING = (0, 0, 1, 1, 1, 1, 1, 1, 0)
_SPEED = (0, 0, 0, 6, 6, 0.5, 0.5, 0, 0)
CYCLE, SECONDS = 60, 2
WORKING_PRESSURE = 5.5


def simulate_summaries(count: int, seed: int, wrong_labels: float = 0.0) -> Readings:
    """Rows like Table 6's: each fault equally often, spread evenly over its region of Table 8."""
    random = np.random.default_rng(seed)
    truth = random.integers(len(CODES), size=count)
    channels = {feature: np.empty(count) for feature in SPANS}
    for rule in LABORATORY.rules:
        rows = truth == CODES.index(rule.label)
        region = {condition.feature: condition for condition in rule.conditions}
        for feature, (low, high) in SPANS.items():
            if feature in region:
                low, high = (region[feature].above or low) + 0.001, region[feature].up_to or high
            channels[feature][rows] = random.uniform(low, high, rows.sum()).round(3)
    return Readings(np.arange(count) + 2, channels, labels={LABEL: _mislabelled(truth, wrong_labels, random)})


def simulate_cycles(
    starts: np.ndarray,
    incidents: list[Incident],
    seed: int,
    wrong_labels: float = 0.0,
    wear: tuple[float, float] = (0.0, 0.0),
) -> Readings:
    """A raw log of Table 1's channels, a cycle at each start. `wear` is the fastest shoe's first and last wear."""
    random = np.random.default_rng(seed)
    cycles, count = len(starts), len(starts) * CYCLE
    condition, truth = _condition(cycles, incidents, wear, random)
    opening = np.tile(np.interp(np.arange(CYCLE), _MOMENTS, _OPENING), cycles)
    direction = np.repeat(np.where(np.arange(cycles) % 2, -1, 1), CYCLE)
    speed = np.tile(np.interp(np.arange(CYCLE), _MOMENTS, _SPEED), cycles) * direction
    times = np.repeat(starts.astype("M8[ms]"), CYCLE) + np.tile(np.arange(CYCLE), cycles) * np.timedelta64(SECONDS, "s")
    day = np.sin(2 * np.pi * (times - np.datetime64("2000-01-01T09")) / np.timedelta64(1, "D"))

    def sensed(values: np.ndarray, noise: float, digits: int = 3) -> np.ndarray:
        return (values + random.normal(0, noise, count)).round(digits)

    state = {key: np.repeat(values, CYCLE) for key, values in condition.items()}
    line = state["residual_pressure"] * (1 - opening) + WORKING_PRESSURE * opening
    channels = {f"runout_{disc}": np.abs(sensed(state[f"runout_{disc}"] * (speed != 0), 0.012)) for disc in (1, 2)}
    for shoe in range(1, SHOES + 1):
        channels[f"clearance_{shoe}"] = np.abs(sensed(state[f"clearance_{shoe}"] * opening, 0.012))
        channels[f"force_{shoe}"] = np.abs(sensed(state[f"force_{shoe}"] * (1 - opening), 250, 0))
        channels[f"shoe_temperature_{shoe}"] = sensed(state[f"shoe_temperature_{shoe}"] + 3 * day, 0.4, 1)
    channels |= {
        "oil_pressure": sensed(np.full(count, WORKING_PRESSURE + 0.3), 0.03),
        "release_pressure": sensed(line * 0.98, 0.01),
        "brake_pressure": sensed(line, 0.008),
        "residual_pressure": sensed(line, 0.008),
        "oil_temperature": sensed(38 + 4 * day, 0.2, 2),
        "speed": sensed(speed, 0.008),
        "acceleration": sensed(np.gradient(speed, SECONDS), 0.01),
        "contact_area": sensed(state["contact_area"], 0.6, 1),
    }
    labels = _mislabelled(np.repeat(truth, CYCLE), wrong_labels, random)
    return Readings(np.arange(count) + 2, channels, times, labels={LABEL: labels})


def as_csv(readings: Readings) -> bytes:
    times = {} if readings.times is None else {"time": readings.times}
    labels = {heading: np.array(found.names)[found.codes] for heading, found in readings.labels.items()}
    return pd.DataFrame(times | readings.channels | labels).to_csv(index=False).encode()


def _condition(
    cycles: int, incidents: list[Incident], wear: tuple[float, float], random: np.random.Generator
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """What each channel would read in each cycle, were it measured where it means something, and the true fault."""
    state = {
        "residual_pressure": random.uniform(0.36, 0.46, cycles),
        "contact_area": random.uniform(72, 92, cycles),
        **{f"runout_{disc}": random.uniform(0.12, 0.42, cycles) for disc in (1, 2)},
    }
    for shoe in range(1, SHOES + 1):
        pace = (shoe * 3 % SHOES + 1) / SHOES
        state[f"clearance_{shoe}"] = random.normal(1.2 + 0.01 * shoe, 0.015, cycles) + pace * np.linspace(*wear, cycles)
        state[f"force_{shoe}"] = random.normal(40_000, 1500, cycles)
        state[f"shoe_temperature_{shoe}"] = random.normal(42, 3, cycles)
    truth = np.full(cycles, CODES.index(NORMAL))
    for incident in incidents:
        truth[incident.during] = CODES.index(incident.fault)
    plant(incidents, state, random)
    return state, truth


def _mislabelled(truth: np.ndarray, share: float, random: np.random.Generator) -> Labels:
    wrong = random.random(len(truth)) < share
    shifted = (truth + wrong * random.integers(1, len(CODES), len(truth))) % len(CODES)
    return Labels(shifted.astype(np.int16), CODES)
