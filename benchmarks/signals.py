"""Print the figures of docs/methods/signals.md: python -m benchmarks.signals [PART ...] [--seed N] [--runs N]

The parts are false, power, spells, campaigns, speed and size. Every fleet is simulated. `--peer PYTHON` names an
interpreter that has pysubgroup, for the speed part.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import environment, markdown_table, milliseconds
from mining.engine.signals import Change, find_signals
from tests.mining.engine.signals.campaign_runs import run_campaign
from tests.mining.engine.signals.fleets import (
    BAD_DISTRICT,
    HARD,
    LENIENT,
    RISE,
    THREE,
    Fleet,
    Frames,
    Plant,
    is_of,
    simulate,
)

Row = list[object]
PLAIN = Fleet()
MONTHLY = Fleet(cranes=300, visits=36, days_apart=30, owners=12, rate=0.4)

NOTHING_PLANTED = {
    "Plain": PLAIN,
    "60 cranes": Fleet(cranes=60, owners=5),
    "400 cranes": Fleet(cranes=400, owners=20),
    "Strong frailty": Fleet(frailty=1.3),
    "A maker whose cranes are old, and steep ageing": Fleet(old_maker=True, ageing=0.08, wear_out=1.0),
    "Makers that go with types": Fleet(makers_by_type=True),
    "A changing mix of cranes and inspectors": Fleet(changing_mix=True),
    "600 small owners": Fleet(owners=600, frailty=0.9),
    "Forms that change": Fleet(changing_forms=True),
    "Linked items": Fleet(linked=True),
    "30 items, most of them rare": Fleet(items=30, rate=0.15),
    "Monthly self-checks": MONTHLY.but(frailty=1.0),
    "Monthly self-checks, defects that linger": MONTHLY.but(lingering=0.7),
    "Hard": HARD,
    "Hard, 300 cranes": HARD.but(cranes=300),
    "Hard, 30,000 cranes": HARD.but(cranes=30_000),
}

PLANTED = {
    "An item triples on a type": PLAIN.but(RISE),
    "The same, with an item linked to it": PLAIN.but(RISE._replace(item="i0"), linked=True),
    "A common item triples in the whole fleet": PLAIN.but(Plant("i5", {}, 3, "2025-07")),
    "Every item doubles in the whole fleet": PLAIN.but(Plant(None, {}, 2, "2025-07")),
    "An item falls to a third in a district": PLAIN.but(Plant("i5", {"district": "D1"}, 1 / 3, "2025-01")),
    "A district is twice as bad": PLAIN.but(BAD_DISTRICT),
    "The same, with inspectors of its own": PLAIN.but(BAD_DISTRICT, local_inspectors=True),
    "The same, one of three districts": PLAIN.but(BAD_DISTRICT, districts=3),
    "The same, where nearly every inspection finds something": PLAIN.but(BAD_DISTRICT, items=30, rate=2),
    "A district is 1.5 times as bad": PLAIN.but(BAD_DISTRICT._replace(factor=1.5)),
    "An owner is three times as bad": PLAIN.but(Plant(None, {"owner": "O2"}, 3)),
    "A maker's item is 2.5 times as bad": PLAIN.but(Plant("i2", {"maker": "M3"}, 2.5)),
    "An item is four times as bad on one maker's cranes of one type": PLAIN.but(
        Plant("i2", {"equipment_type": "T1", "maker": "M3"}, 4)
    ),
    "An inspector finds a fifth": PLAIN.but(LENIENT),
    "The same, signing in pairs": PLAIN.but(LENIENT, pairs=True),
    "The same, within one district": PLAIN.but(LENIENT, local_inspectors=True),
    "An inspector turns lenient": PLAIN.but(LENIENT._replace(since="2025-07")),
    "Type, district and inspector at once": PLAIN.but(*THREE),
    "The three, 600 cranes": PLAIN.but(*THREE, cranes=600),
    "The three, monthly self-checks": MONTHLY.but(*THREE),
    "The three, hard, 6,000 cranes": HARD.but(*THREE, cranes=6000),
    "The three, hard, 30,000 cranes": HARD.but(*THREE, cranes=30_000),
}

# Without ageing, which would hide the naive comparison's error by making every group worse.
STEADY = PLAIN.but(ageing=0)
UNEVEN = STEADY.but(owner_spread=0.3)
# The fleet, the grouping, the effect, and perhaps the share of other cranes that are inspected again.
CAMPAIGNS: dict[str, tuple] = {
    "Worst of 60 owners that do not differ": (STEADY, "owner", 1.0),
    "Worst of 60 owners that truly differ": (UNEVEN, "owner", 1.0),
    "Worst of 6 districts that do not differ": (STEADY, "district", 1.0),
    "Worst of 60 owners, as the whole fleet improves": (STEADY.but(Plant(None, {}, 0.7, "2025-01")), "owner", 1.0),
    "Worst of 20 owners, hard": (HARD.but(changing_forms=False, owners=20), "owner", 1.0),
    "A district that is twice as bad": (STEADY.but(BAD_DISTRICT), "district", 1.0),
    "The same, as the whole fleet improves": (
        STEADY.but(BAD_DISTRICT, Plant(None, {}, 0.6, "2025-01")),
        "district",
        1.0,
    ),
    "The same, but only 3% of the other cranes are inspected again": (
        STEADY.but(BAD_DISTRICT, Plant(None, {}, 0.6, "2025-01")),
        "district",
        1.0,
        0.03,
    ),
    "A district that is twice as bad, as only the others get worse": (
        STEADY.but(
            BAD_DISTRICT, Plant(None, {}, 1.6, "2025-01"), BAD_DISTRICT._replace(factor=1 / 1.6, since="2025-01")
        ),
        "district",
        1.0,
    ),
    "A district that is twice as bad, and the campaign halves its defects": (STEADY.but(BAD_DISTRICT), "district", 0.5),
    "The same, but only 3% of the other cranes are inspected": (STEADY.but(BAD_DISTRICT), "district", 0.5, 0.03),
    "Worst of 60 that differ, and the campaign halves its defects": (UNEVEN, "owner", 0.5),
}


def _runs(fleet: Fleet, runs: int) -> int:
    return runs if fleet.cranes < 10_000 else max(runs // 5, 1)


def false_signals(seed: int, runs: int) -> Iterator[Row]:
    for number, (name, fleet) in enumerate(NOTHING_PLANTED.items()):
        searches = [find_signals(*simulate(fleet, [seed, number, run])) for run in range(_runs(fleet, runs))]
        covered, shown = searches[0].coverage, sum(bool(search.signals) for search in searches)
        yield [name, f"{covered.inspections:,}", f"{covered.comparisons:,}", f"{shown} of {len(searches)}"]


def power(seed: int, runs: int) -> Iterator[Row]:
    for number, (name, fleet) in enumerate(PLANTED.items()):
        found, exact, extra, count = 0, 0, 0, _runs(fleet, runs)
        for run in range(count):
            signals = find_signals(*simulate(fleet, [seed, 100 + number, run])).signals
            hits = sum(any(is_of(signal, plant) for signal in signals) for plant in fleet.plants)
            found, exact = found + hits, exact + (hits == len(signals) == len(fleet.plants))
            extra += len(signals) > hits
        yield [name, f"{found} of {count * len(fleet.plants)}", f"{exact} of {count}", extra]


def spells(seed: int, runs: int) -> Iterator[Row]:
    """An item is four times as common in a district in these months. The records run from 2022 to 2026."""
    cases = {
        "A rise that lasts": [("2025-03", None)],
        "A spell that ended four months ago": [("2025-03", "2026-09")],
        "A spell that ended two months ago": [("2025-03", "2026-11")],
        "A spell that began six months into the records": [("2022-07", "2024-07")],
        "A high rate from the start, which fell": [(None, "2024-07")],
        "The same, and a relapse a year ago": [(None, "2024-07"), ("2026-01", None)],
    }
    for number, (name, months) in enumerate(cases.items()):
        fleet = Fleet().but(*(Plant("i5", {"district": "D1"}, 4, *each) for each in months))
        searches = (find_signals(*simulate(fleet, [seed, 300 + number, run])) for run in range(runs))
        told = Counter(way for search in searches for way in {each.direction.value for each in search.signals})
        yield [name, runs, told["rising"], told["falling"], told["high"] + told["low"]]


def campaigns(seed: int, runs: int) -> Iterator[Row]:
    for number, (name, (fleet, grouping, factor, *rest)) in enumerate(CAMPAIGNS.items()):
        outcomes = [run_campaign(fleet, grouping, factor, [seed, 200 + number, run], *rest) for run in range(runs)]
        changes = Counter(comparison.change for comparison, _ in outcomes)
        naive = sum(is_improved for _, is_improved in outcomes)
        alike = changes[Change.FELL_ALIKE] + changes[Change.ROSE_ALIKE]
        yield [name, runs, naive, changes[Change.IMPROVED], changes[Change.WORSENED], alike, changes[Change.TOO_EARLY]]


def cpu_seconds(work: Callable[[], object], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def speed(seed: int, peer: str, owners: int) -> Iterator[Row]:
    """Both search eight items and any defect, over the same six groupings and their pairs."""
    frames = simulate(PLAIN.but(*THREE, cranes=3200, owners=owners), seed)
    ours = cpu_seconds(partial(find_signals, *frames), 7)
    yield [owners, "`find_signals`", milliseconds(ours), ""]
    targets = (frames.results == 1).assign(any_defect=(frames.results == 1).any(axis=1))
    quarters = frames.inspections["date"].dt.to_period("Q").astype(str).rename("quarter")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fleet.csv")
        pd.concat([frames.groups, quarters, targets], axis=1).to_csv(path, index=False)
        command = [peer, str(Path(__file__).with_name("signals_peer.py")), str(path), *targets.columns]
        answer = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for name, taken in json.loads(answer).items():
        yield [owners, name, milliseconds(taken), f"{taken / ours:.1f}×"]


def _with_serials(frames: Frames) -> Frames:
    serials = pd.Categorical(np.arange(len(frames.groups)) * 9 // 10)
    return frames._replace(groups=frames.groups.assign(serial=serials))


def size(seed: int) -> Iterator[Row]:
    million = PLAIN.but(*THREE, cranes=200_000, pairs=True, owners=2000)
    cases: dict[str, Callable[[], Frames]] = {
        "8 items, 2,000 owners": partial(simulate, million, seed),
        "30 items": partial(simulate, million.but(items=30, rate=0.5), seed),
        "8 items, 50,000 owners": partial(simulate, million.but(owners=50_000), seed),
        "8 items, 2,000 owners that truly differ": partial(simulate, million.but(owner_spread=0.3), seed),
        "8 items, and a column that is nearly unique": lambda: _with_serials(simulate(million, seed)),
    }
    for name, make in cases.items():
        frames = make()
        taken = cpu_seconds(partial(find_signals, *frames), 1)
        tracemalloc.start()
        search = find_signals(*frames)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield [name, f"{search.coverage.comparisons:,}", len(search.signals), f"{taken:.1f}", f"{peak / 2**20:,.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["false", "power", "spells", "campaigns", "speed", "size"])
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--peer", default=sys.executable)
    options = parser.parse_args()
    seed, runs = options.seed, options.runs
    tables = {
        "false": (["Fleet", "Inspections", "Comparisons", "Runs with any signal"], false_signals(seed, runs)),
        "power": (["Planted", "Found", "Runs with just those", "Runs with another"], power(seed, runs)),
        "spells": (["Planted", "Runs", "Rising", "Falling", "High or low"], spells(seed, runs)),
        "campaigns": (
            ["Chosen", "Runs", "Naive: improved", "Improved", "Worsened", "Perhaps not only here", "Too early"],
            campaigns(seed, runs),
        ),
        "speed": (
            ["Owners", "Search", "CPU ms", "Times as long"],
            (row for owners in (60, 600) for row in speed(seed, options.peer, owners)),
        ),
        "size": (["A million inspections", "Comparisons", "Signals", "CPU s", "Peak MB"], size(seed)),
    }
    print(environment("numpy", "scipy", "pandas"))
    for part in options.parts:
        print(f"\n{markdown_table(*tables[part])}", flush=True)


if __name__ == "__main__":
    main()
