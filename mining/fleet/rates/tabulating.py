"""Making the table of inspections from the records."""

import numpy as np
import pandas as pd

from inspections.frames.record_set import FAIL
from mining.fleet.defects.results import NO_DAY, Results
from mining.fleet.rates.table import InspectionTable


def inspection_table(results: Results, sources: pd.DataFrame) -> InspectionTable:
    """`results` are of the kind that rates are made from, and `sources` as `sources_of` gives them."""
    kept, records = ~results.is_reinspection, results.records
    rated = results.is_rated[kept]
    rows = results.rows[["id", "crane", "date", "verdict"]].assign(
        date=results.rows["date"].where(results.day != NO_DAY),
        age=results.age.astype(np.float32),
        is_rated=results.is_rated,
        is_defective=results.is_defective,
        has_checklist=results.has_checklist,
        could_cross=records.could_report[:, 0],
        could_name=records.could_report[:, 1],
    )
    listed = [records.item_numbers[phrase] for phrases in records.checklists.values() for phrase in phrases]
    found = results.sightings[results.is_rated[results.sightings["inspection"]]]
    defects = pd.DataFrame({"inspection": (kept.cumsum() - 1)[found["inspection"]], "item": found["item"].to_numpy()})
    checked = [np.packbits(tested[kept] & rated) for tested in results.attribute_tested.T]
    check_of = np.zeros(len(records.items), dtype=np.int64)
    for items in results.items.groupby(["attribute", "is_whole_attribute", "column"]).indices.values():
        check_of[items] = len(checked)
        checked.append(np.packbits(records.ticked(items[0])[kept] & rated))
    return InspectionTable(
        version=records.version,
        kind=records.leading_kind,
        rows=rows.join(sources)[kept].reset_index(drop=True),
        groups=results.groups[kept].reset_index(drop=True),
        defects=defects,
        items=records.items,
        checked=np.array(checked),
        check_of=check_of,
        failed=np.packbits((records.states == FAIL)[kept].T & rated, axis=1),
        is_listed=np.isin(np.arange(len(records.items)), listed),
        is_optional=np.isin(np.arange(len(records.items)), records.listed_items),
    )
