"""Each crane's state, which can always be derived again."""

import json
from calendar import monthrange
from collections.abc import Mapping
from datetime import date, timedelta
from enum import IntEnum
from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.models import verdict_name
from inspections.tabular.text import spaceless

if TYPE_CHECKING:
    from mining.fleet.models.defects import OpenDefect


DUE_SOON_DAYS = 90


def is_past(day: date | None) -> bool:
    return day is not None and day < timezone.localdate()


def due_soon_period() -> tuple[date, date]:
    today = timezone.localdate()
    return today, today + timedelta(days=DUE_SOON_DAYS)


class Standing(models.TextChoices):
    IN_SERVICE = "in_service", _("In service")
    RETIRED = "retired", _("Retired")


class Alert(models.TextChoices):
    """What a crane's verdicts say beyond its list of defects."""

    FAILED = "failed", _("Failed, and still in service")
    ATTENTION = "attention", _("Needs attention")


class Concern(IntEnum):
    """The most serious reason to attend to a crane, leaving out reasons that depend on today's date."""

    NONE = 0
    NO_DUE_DATE = 1
    NEVER_INSPECTED = 2
    ATTENTION = 3
    OVER_LIMIT = 4
    FAILED = 5
    HAZARD = 6


IN_SERVICE = models.Q(standing=Standing.IN_SERVICE)
# The lists that do not depend on the day. On SQLite a plain `=False` becomes NOT, which no index serves.
CRANES_THAT_ARE = {
    "in_service": IN_SERVICE,
    "retired": models.Q(standing=Standing.RETIRED),
    "failed": IN_SERVICE & models.Q(alert=Alert.FAILED),
    "attention": IN_SERVICE & models.Q(alert=Alert.ATTENTION),
    "inspected": IN_SERVICE & models.Q(is_inspected=True),
    "no_latest_verdict": IN_SERVICE & models.Q(is_inspected=True, last_verdict=""),
    "never_inspected": IN_SERVICE & models.Q(is_inspected__in=[False]),
    "registered": models.Q(standing__in=Standing.values, is_registered__in=[True]),
    "not_registered": IN_SERVICE & models.Q(is_registered__in=[False]),
    "retired_with_hazards": models.Q(standing=Standing.RETIRED, concern=Concern.HAZARD),
}


class CraneQuerySet(models.QuerySet["CraneState"]):
    def in_service(self) -> "CraneQuerySet":
        return self.filter(IN_SERVICE)

    def in_group(self, group: Mapping[str, str]) -> "CraneQuerySet":
        """Cranes in this group, going by their latest records and their age today."""
        if not group:
            return self.all()
        from mining.fleet.lists import search

        return search.of_cranes(self, "pk", search.in_group(group))

    def late(self) -> "CraneQuerySet":
        return self.in_service().filter(due_on__lt=timezone.localdate())

    def due_soon(self) -> "CraneQuerySet":
        return self.in_service().filter(due_on__range=due_soon_period())

    def failed(self) -> "CraneQuerySet":
        return self.filter(CRANES_THAT_ARE["failed"])

    def needing_attention(self) -> "CraneQuerySet":
        return self.filter(CRANES_THAT_ARE["attention"])

    def self_checks_stopped(self) -> "CraneQuerySet":
        return self.in_service().filter(self_check_due__lt=timezone.localdate())

    def never_inspected(self) -> "CraneQuerySet":
        return self.filter(CRANES_THAT_ARE["never_inspected"])

    def registered(self) -> "CraneQuerySet":
        return self.filter(CRANES_THAT_ARE["registered"])

    def not_registered(self) -> "CraneQuerySet":
        return self.filter(CRANES_THAT_ARE["not_registered"])

    def missing_from_register(self) -> "CraneQuerySet":
        """Cranes that are not in the register. Empty if the site has no register."""
        return self.not_registered() if CraneState.objects.registered().exists() else self.none()

    def retired_with_hazards(self) -> "CraneQuerySet":
        """Cranes retired only by a register, not by a person, whose major hazards therefore stay listed."""
        return self.filter(CRANES_THAT_ARE["retired_with_hazards"])


class CraneState(models.Model):
    """A crane that has records of any kind. Its id is that of its `Equipment`."""

    id = models.BigIntegerField(primary_key=True)
    code = models.CharField(_("equipment code"), max_length=410)
    name = models.CharField(_("everyday name"), max_length=200, blank=True, default="")
    location = models.CharField(_("plant or workshop"), max_length=200, blank=True, default="")
    is_registered = models.BooleanField(default=False)
    standing = models.CharField(max_length=10, choices=Standing.choices)
    # No person has retired it, but a register has it out of use.
    is_retired_by_register = models.BooleanField(default=False)
    # A `Concern`. Null for a retired crane, unless a major hazard of it is still listed.
    concern = models.PositiveSmallIntegerField(null=True)
    # The first day on which a measured part may reach its limit, and the last of any precursor's window.
    worn_on = models.DateField(null=True)
    watched_until = models.DateField(null=True)
    # Its chance of a breakdown in 30 days. `inspect_next.order.note_signs` copies these three here.
    breakdown_risk = models.FloatField(null=True)
    equipment_type = models.CharField(_("crane type"), max_length=200)
    owner = models.CharField(_("owner"), max_length=200)
    maker = models.CharField(_("maker"), max_length=200)
    made_on = models.DateField(null=True)
    # A line of JSON for each kept grouping and its value; and all its groups as `group_keys.keys_of` writes them.
    kept_groups = models.TextField(blank=True, default="")
    group_keys = models.TextField(blank=True, default="")
    # It has a statutory inspection or re-inspection at which something was inspected.
    is_inspected = models.BooleanField(default=False)
    inspections = models.PositiveIntegerField()
    last_date = models.DateField(null=True)
    last_verdict = models.CharField(max_length=200)
    # That verdict was adverse, but its own report or a re-inspection has since passed the crane.
    has_passed_since = models.BooleanField(default=False)
    alert = models.CharField(max_length=10, choices=Alert.choices, blank=True)
    # The verdict behind the alert, and its day. It is blank for a visit at which nothing was inspected.
    alert_verdict = models.CharField(max_length=200, blank=True)
    alert_date = models.DateField(null=True)
    due_on = models.DateField(null=True)
    last_self_check = models.DateField(null=True)
    # After this day its self-checks count as stopped.
    self_check_due = models.DateField(null=True)
    open_defects = models.PositiveIntegerField()
    open_hazards = models.PositiveIntegerField()
    # Open defects that name no item of the catalogue, any of which could be a major hazard.
    ungraded_defects = models.PositiveIntegerField(default=0)
    # Null after a merge until the next refresh, with no record to forecast from, or if the forecast is withheld.
    risk = models.FloatField(null=True)
    # As `forecast.risk.Risks` has them.
    reasons = models.JSONField(null=True)
    # [phrase, times found on this crane] for each item.
    check_first = models.JSONField(null=True)

    objects = CraneQuerySet.as_manager()
    # Given by `labels.with_advice`.
    why: list
    checks: list
    still_open: list["OpenDefect"]
    # Given by `inspect_next.reasons.with_reasons`.
    priority: str
    causes: list

    class Meta:
        # With the id, which breaks ties and which SQLite adds by itself only to an automatic key.
        indexes = [
            *(
                models.Index(fields=["standing", field, "id"])
                for field in (
                    "code",
                    "last_date",
                    "due_on",
                    "open_defects",
                    "self_check_due",
                    "worn_on",
                    "watched_until",
                )
            ),
            *(
                models.Index(fields=["standing", field, "code", "id"])
                for field in ("alert", "is_inspected", "is_registered")
            ),
            # Covers the filters of "Inspect next", so that it skips other cranes without reading their rows.
            models.Index(fields=["standing", "risk", "id", "due_on", "concern"]),
            models.Index(fields=["concern", "risk", "id", "due_on"]),
            *(models.Index(fields=["concern", field, "id"]) for field in ("open_hazards", "breakdown_risk")),
        ]

    def __str__(self) -> str:
        return f"{self.name} ({self.code})" if self.has_own_name else self.code

    def get_absolute_url(self) -> str:
        return reverse("fleet:crane", args=[self.pk])

    @property
    def has_own_name(self) -> bool:
        return spaceless(self.name) not in ("", spaceless(self.code))

    @property
    def groups(self) -> dict[str, str]:
        """Its value in each kept grouping that any of its records states."""
        return dict(json.loads(line) for line in self.kept_groups.split("\n") if line)

    @property
    def whereabouts(self) -> str:
        return " · ".join(filter(None, (self.location, self.owner, self.equipment_type)))

    @property
    def known_open_defects(self) -> int | None:
        """The number of open defects, or None if it is 0 only because the crane was never inspected."""
        return self.open_defects if self.open_defects or self.is_inspected else None

    @property
    def known_open_hazards(self) -> int | None:
        """The number of open hazards. None instead of 0 if there is an ungraded defect, an alert or no inspection."""
        is_in_doubt = self.ungraded_defects or self.has_failed or self.needs_attention or not self.is_inspected
        return self.open_hazards or (None if is_in_doubt else 0)

    @property
    def is_retired(self) -> bool:
        return self.standing == Standing.RETIRED

    @property
    def is_late(self) -> bool:
        return not self.is_retired and is_past(self.due_on)

    @property
    def verdict_name(self) -> str:
        return verdict_name(self.last_verdict)

    @property
    def due_text(self) -> str:
        """The month; or the day, where a report names one before the month's end."""
        if not self.due_on:
            return ""
        is_whole_month = self.due_on.day == monthrange(self.due_on.year, self.due_on.month)[1]
        return self.due_on.isoformat()[: 7 if is_whole_month else 10]

    @property
    def alert_verdict_name(self) -> str:
        return verdict_name(self.alert_verdict) or gettext("Nothing was inspected")

    @property
    def has_failed(self) -> bool:
        return not self.is_retired and self.alert == Alert.FAILED

    @property
    def needs_attention(self) -> bool:
        return not self.is_retired and self.alert == Alert.ATTENTION

    @property
    def self_checks_have_stopped(self) -> bool:
        return not self.is_retired and is_past(self.self_check_due)
