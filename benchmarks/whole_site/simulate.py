"""Write a simulated fleet or brake log: SIZE SEED LAYOUT FILE..., its rows shared out between the files."""

import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from inspections.language.catalogue import shipped_catalogue
from mining.brakes import simulation
from mining.demo import layouts
from mining.demo.breakdowns import breakdown_log, simulate_breakdowns
from mining.demo.fleet import Fleet, simulate_fleet
from mining.demo.measurements import NOMINALS, VISITS, measurement_sheet
from mining.demo.register import cranes_of, register
from mining.demo.signals import with_signals
from tests.support import ROOT

SHARE_WITH_A_PLACE = 0.1


def varied_text(fleet: Fleet, seed: int) -> pd.DataFrame:
    """Free text in the matcher's 3,000 test wordings. One finding in ten also names one of 1,000 places."""
    chance = np.random.default_rng(seed)
    examples = ROOT / "tests/inspections/language/phrases/attributes.tsv"
    wordings = pd.read_csv(examples, sep="\t", quoting=3).groupby("expected")["phrase"]
    cells, counts = np.full(len(fleet.defects), "", dtype=object), np.zeros(len(fleet.defects), dtype=int)
    for key, found in fleet.defects.items():
        rows = np.flatnonzero(found)
        texts = chance.choice(wordings.get_group(shipped_catalogue().items[key].attribute).to_numpy(object), len(rows))
        placed = chance.random(len(rows)) < SHARE_WITH_A_PLACE
        texts[placed] += [f" (#{place})" for place in chance.integers(1000, size=placed.sum())]
        counts[rows] += 1
        cells[rows] += counts[rows].astype(str).astype(object) + ". " + texts + "\n"
    return fleet.inspections.assign(findings=cells)


def other_kind(kind: str, fleet: Fleet, size: int, seed: int) -> pd.DataFrame:
    """The fleet's register, or about `size` of its breakdowns or measured values."""
    cranes, today = cranes_of(fleet, seed), date.today()
    if kind == "register":
        return register(fleet, cranes, today)
    if kind == "breakdowns":
        return breakdown_log(fleet, simulate_breakdowns(fleet, cranes, seed, today).tail(size))
    return measurement_sheet(fleet, cranes["equipment_code"].head(size // (VISITS * len(NOMINALS))), seed, today)


def main(size: int, seed: int, layout: str, paths: list[str]) -> None:
    if layout == "brake_log":
        readings = simulation.simulate_summaries(size, seed)
        del readings.labels[simulation.LABEL]
        Path(paths[0]).write_bytes(simulation.as_csv(readings))
        return
    fleet = simulate_fleet(size // 5, seed, until=date.today())
    if layout == "grouped":
        fleet, layout = with_signals(fleet, seed), "checklist"
    tables = ("inspections", "defects", "applies", "tested")
    fleet = replace(fleet, **{name: getattr(fleet, name).tail(size) for name in tables})
    if layout in ("register", "breakdowns", "measurements"):
        table = other_kind(layout, fleet, size, seed)
    else:
        table = varied_text(fleet, seed) if layout == "varied_text" else getattr(layouts, layout)(fleet)
    for number, path in enumerate(paths):
        part = table.iloc[len(table) * number // len(paths) : len(table) * (number + 1) // len(paths)]
        if path.endswith(".xlsx"):
            part.to_excel(path, index=False, engine="xlsxwriter")
        else:
            part.to_csv(path, index=False)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3], sys.argv[4:])
