"""Write a simulated fleet: SIZE SEED LAYOUT FILE..., its rows shared out between the files."""

import sys
from dataclasses import replace
from datetime import date

from mining.demo import layouts
from mining.demo.fleet import simulate_fleet

if __name__ == "__main__":
    size, seed, layout, *paths = sys.argv[1:]
    fleet = simulate_fleet(int(size) // 5, int(seed), until=date.today())
    tables = ("inspections", "defects", "applies", "tested")
    fleet = replace(fleet, **{name: getattr(fleet, name).tail(int(size)) for name in tables})
    table = getattr(layouts, layout)(fleet)
    for number, path in enumerate(paths):
        part = table.iloc[len(table) * number // len(paths) : len(table) * (number + 1) // len(paths)]
        if path.endswith(".xlsx"):
            part.to_excel(path, index=False, engine="xlsxwriter")
        else:
            part.to_csv(path, index=False)
