"""One simulated fleet, written into files in different ways. No way of writing makes any crane worse."""

from collections import defaultdict

import numpy as np

from tests.mining.engine.signals.fleets import Fleet, simulate
from tests.mining.signals.fleets import INSPECTORS
from tests.support import import_rows

# Each simulated item's key, attribute, name on a form, and words in a finding.
ITEMS = {
    "i0": ("load_limiter", "safety_devices", "起重量限制器", "起重量限制器失效"),
    "i1": ("wire_rope", "components", "钢丝绳", "钢丝绳断丝"),
    "i2": ("hook_latch", "components", "吊钩防脱装置", "吊钩防脱装置缺失"),
    "i3": ("rails", "track", "轨道", "轨道松动"),
    "i4": ("buffers", "safety_devices", "缓冲器", "缓冲器损坏"),
    "i5": ("earthing", "electrical", "接地保护", "接地线断开"),
}
ON_THE_FORM = ("i0", "i1", "i4")
OWN_WORDS = {"i2": "小耳朵损坏", "i5": "甲类问题待整改"}
SMALL_FAULTS = {"i2": "铭牌缺失", "i3": "油漆脱落", "i5": "司机室无灭火器"}
# Inspected in each of 2023 to 2026.
FLEET = Fleet(cranes=500, visits=4, items=len(ITEMS), owners=12, districts=4, inspectors=6, rate=1.5)


def in_words(found, words=None):
    return {"finding": "；".join((words or {}).get(item, ITEMS[item][3]) for item in found)}


def as_list(found):
    return in_words(found) if found else []


def in_own_words(found):
    return in_words(found, OWN_WORDS)


def with_one_own_wording(found):
    return in_words(found, {"i2": OWN_WORDS["i2"]})


def as_another_item(found):
    return in_words(found, {"i2": "吊钩磨损超标"})


def as_ticks(found):
    return {each[1]: int(any(ITEMS[item][1] == each[1] for item in found)) for each in ITEMS.values()}


def as_ticks_with_a_few_remarks(found):
    return as_ticks(found) | in_words(found if len(found) > 2 else [])


def as_ticks_without_passes(found):
    return as_ticks(found) if found else []


def with_small_faults(found):
    return in_words(found, SMALL_FAULTS)


def without_small_faults(found):
    graver = [item for item in found if item not in SMALL_FAULTS]
    return in_words(graver) | {"verdict": "P1" if graver else "pass"}


def on_a_short_form(found):
    return [{"检验项目": ITEMS[item][2], "检验结果": "不合格" if item in found else "合格"} for item in ON_THE_FORM]


def until_2026(earlier, later):
    return lambda row, found: (row["date"].year, (earlier if row["date"].year < 2026 else later)(found))


def for_one(column, value, its_way):
    return lambda row, found: (row[column] == value, (its_way if row[column] == value else in_words)(found))


def in_halves(row, found):
    return until_2026(in_words, in_words)(row, found) if row["date"].year < 2026 else (bool(found), in_words(found))


# Each gives an inspection's file, and its cells: one row's, or a list of rows.
WAYS = {
    "The last year lists only findings": until_2026(in_words, as_list),
    "The earlier years list only findings": until_2026(as_list, in_words),
    "A district lists only findings": for_one("District", "D1", as_list),
    "An inspector lists only findings": for_one("inspector", INSPECTORS[1], as_list),
    "Every file lists only findings": until_2026(as_list, as_list),
    "The last year has passes and findings in two files": in_halves,
    "A short checklist, then free text": until_2026(on_a_short_form, in_words),
    "Free text, then a short checklist": until_2026(in_words, on_a_short_form),
    "A district has a short checklist": for_one("District", "D1", on_a_short_form),
    "The last year has wordings of its own": until_2026(in_words, in_own_words),
    "The last year rewords one item": until_2026(in_words, with_one_own_wording),
    "The last year names other items of the same attribute": until_2026(in_words, as_another_item),
    "A district has wordings of its own": for_one("District", "D1", in_own_words),
    "Attribute ticks, then named items": until_2026(as_ticks, in_words),
    "Ticks with a few remarks, then named items": until_2026(as_ticks_with_a_few_remarks, in_words),
    "A district ticks attributes": for_one("District", "D1", as_ticks),
    "Named items, then attribute ticks": until_2026(in_words, as_ticks),
    "The last year's ticks have no passes": until_2026(as_ticks, as_ticks_without_passes),
    "The last year names no small faults": until_2026(with_small_faults, without_small_faults),
    "Only the last year names small faults": until_2026(without_small_faults, with_small_faults),
}


def files_of(way, seed, fleet=FLEET):
    frames, files = simulate(fleet, seed), defaultdict(list)
    cranes, groups = frames.inspections.to_dict("records"), frames.groups.to_dict("records")
    for number, (crane, group, results) in enumerate(zip(cranes, groups, frames.results.to_numpy(), strict=True)):
        day, found = crane["date"].date(), frames.results.columns[results == 1].tolist()
        made = np.datetime64(day) - round(crane["age"] * 365)
        row = {"report_no": f"R{number}", "equipment_code": f"C{crane['crane']}", "date": day, "made_on": str(made)}
        row |= {name: group[name] for name in ("equipment_type", "owner")}
        row |= {"District": group["district"], "inspector": INSPECTORS[int(group["inspector"][1:])]}
        name, cells = way(row, found)
        lines = [cells] if isinstance(cells, dict) else cells
        has_defect = any(list(line.values())[-1] == "不合格" for line in lines) if lines is cells else bool(found)
        files[name] += [row | line | {"verdict": line.get("verdict", "P1" if has_defect else "pass")} for line in lines]
    return files


def upload(way, seed, fleet=FLEET):
    return [import_rows(rows, name=f"{name}.csv") for name, rows in files_of(way, seed, fleet).items()]
