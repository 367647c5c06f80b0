"""The kept groups that a dataset can be limited to."""

from collections.abc import Iterable

from inspections.groups.models import GroupValue, values_of
from inspections.records.choices import MOST_CHOICES
from qizhongjixie.database.bulk import in_parts


def offered_groups(grouping: str) -> list[str]:
    """Up to `MOST_CHOICES` of the grouping's values."""
    return list(values_of(grouping).order_by("pk").values_list("text", flat=True)[:MOST_CHOICES])


def known_groups(grouping: str, names: Iterable[str]) -> list[str]:
    """Those of `names` that a record has, in any spelling."""
    keys = {name: GroupValue.key_for(grouping, name) for name in names}
    stored = values_of(grouping).values_list("key", flat=True)
    known = {key for part in in_parts(list(keys.values())) for key in stored.filter(key__in=part)}
    return [name for name, key in keys.items() if key in known]
