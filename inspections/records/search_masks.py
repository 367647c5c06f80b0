"""Implements each filter of the records list as a mask over the search index."""

from collections.abc import Callable, Collection, Mapping
from datetime import date
from functools import partial
from typing import Any

import numpy as np
from django.db.models import QuerySet

from inspections.catalogue.models import Phrase
from inspections.groups.joins import value_ids
from inspections.groups.models import values_of
from inspections.groups.names import INSPECTOR, OWN_GROUPINGS, members, parse_group
from inspections.language.record_kinds import RecordKind
from inspections.models import Equipment, RecordsState, Repeat, Upload
from inspections.search.index import Index
from inspections.search.names import has_in_name, is_named
from inspections.search.reading import cells_of
from inspections.search.records import NAMES, cranes_of_records, current_records
from inspections.tabular.text import spaceless
from qizhongjixie.version_cache import remembered


def matching(index: Index, kinds: Collection[str], asked: Mapping[str, Any]) -> np.ndarray:
    """A mask of the current records of these kinds that pass every filter. `asked` is {filter name: value}."""
    mask = current_records(index) & index.among("record_kind", kinds)
    for name, value in asked.items():
        mask &= FILTERS[name](index, value)
    return mask


def in_kept_group(index: Index, grouping: str, value: str) -> np.ndarray:
    """A record with no value for the grouping takes its crane's from the register, as in the fleet's figures."""
    stated = index.everything()
    for member in members(grouping, value):  # of a team, each must have signed
        stated &= index.having("group_values", value_ids(grouping, member))
    if spaceless(grouping) == INSPECTOR:
        return stated
    if not (listed := stated & index.among("record_kind", [RecordKind.REGISTER]) & current_records(index)).any():
        return stated
    cranes = cranes_of_records(index)
    states_any = index.having("group_values", list(values_of(grouping).values_list("pk", flat=True)))
    return stated | (np.isin(cranes, cranes[listed]) & (cranes > 0) & ~states_any)


def _search(index: Index, text: str) -> np.ndarray:
    return index.containing(NAMES, text) | has_in_name(index, "owner", text)


def _from(index: Index, day: date) -> np.ndarray:
    return index.where("date", lambda days: days >= day.toordinal())


def _to(index: Index, day: date) -> np.ndarray:
    return index.where("date", lambda days: (days <= day.toordinal()) & (days > 0))


def _defect(index: Index, attribute: str) -> np.ndarray:
    phrases, state = Phrase.objects.filter(attribute=attribute, is_defect=True), RecordsState.now()
    return index.having("phrases", remembered("phrases of", state.version, attribute, partial(_ids, phrases)))


def _group(index: Index, code: str) -> np.ndarray:
    mask = index.everything()
    for grouping, value in parse_group(code).items():
        mask &= (is_named if grouping in OWN_GROUPINGS else in_kept_group)(index, grouping, value)
    return mask


def _upload(index: Index, upload: int) -> np.ndarray:
    """The upload's records, including those that it only repeated. The repeats never change after the import."""

    def repeated() -> np.ndarray:
        return np.array(cells_of(Repeat.objects.filter(upload=upload), ["inspection"])[1]["inspection"], np.int32)

    imported = list(Upload.objects.filter(pk=upload).values_list("sequence", "created_at"))
    return index.having("upload", [upload]) | index.mask_of(remembered("repeats", 0, (upload, imported), repeated, 4))


def _crane(index: Index, crane: int) -> np.ndarray:
    codes = Equipment.objects.filter(pk=crane) | Equipment.objects.filter(merged_into=crane)
    return index.having("equipment", _ids(codes))


def _ids(rows: QuerySet) -> np.ndarray:
    return cells_of(rows, ())[0]


FILTERS: dict[str, Callable[[Index, Any], np.ndarray]] = {
    "search": _search,
    "date_from": _from,
    "date_to": _to,
    "verdict": lambda index, verdict: index.among("verdict", [verdict]),
    "defect": _defect,
    "owner": lambda index, name: is_named(index, "owner", name),
    "equipment_type": lambda index, text: has_in_name(index, "equipment_type", text),
    "group": _group,
    "upload": _upload,
    "crane": _crane,
}
