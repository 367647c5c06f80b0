"""Turn labelled readings into training cases: one for each reading, seen from one shoe."""

from typing import NamedTuple

import numpy as np

from inspections.brakelogs.readings import UNLABELLED
from mining.brakes.diagnosis.raw_logs.phases import CHANGING
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.engine.series import robust_spread

ANY_PART = -1


class Cases(NamedTuple):
    columns: dict[str, np.ndarray]  # by feature
    labels: np.ndarray
    rows: np.ndarray
    parts: np.ndarray


def training_cases(
    log: PhasedLog, values: dict[str, np.ndarray], labels: np.ndarray, normal: list[int], named_parts: np.ndarray
) -> Cases:
    """`values` holds each channel with its held values; `named_parts` the part that a label is about, or ANY_PART."""
    usable = labels != UNLABELLED
    if log.phases is not None:
        usable &= log.phases != CHANGING
    rows = np.flatnonzero(usable)
    keys = {feature: [log.key_for(feature, part) for part in log.parts] for feature in log.features}

    def by_part(feature: str) -> np.ndarray:
        return np.stack([values[key][rows] if key else np.full(len(rows), np.nan) for key in keys[feature]])

    parts = named_parts[rows]
    if log.readings.shoes is not None:
        own = np.argmax([log.rows_about(part)[rows] for part in log.parts], axis=0)
        about_it = (parts == ANY_PART) | (parts == own)
        rows, parts = rows[about_it], own[about_it]
    else:
        differing = [by_part(feature) for feature, found in keys.items() if len(set(found)) > 1]
        parts = np.where(parts == ANY_PART, _likeliest_parts(differing, labels[rows], normal, len(log.parts)), parts)
    columns = {feature: by_part(feature)[parts, np.arange(len(rows))] for feature in keys}
    return Cases(columns, labels[rows], rows, parts)


def _likeliest_parts(features: list[np.ndarray], labels: np.ndarray, normal: list[int], count: int) -> np.ndarray:
    """The shoe that each reading's label is about.

    A fault's label says only that some shoe has it. For each fault, find the extreme (say, the smallest clearance of
    the eight) that sets its readings furthest apart from the healthy ones; the shoe with that extreme has the fault.
    Where no extreme does, the fault is the whole brake's, and the shoes take turns as they do for healthy readings.
    """
    parts = np.arange(len(labels)) % count
    signed = [np.where(np.isnan(values), -np.inf, sign * values) for values in features for sign in (1, -1)]
    extremes = [values.max(axis=0) for values in signed]
    healthy = np.isin(labels, normal)
    for label in np.unique(labels[~healthy]) if signed else ():
        own = labels == label
        others = healthy if healthy.any() else ~own
        shifts = [_shift(values, extreme, own, others) for values, extreme in zip(signed, extremes, strict=True)]
        if max(shifts) > 0.5:
            parts[own] = signed[int(np.argmax(shifts))][:, own].argmax(axis=0)
    return parts


def _shift(values: np.ndarray, extreme: np.ndarray, own: np.ndarray, others: np.ndarray) -> float:
    """How far a fault's extreme lies beyond the other readings', in units of their spread."""
    mine, theirs = (extreme[rows & np.isfinite(extreme)] for rows in (own, others))
    if not len(mine):
        return 0.0
    if not len(theirs):  # nothing to compare with but the reading's own shoes
        theirs = values[:, own][np.isfinite(values[:, own])]
    return float(np.median(mine) - np.median(theirs)) / max(robust_spread(theirs), 1e-9)
