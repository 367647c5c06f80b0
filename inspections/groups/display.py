"""Looks up the groups of a few records, for pages and downloads, without loading NumPy or pandas."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from inspections.groups.models import GroupValue
from inspections.groups.names import INSPECTOR, TEAM_SEPARATOR
from qizhongjixie.database.bulk import in_parts


def groups_by_ids(texts: Iterable[str], *, with_inspector: bool = True) -> dict[str, dict[str, str]]:
    """For each of these `group_ids`, its value in each grouping that it states."""
    ids = {text: [int(pk) for pk in text.split(",") if pk] for text in set(texts)}
    values = GroupValue.objects.filter(grouping__is_used=True).exclude(text="")
    known = {
        pk: (grouping, text)
        for part in in_parts(list({pk for own in ids.values() for pk in own}))
        for pk, grouping, text in values.filter(pk__in=part).values_list("pk", "grouping__name", "text")
        if with_inspector or grouping != INSPECTOR
    }

    def named(own: list[int]) -> dict[str, str]:
        members = defaultdict(list)
        for grouping, text in filter(None, map(known.get, own)):
            members[grouping].append(text)
        return {grouping: TEAM_SEPARATOR.join(sorted(names)) for grouping, names in members.items()}

    return {text: named(own) for text, own in ids.items()}


def name_groups(records: Iterable[Any], *, with_inspector: bool = True) -> None:
    """Give each record its `groups`."""
    records = list(records)
    groups = groups_by_ids((record.group_ids for record in records), with_inspector=with_inspector)
    for record in records:
        record.groups = groups[record.group_ids]
