"""The kept groupings and their values. A record names its values by id: see `coding.py`."""

from django.db import models

from inspections.groups.names import INSPECTOR, grouping_label, members
from inspections.keys import folded, key_of

MOST_GROUPINGS = 30


class GroupingQuerySet(models.QuerySet["Grouping"]):
    def kept(self) -> "GroupingQuerySet":
        """Those that a current record states, and that no administrator has stopped."""
        return self.filter(is_used=True, records__gt=0).order_by("pk")


class Grouping(models.Model):
    """`name` is the first heading seen. Later headings join it if they fold to that, or have its `meaning`."""

    key = models.BigIntegerField(unique=True)
    name = models.CharField(max_length=120)
    meaning = models.CharField(max_length=20, blank=True)
    is_used = models.BooleanField(default=True)
    # How many current records state it.
    records = models.BigIntegerField(default=0)

    objects = GroupingQuerySet.as_manager()

    def __str__(self) -> str:
        return grouping_label(self.name)

    @staticmethod
    def key_for(name: str) -> int:
        return key_of("grouping", folded(name))

    @property
    def is_inspector(self) -> bool:
        return self.name == INSPECTOR


class GroupValue(models.Model):
    """One district, or one inspector, as first spelt. A blank `text` says that a person took the value away."""

    grouping = models.ForeignKey(Grouping, on_delete=models.PROTECT, related_name="values")
    key = models.BigIntegerField(unique=True)
    text = models.CharField(max_length=200, blank=True)
    # How many current records have it.
    records = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.text

    @staticmethod
    def key_for(grouping: str, text: str) -> int:
        return key_of(folded(grouping), folded(text))


def kept_groupings() -> list[str]:
    return list(Grouping.objects.kept().values_list("name", flat=True))


def values_of(grouping: str) -> models.QuerySet[GroupValue]:
    """Those that a current record has."""
    return GroupValue.objects.filter(grouping__key=Grouping.key_for(grouping), records__gt=0).exclude(text="")


def has_any_value(grouping: str) -> models.Q:
    """The condition on an `Inspection` that it states the grouping."""
    return models.Q(group_ids__regex=f",({'|'.join(map(str, values_of(grouping).values_list('pk', flat=True)))}),")


def has_value(grouping: str, value: str) -> models.Q:
    """The condition on an `Inspection`. Of a team, each must have signed."""
    keys = {GroupValue.key_for(grouping, name) for name in members(grouping, value)}
    known = GroupValue.objects.filter(key__in=keys, grouping__is_used=True).exclude(text="")
    ids = list(known.values_list("pk", flat=True))
    return models.Q(*(("group_ids__contains", f",{pk},") for pk in ids)) if len(ids) == len(keys) else models.Q(pk=0)
