"""Joins the inspection tables of several batches of cranes into one table for the fleet."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mining.fleet.defects.results import Results, in_order
from mining.fleet.rates.source_files import sources_of
from mining.fleet.rates.table import InspectionTable
from mining.fleet.rates.tabulating import inspection_table
from qizhongjixie.files.spill import Spill
from qizhongjixie.files.spilled_table import SpilledTable
from qizhongjixie.memory import release_freed_memory

BITS = ("checked", "failed")


class FleetTable:
    """Collects each batch's records of one kind. `joined` gives the same table as one pass over them all would."""

    def __init__(self, spill: Spill) -> None:
        self._spill = spill
        self._places, self._rows, self._groups = (SpilledTable(spill) for _ in range(3))
        self._sizes: list[int] = []

    def add(self, results: Results) -> None:
        self._last = table = inspection_table(results, pd.DataFrame(index=results.rows.index))
        self._places.add(results.places[~results.is_reinspection])
        self._rows.add(table.rows)
        self._groups.add(table.groups)
        self._spill.add(
            (self, "defects"), table.defects.to_numpy(dtype=np.int32) + np.array([sum(self._sizes), 0], np.int32)
        )
        for name in BITS:
            for number, bits in enumerate(getattr(table, name)):
                self._spill.add((self, name, number), bits)
        self._sizes.append(len(table))

    def joined(self) -> InspectionTable:
        """The whole fleet's table. Call it inside the `snapshot` in which the batches were read."""
        order = in_order(self._places.frame()).astype(np.int32)
        sources = sources_of(
            self._places.frame(rows=order).join(self._rows.frame(["id", "is_rated", "is_defective"], order))
        )
        defects = self._defects(order)
        release_freed_memory()
        bits = {name: self._bits(name, order) for name in BITS}
        rows = self._rows.frame(rows=order).join(sources)
        return replace(self._last, rows=rows, groups=self._groups.frame(rows=order), defects=defects, **bits)  # type: ignore[arg-type]

    def _defects(self, order: np.ndarray) -> pd.DataFrame:
        position, items = np.empty(len(order), dtype=np.int64), max(len(self._last.items), 1)
        position[order] = np.arange(len(order))
        keys = np.concatenate(
            [position[part[:, 0]] * items + part[:, 1] for part in self._spill.read((self, "defects"))]
        )
        keys.sort()
        defects = np.empty((len(keys), 2), dtype=np.int32)
        np.divmod(keys, items, out=(defects[:, 0], defects[:, 1]), casting="unsafe")
        return pd.DataFrame(defects, columns=["inspection", "item"], copy=False)

    def _bits(self, name: str, order: np.ndarray) -> np.ndarray:
        joined = np.empty((len(getattr(self._last, name)), (len(order) + 7) // 8), dtype=np.uint8)
        for number in range(len(joined)):
            parts = zip(self._spill.read((self, name, number)), self._sizes, strict=True)
            joined[number] = np.packbits(
                np.concatenate([np.unpackbits(bits, count=size) for bits, size in parts])[order]
            )
        return joined
