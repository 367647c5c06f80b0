"""A small site with everything that looks beyond one part of the records, and options that use every step."""

import random

from mining.preprocessing.options import Options
from tests.support import import_rows, ledger_row

FINDINGS = (
    *("Long-travel limiter defective", "Hook latch missing", "Long-travel brake defective", "Rail sweeps missing"),
    *("Emergency stop defective", "Wire rope worn", "Zq7", "ZQ7", "Xw9"),
)
OWNERS = ("North", "north", "North", "South", "")


def import_mixed(seed):
    """Returns the uploads' ids. The last corrects some rows of the first."""
    chance = random.Random(seed)

    def record(number):
        crane = chance.randrange(16)
        return {
            "report_no": f"R{number}",
            "equipment_code": f"C{crane}" if crane else "",
            "date": chance.choice(["2023-05-01", "2024-03-15", "2024-03-16", "2024-09-01"]),
            "owner": chance.choice(OWNERS),
            "kind": chance.choice(["periodic"] * 4 + ["re-inspection", "Daily"]),
            "verdict": chance.choice(["P1", "P2", "fail", "Deferred"]),
        }

    def ledger(number):
        marks = {name: chance.choice("√√√√×/△") for name in ("cab", "track", "electrical")}
        return ledger_row(number, **record(number), **marks, inspector=chance.choice(["Li", "Wang", ""]))

    def listed(number):
        return record(number) | {"findings": "; ".join(chance.sample(FINDINGS, chance.randint(1, 3)))}

    def checklist(number):
        return record(number) | {name: chance.choice("√√×/△") for name in ("Hook latch", "Wire rope", "Drum", "Hook")}

    ledgers = [ledger(number) for number in range(40)]
    undated = [listed(number) | {"date": "", "equipment_code": "C3"} for number in range(200, 203)]
    files = (
        [*ledgers, ledgers[5], ledgers[9]],
        [*map(listed, range(100, 130)), *undated],
        list(map(checklist, range(300, 320))),
        [row | {"documents": "×"} for row in ledgers[:8] if row["equipment_code"]],
    )
    return [import_rows(rows).pk for rows in files]


def options_for(uploads):
    merged = [["long_travel_brake", "long_travel_limit"], ["hook_latch", "wire_rope", "cab"]]
    return [
        Options(),
        Options(record_kind="self-check", missing="fill"),
        Options(date_from="2024-01-01", date_to="2024-06-01", owners=["NORTH"], duplicates="same_day"),
        Options(reinspections=True, duplicates="same_day", missing="drop", attributes_left_out=["components"]),
        Options(merged_items=merged, ignored_items=["rail_sweeps"], rare_below=6, missing="fill", verdicts="p1_p2"),
        Options(uploads=uploads[:1], groups={"inspector": ["Li"]}),
        Options(uploads=uploads[:3], missing="drop", rare_below=3),
    ]
