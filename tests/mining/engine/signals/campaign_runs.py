"""A simulated campaign against whichever group looked worst."""

from datetime import date

import numpy as np

from mining.engine.signals import Comparison, before_and_after
from mining.engine.statistics import fisher_p
from tests.mining.engine.signals.fleets import Fleet, Plant, simulate

START = date(2025, 1, 1)
ITEM = "i5"


def run_campaign(fleet: Fleet, grouping: str, factor: float, seed, rest_share=1.0) -> tuple[Comparison, bool]:
    """The comparison, and whether plainly testing before against after (one-sided, 2.5%) calls it an improvement.

    After the start, only `rest_share` of the other cranes are inspected.
    """
    frames = simulate(fleet, seed)
    before = frames.results[ITEM][frames.inspections["date"] < str(START)]
    counts = before.groupby(frames.groups[grouping]).agg(["mean", "count"])
    group = {grouping: ((counts["mean"] - before.mean()) * counts["count"] ** 0.5).idxmax()}
    if factor != 1:  # the same seed gives the same records until the start
        frames = simulate(fleet.but(Plant(ITEM, group, factor, f"{START:%Y-%m}")), seed)
    is_seen = np.arange(len(frames.groups)) < rest_share * len(frames.groups)
    is_seen |= (frames.groups[grouping] == group[grouping]) | ~(frames.inspections["date"] >= str(START))
    result = before_and_after(*frames, ITEM, group, START, among=is_seen)
    found, tested = result.observed_before + result.observed, result.inspections_before + result.inspections
    return result, bool(fisher_p(result.observed_before, result.inspections_before, found, tested) < 0.025)
