"""Districts and inspectors for a simulated fleet, with three signals planted for the search to find. No Django."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mining.demo.fleet import TYPES, Fleet, simulate_defects, simulate_verdicts, with_verdicts
from mining.demo.wording import Words

DISTRICT = Words("District", "区县")
DISTRICTS = [*map(Words, ("East", "West", "South", "North", "Harbour"), ("东区", "西区", "南区", "北区", "港区"))]
INSPECTORS = [Words(f"Inspector {en}", f"检验员{zh}") for en, zh in zip("ABCDEFGH", "甲乙丙丁戊己庚辛", strict=True)]

# One item has begun to fail on one type of crane.
RISING_ITEM, RISING_TYPE, RISING_DAYS, RISING_CHANCE = "load_limiter", TYPES[0], 450, 0.25
# One district's cranes have this much more wrong with them.
WORST_DISTRICT, EXTRA_STRAIN = DISTRICTS[-1], 1.6
# One inspector writes nothing down in this share of visits.
LENIENT_INSPECTOR, LENIENCE = INSPECTORS[5], 0.8
_STREAM = 4  # of random numbers, apart from the inspections' own


def with_signals(fleet: Fleet, seed: int) -> Fleet:
    random, rows = np.random.default_rng([seed, _STREAM]), fleet.inspections
    crane, codes = pd.factorize(rows["equipment_code"])
    district = random.choice([each.of(fleet) for each in DISTRICTS], len(codes))[crane]
    inspector = random.choice([each.of(fleet) for each in INSPECTORS], len(rows))

    strain = np.where(district == WORST_DISTRICT.of(fleet), EXTRA_STRAIN, 0)
    defects = fleet.defects | simulate_defects(random, crane, strain, fleet.tested)
    is_recent = rows["date"] > rows["date"].max() - pd.Timedelta(days=RISING_DAYS)
    is_of_type = rows["equipment_type"].isin([RISING_TYPE.name_en, RISING_TYPE.name_zh])
    defects[RISING_ITEM] |= is_recent & is_of_type & (random.random(len(rows)) < RISING_CHANCE)
    defects.loc[(inspector == LENIENT_INSPECTOR.of(fleet)) & (random.random(len(rows)) < LENIENCE)] = False

    rows = rows.assign(inspector=inspector, **{DISTRICT.of(fleet): district})
    return replace(fleet, inspections=with_verdicts(rows, simulate_verdicts(random, defects)), defects=defects)
