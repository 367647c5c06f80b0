"""The search index of the records: every version of every kind."""

import numpy as np
from django.db.models import QuerySet

from inspections.groups.names import OWN_GROUPINGS
from inspections.models import Equipment, Finding, Inspection
from inspections.search.columns import Column, Columns
from inspections.search.index import Index, Indexer
from inspections.search.models import Indexed
from inspections.search.reading import cells_of, split_up
from qizhongjixie.database.id_filters import Selection

_NUMBERINGS = ("report_no", "equipment_code", "registration_code", "certificate_no", "internal_no")
NAMES = (*_NUMBERINGS, "crane_name", "location", "part")
_SPACELESS = (*NAMES, *OWN_GROUPINGS)
_EXACT = ("record_kind", "verdict")
_NUMBERS = ("is_current", "upload", "equipment")


def _read(rows: QuerySet) -> Columns:
    ids, cells = cells_of(rows, (*_SPACELESS, *_EXACT, *_NUMBERS, "group_ids", "date"))
    columns = {name: Column.of_texts(cells[name], exact=name in _EXACT) for name in (*_SPACELESS, *_EXACT)}
    columns |= {name: Column.of_numbers([cell or 0 for cell in cells[name]]) for name in _NUMBERS}
    columns["date"] = Column.of_days(cells["date"])
    values, owners = split_up(cells["group_ids"], ",")
    columns["group_values"] = Column.of_numbers(list(map(int, values)), owners)

    _pks, found = cells_of(Finding.objects.filter(inspection__in=rows.values("pk")), ("inspection", "phrase"))
    # An import may have committed between the two queries.
    is_known = np.isin(found["inspection"], ids)
    owners = np.searchsorted(ids, found["inspection"])
    columns["phrases"] = Column.of_numbers(np.array(found["phrase"])[is_known], owners[is_known])
    return Columns(ids, columns)


INDEXER = Indexer(Indexed.RECORDS, Inspection, _read)


def current_records(index: Index) -> np.ndarray:
    return index.having("is_current", [1])


def cranes_of_records(index: Index) -> np.ndarray:
    """By each record's id, after any merge of codes. 0 is for none."""
    codes = index.numbers("equipment")
    aliases, cells = cells_of(Equipment.objects.filter(merged_into__gt=0), ["merged_into"], order=())
    crane_of = np.arange(max(codes.max(), aliases.max(initial=0)) + 1)
    crane_of[aliases] = cells["merged_into"]
    return crane_of.take(codes)


def selection_of(index: Index, mask: np.ndarray) -> Selection:
    def lister(_rows: QuerySet, order: str, _field: str) -> tuple[np.ndarray, np.ndarray]:
        ids = mask.nonzero()[0] if order == "pk" else index.ordered_by(order)
        return ids, ids

    return Selection("pk", mask, lister)
