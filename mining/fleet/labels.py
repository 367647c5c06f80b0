"""Adds display names to stored rows, which hold only phrase ids so that they can be shown in either language."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.groups.names import INSPECTOR
from inspections.items import OWN_PREFIX, FoundItem, item_of
from inspections.measurements.describing import worded
from inspections.models import Equipment
from mining.fleet.models import CraneState, FleetState, OpenDefect
from mining.forecast.wording import reason_sentence
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.database.bulk import in_parts
from qizhongjixie.translations import say

MOST_OPEN = 5


class Reason(NamedTuple):
    sentence: str
    # 1 if it raises the risk, -1 if it lowers it, and otherwise 0.
    direction: int


class Check(NamedTuple):
    item: FoundItem
    times: int


def cranes_by_id(ids: Iterable[int | None]) -> dict[int, CraneState]:
    """The crane that each code now belongs to, for naming it. One that has no figures yet has only its code."""
    codes = Equipment.objects.select_related("merged_into").in_bulk({pk for pk in ids if pk})
    cranes = {pk: code.merged_into or code for pk, code in codes.items()}
    stored = CraneState.objects.in_bulk({crane.pk for crane in cranes.values()})
    return {pk: stored.get(crane.pk) or CraneState(id=crane.pk, code=crane.code) for pk, crane in cranes.items()}


def with_cranes(rows: Iterable[Any]) -> list[Any]:
    """Derived rows that have a `crane_id`, each given its `crane`."""
    rows = list(rows)
    cranes = cranes_by_id(row.crane_id for row in rows)
    for row in rows:
        row.crane = cranes[row.crane_id]
    return rows


def items_of(phrase_ids: Iterable[int]) -> dict[int, FoundItem]:
    catalogue = current_catalogue()
    return {pk: item_of(phrase, catalogue) for pk, phrase in Phrase.objects.in_bulk(set(phrase_ids)).items()}


def groupings_for(user: User) -> list[str]:
    """The kept groupings by which this user may see cranes and defects."""
    kept = FleetState.now().coverage.get("kept_groupings", [])
    return [name for name in kept if name != INSPECTOR or user.can(Ability.OVERSEE)]


def item_named(key: str) -> FoundItem | None:
    """An attribute, an item of the catalogue, or one that any stored finding has as its own name."""
    from mining.fleet.rates.table import current_table

    catalogue = current_catalogue()
    if item := current_table().item(key):
        return item
    # The table lacks an item that was only measured, or was uploaded since the last refresh.
    phrases = Phrase.objects.filter(item="").iterator() if key.startswith(OWN_PREFIX) else [Phrase(item=key)]
    return next((item for phrase in phrases if (item := item_of(phrase, catalogue)).key == key), None)


def with_items(defects: Iterable[OpenDefect]) -> list[OpenDefect]:
    """Set `item` on defects loaded with `described()`. A measured defect's phrase gains its value and limit."""
    catalogue, defects = current_catalogue(), list(defects)
    shown = worded([(defect.inspection_id, defect.phrase) for defect in defects])
    for defect, phrase in zip(defects, shown, strict=True):
        defect.item, defect.phrase = item_of(defect.phrase, catalogue), phrase
    return defects


def with_advice(cranes: Iterable[CraneState]) -> Sequence[CraneState]:
    """Set on each crane `why` (reasons for its risk), `still_open` (defects) and `checks` (open items first)."""
    cranes, still_open = list(cranes), defaultdict(list)
    for part in in_parts([crane.pk for crane in cranes if crane.open_defects]):
        for defect in with_items(OpenDefect.objects.filter(crane__in=part).described().order_by("-urgency", "pk")):
            still_open[defect.crane_id].append(defect)
    items = items_of(phrase for crane in cranes for phrase, _ in crane.check_first or ())
    for crane in cranes:
        crane.why = [Reason(say(reason_sentence(reason)), reason[1]) for reason in crane.reasons or ()]
        crane.still_open = still_open[crane.pk]
        gravest = [each for at, each in enumerate(crane.still_open) if at < MOST_OPEN or each.item.major_hazard]
        likely = {items[phrase].key: Check(items[phrase], times) for phrase, times in crane.check_first or ()}
        crane.checks = list(({each.item.key: Check(each.item, each.times) for each in gravest} | likely).values())
    return cranes
