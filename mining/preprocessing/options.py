"""The parameters of preprocessing. The defaults change nothing that was found."""

from dataclasses import dataclass, field

from django.db import models
from django.utils.translation import gettext_lazy as _

from qizhongjixie.storable import Storable


class Level(models.TextChoices):
    """What the columns of an analysis are."""

    ATTRIBUTE = "attribute", _("By attribute (the ten sections of an inspection)")
    ITEM = "item", _("By item (each particular fault)")


class Kinds(models.TextChoices):
    """A dataset is of one kind of record. Breakdowns, measurements and the register are in none."""

    LEADING = "", _("Statutory inspections, or self-checks if there are none")
    STATUTORY = "statutory", _("Statutory inspections")
    SELF_CHECK = "self-check", _("Self-checks")


class Duplicates(models.TextChoices):
    EXACT = "exact", _("Remove exact duplicates only")
    SAME_DAY = "same_day", _("Also keep just one inspection for each crane and day, the last uploaded")


class Missing(models.TextChoices):
    KEEP = "keep", _("Keep them as not tested")
    DROP = "drop", _("Drop the inspection")
    FILL = "fill", _("Fill the categorical table with the commonest value")


class Verdicts(models.TextChoices):
    ALL = "all", _("All verdicts")
    P1_P2 = "p1_p2", _("Only the two verdicts that ask for rectification")


@dataclass(frozen=True)
class Options(Storable):
    date_from: str = ""
    date_to: str = ""
    equipment_types: list[str] = field(default_factory=list)
    owners: list[str] = field(default_factory=list)
    # For each kept grouping, the groups to take.
    groups: dict[str, list[str]] = field(default_factory=dict)
    uploads: list[int] = field(default_factory=list)
    record_kind: str = Kinds.LEADING.value
    reinspections: bool = False
    duplicates: str = Duplicates.EXACT.value
    # Each inner list has the keys of items that are to count as one.
    merged_items: list[list[str]] = field(default_factory=list)
    ignored_items: list[str] = field(default_factory=list)
    attributes_left_out: list[str] = field(default_factory=list)
    rare_below: int = 0
    missing: str = Missing.KEEP.value
    verdicts: str = Verdicts.ALL.value

    @property
    def filters_inspections(self) -> bool:
        return any((self.date_from, self.date_to, self.owners, self.equipment_types, self.groups))
