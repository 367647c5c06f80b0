"""The kept groupings and their values. A record refers to its values by id, in `group_ids`."""

from django.db import models

from inspections.groups.names import INSPECTOR, grouping_label
from inspections.keys import key_of
from inspections.tabular.text import spaceless

MOST_GROUPINGS = 30


class GroupingQuerySet(models.QuerySet["Grouping"]):
    def kept(self) -> "GroupingQuerySet":
        """The groupings that occur in a current record and that no administrator has turned off."""
        return self.filter(is_used=True, records__gt=0).order_by("pk")


class Grouping(models.Model):
    """`name` is the first heading seen. Later headings match it by normalised text or by `meaning`.

    A heading that proved to be another grouping's has a row with no records, whose `meaning` is that one's `reference`.
    """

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
        return key_of("grouping", spaceless(name))

    @property
    def is_inspector(self) -> bool:
        return self.name == INSPECTOR

    @property
    def reference(self) -> str:
        return f"={self.pk}"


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
        return key_of(spaceless(grouping), spaceless(text))


class JoinedName(models.Model):
    """A user's decision that `name` is the same group as `into`. Its `key` is made like a `GroupValue`'s."""

    key = models.BigIntegerField(unique=True)
    grouping = models.CharField(max_length=120)
    name = models.CharField(max_length=200)
    into = models.CharField(max_length=200)

    def __str__(self) -> str:
        return f"{self.name} → {self.into}"


class NamePair(models.Model):
    key = models.BigIntegerField(unique=True)
    grouping = models.CharField(max_length=120)
    name = models.CharField(max_length=200)
    into = models.CharField(max_length=200)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.name}, {self.into}"

    @staticmethod
    def key_for(grouping: str, *names: str) -> int:
        """The same whichever name comes first."""
        return key_of(spaceless(grouping), *sorted(map(spaceless, names)))


class DistinctNames(NamePair):
    """A user's decision that two similar names are different groups."""


class NameOffer(NamePair):
    """Two names that look like one group, with the evidence. Each refresh of the fleet derives them again."""

    # The cranes that stand under both names, and under each.
    shared_cranes = models.PositiveIntegerField()
    name_cranes = models.PositiveIntegerField()
    into_cranes = models.PositiveIntegerField()
    are_alike = models.BooleanField()
    # About when one name took the other's place, if it did.
    changed_on = models.DateField(null=True)


def waiting_offers() -> models.QuerySet[NameOffer]:
    return NameOffer.objects.exclude(key__in=DistinctNames.objects.values("key"))


def kept_groupings() -> list[str]:
    return list(Grouping.objects.kept().values_list("name", flat=True))


def values_of(grouping: str) -> models.QuerySet[GroupValue]:
    """The grouping's values that occur in a current record."""
    return GroupValue.objects.filter(grouping__key=Grouping.key_for(grouping), records__gt=0).exclude(text="")
