"""Each series' state and projection, which can always be derived again."""

from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspections.keys import key_of
from inspections.measurements.models import Subject
from inspections.measurements.terms import KEY_RANGE
from inspections.measurements.wording import DOUBT_NAMES, LIMIT_SOURCE_NAMES, NOMINAL_SOURCE_NAMES
from mining.fleet.models import CraneState
from mining.wear import wording

NEAR_DAYS = 90


def line_id(crane_id: int, subject: int) -> int:
    """A series' id, stable across refreshes so that links keep working."""
    return key_of(str(crane_id), str(subject)) % KEY_RANGE


class State(models.TextChoices):
    OVER = "over", _("Over its limit")
    NEAR = "near", _("Near its limit")
    IN_DOUBT = "in_doubt", _("In doubt")
    NO_LIMIT = "no_limit", _("No limit set")
    UNPROVEN = "unproven", _("Needs nominal")
    WITHIN = "within", _("Within its limit")


class WearQuerySet(models.QuerySet["WearLine"]):
    def in_service(self) -> "WearQuerySet":
        return self.filter(models.Exists(CraneState.objects.in_service().filter(pk=models.OuterRef("crane_id"))))

    def over_limit(self) -> "WearQuerySet":
        return self.in_service().filter(stored_state=State.OVER)

    def near_limit(self) -> "WearQuerySet":
        """The most pressing first."""
        soon = timezone.localdate() + timedelta(days=NEAR_DAYS)
        return self.in_service().filter(stored_state=State.WITHIN, alert_on__lte=soon).order_by("alert_on", "pk")

    def in_doubt(self) -> "WearQuerySet":
        return self.in_service().filter(stored_state=State.IN_DOUBT)

    def unproven(self) -> "WearQuerySet":
        return self.in_service().filter(is_unproven__in=[True])

    def without_limit(self) -> "WearQuerySet":
        return self.in_service().filter(stored_state=State.NO_LIMIT)


class WearLine(Subject):
    """One series: a crane's values of one quantity at one position. The projection is of the part now fitted."""

    id = models.BigIntegerField(primary_key=True)
    crane_id = models.BigIntegerField(db_index=True)
    code = models.CharField(_("equipment code"), max_length=410)
    # As `FoundItem.plain_key` has it.
    item = models.CharField(max_length=200)
    # Never NEAR, which depends on today's date, nor UNPROVEN, which NEAR overrides.
    stored_state = models.CharField(max_length=10, choices=State.choices)
    doubt = models.CharField(max_length=10, choices=DOUBT_NAMES, blank=True)
    value = models.FloatField()
    bound = models.SmallIntegerField(default=0)
    measured_on = models.DateField(null=True)
    measurements = models.PositiveIntegerField()
    replaced_on = models.DateField(null=True)
    direction = models.SmallIntegerField()
    nominal = models.FloatField(null=True)
    nominal_source = models.CharField(max_length=10, choices=NOMINAL_SOURCE_NAMES, blank=True)
    limit = models.FloatField(null=True)
    limit_source = models.CharField(max_length=10, choices=LIMIT_SOURCE_NAMES, blank=True)
    # The limit is a share of a nominal value that is only assumed, or that is unknown.
    limit_is_assumed = models.BooleanField()
    lacks_nominal = models.BooleanField()
    # It is within its limit only on the assumption that the part was new when first measured.
    is_unproven = models.BooleanField(default=False)
    is_nearly_at_limit = models.BooleanField()
    # The share of the way from the nominal value to the limit that it has gone.
    used = models.FloatField(null=True)
    # As `engine.wear.Outlook` has it.
    outlook = models.CharField(max_length=10)
    # Of the fitted line, on `measured_on`.
    level = models.FloatField(null=True)
    limit_date = models.DateField(null=True)
    earliest = models.DateField(null=True)
    latest = models.DateField(null=True)
    # When the line meets the limit, where the wear is not clear enough for an interval.
    rough_date = models.DateField(null=True)
    # The day from which it may be at its limit.
    alert_on = models.DateField(null=True)
    # Of its quantity's values in the whole fleet, as a share of the allowance. Null without a fitted line.
    scatter = models.FloatField(null=True)
    # Sorts all series, the most pressing first.
    turn = models.CharField(max_length=60)

    objects = WearQuerySet.as_manager()
    # Given by `listings.with_cranes`.
    crane: CraneState

    class Meta:
        indexes = [
            *(models.Index(fields=["stored_state", field, "id"]) for field in ("alert_on", "turn")),
            models.Index(fields=["turn", "id"]),
            models.Index(fields=["is_unproven", "turn", "id"]),
            models.Index(fields=["quantity"]),
        ]

    def __str__(self) -> str:
        return f"{self.code} {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("wear:series", args=[self.crane_id, self.subject])

    @property
    def state(self) -> State:
        is_soon = self.alert_on and self.alert_on <= timezone.localdate() + timedelta(days=NEAR_DAYS)
        if is_soon and self.stored_state == State.WITHIN:
            return State.NEAR
        return State.UNPROVEN if self.is_unproven else State(self.stored_state)

    @property
    def sentence(self) -> str:
        return wording.sentence(self)

    @property
    def outlook_sentence(self) -> str:
        return wording.outlook(self)
