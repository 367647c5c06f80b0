"""The search index of the cranes, and narrowing any of the fleet's lists to the cranes that it finds."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from operator import methodcaller
from typing import Any, TypeVar

import numpy as np
from django.db.models import Q, QuerySet
from django.utils import timezone

from inspections.groups.models import kept_groupings, values_of
from inspections.language.headings.other_kinds import meaning_in
from inspections.language.record_kinds import RecordKind
from inspections.models import Equipment
from inspections.search import records
from inspections.search.columns import Column, Columns
from inspections.search.index import Index, Indexer
from inspections.search.models import Indexed
from inspections.search.names import has_in_name
from inspections.search.reading import cells_of, split_up
from inspections.tabular.text import spaceless
from mining.fleet.cranes.ages import AGE_BANDS, made_between
from mining.fleet.lists.group_keys import SEPARATOR, group_key_parts
from mining.fleet.models import CraneState, OpenDefect, Standing, fleet_stamp
from qizhongjixie.database.id_filters import Selection, selected
from qizhongjixie.version_cache import remembered

Rows = TypeVar("Rows", bound=QuerySet)

_FOLDED = ("code", "name", "location", "owner", "maker", "equipment_type")
# Each takes 8 bytes a row, at most.
MOST_ORDERS = 24


def _read(cranes: QuerySet) -> Columns:
    ids, cells = cells_of(cranes, (*_FOLDED, "standing", "made_on", "group_keys", "kept_groups"))
    columns = {name: Column.of_texts(cells[name]) for name in _FOLDED}
    columns["made_on"] = Column.of_days(cells["made_on"])
    columns["standing"] = Column.of_texts(cells["standing"], exact=True)
    columns["type as written"] = Column.of_texts(cells["equipment_type"], exact=True)
    columns["group_keys"] = Column.of_texts(*split_up(cells["group_keys"], SEPARATOR), exact=True)
    lines, rows = split_up(cells["kept_groups"], "\n")
    pairs = {line: json.loads(line) for line in set(lines)}
    by_grouping = defaultdict(list)
    for line, row in zip(lines, rows.tolist(), strict=True):
        by_grouping[pairs[line][0]].append((pairs[line][1], row))
    columns |= {f"kept {name}": Column.of_texts(*zip(*its, strict=True)) for name, its in by_grouping.items()}
    return Columns(ids, columns)


INDEXER = Indexer(Indexed.CRANES, CraneState, _read)


def with_text(name: str, text: str) -> np.ndarray:
    """The cranes that the filter of this name finds: `search`, `location`, `equipment_type` or `maker`."""
    index = INDEXER.current()
    if name == "location":
        return index.containing(["location", *(f"kept {grouping}" for grouping in _place_groupings())], text)
    if name != "search":
        return has_in_name(index, name, text)
    aliases, wanted = Equipment.objects.filter(merged_into__gt=0).values_list("code", "merged_into"), spaceless(text)
    merged = index.mask_of([crane for code, crane in aliases if wanted in spaceless(code)])
    return index.containing(["code", "name"], text) | has_in_name(index, "owner", text) | merged


def located_by_record(text: str) -> Q:
    """A filter for defects whose own record gives a location that contains `text`."""
    index, wanted = records.INDEXER.current(), spaceless(text)
    places = (place for name in _place_groupings() for place in values_of(name).values_list("pk", "text"))
    values = [pk for pk, place in places if wanted in spaceless(place)]
    return Q(
        Selection("inspection", index.containing(["location"], text) | index.having("group_values", values)).condition
    )


def in_group(group: Mapping[str, str]) -> np.ndarray:
    """A mask of the cranes in this group, going by their latest records and their age today."""
    index = INDEXER.current()
    mask = _aged(index, group["age"]) if "age" in group else index.everything()
    for part, is_wanted in group_key_parts({name: value for name, value in group.items() if name != "age"}):
        mask &= index.where("group_keys", methodcaller("containing", part)) == is_wanted
    return mask


def _aged(index: Index, band: str) -> np.ndarray:
    """A mask of the cranes in an age band. "" selects those of unknown age."""
    if not band:
        return index.where("made_on", lambda days: (days == 0) | (days > timezone.localdate().toordinal()))
    if band not in AGE_BANDS:
        return index.mask_of()
    first, last = (day.toordinal() for day in made_between(band))
    return index.where("made_on", lambda days: (days >= first) & (days <= last))


def with_open_defect(item: str) -> np.ndarray:
    def cranes() -> np.ndarray:
        defects = OpenDefect.objects.of_item(item).exclude(crane=None)
        return np.array(cells_of(defects, ["crane"], order=())[1]["crane"], dtype=np.int32)

    return INDEXER.current().mask_of(remembered("cranes of items", fleet_stamp(), item, cranes, MOST_ORDERS))


def types_in_service() -> Counter[str]:
    index = INDEXER.current()
    return index.text_counts("type as written", index.among("standing", [Standing.IN_SERVICE]))


def of_cranes(rows: Rows, field: str, mask: np.ndarray) -> Rows:
    """Keep the rows whose crane id (`field`) is in `mask`. The table must be written only in `changing_fleet`."""
    return selected(rows, Selection(field, mask, _listed))


def defects_of(defects: Rows, mask: np.ndarray, without_crane: Callable[[], Q] | None) -> Rows:
    """The defects of the cranes in `mask`, plus those with no crane that match `without_crane()`."""
    loose = OpenDefect.objects.filter(crane=None)
    if without_crane and loose.exists() and loose.filter(condition := without_crane()).exists():
        return defects.filter(Q(Selection("crane", mask).condition) | Q(condition, crane=None))
    return of_cranes(defects, "crane", mask)


def _listed(rows: QuerySet, order: str, field: str) -> tuple[np.ndarray, np.ndarray]:
    """The whole list, which serves every search of it until the fleet's tables next change."""

    def read() -> Any:
        ids, cells = cells_of(rows, [] if field == "pk" else [field], [order, "pk"])
        ids = ids.astype(np.min_scalar_type(ids.max(initial=0)))
        return ids, ids if field == "pk" else np.array([crane or 0 for crane in cells[field]], np.int32)

    key = (rows.values("pk").query.sql_with_params(), order)
    return remembered("lists in order", fleet_stamp(), key, read, MOST_ORDERS)


def _place_groupings() -> list[str]:
    """The kept columns that a register would read as the plant or workshop."""
    return [name for name in kept_groupings() if meaning_in(RecordKind.REGISTER, name).name == "location"]
