import json
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from inspections.brakelogs.channels import channel, place_name
from inspections.brakelogs.limits import LimitCheck
from inspections.brakelogs.models import Hoist, SensorLog
from mining.brakes.diagnosis.faults import Fault, fault_for, label_name
from mining.brakes.diagnosis.rulebook import LABORATORY, Rulebook
from mining.brakes.training.options import PretreatOptions
from mining.trees.models import TreeRun
from qizhongjixie.files.storage import read_file
from qizhongjixie.messages import Message

TRUSTED_ACCURACY = 0.8


class Pretreatment(models.Model):
    """Statistics of some logs after cleaning, and the settings with which a model is then trained on them."""

    hoist = models.ForeignKey(Hoist, on_delete=models.CASCADE, related_name="pretreatments")
    options = models.JSONField()
    fingerprint = models.CharField(max_length=64, unique=True)
    file = models.FileField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"pretreatment {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("brakes:pretreatment", args=[self.pk])

    @property
    def settings(self) -> PretreatOptions:
        return PretreatOptions(**self.options)

    @cached_property
    def report(self) -> dict[str, Any]:
        return json.loads(read_file(str(self.file)))


class BrakeModel(models.Model):
    """One version of a hoist's model. Its tree, comparison and rules are its run's."""

    hoist = models.ForeignKey(Hoist, on_delete=models.CASCADE, related_name="brake_models")
    version = models.PositiveIntegerField()
    # Set on one version at most, which the unique index holds on every database.
    active_for = models.OneToOneField(Hoist, null=True, on_delete=models.SET_NULL, related_name="+")
    pretreatment = models.ForeignKey(Pretreatment, on_delete=models.CASCADE, related_name="brake_models")
    run = models.OneToOneField(TreeRun, on_delete=models.PROTECT, related_name="brake_model")
    stored_rulebook = models.TextField()  # JSON as text: MySQL's own type would alter a threshold's last digit
    accuracy = models.FloatField(null=True)
    baseline = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["hoist", "version"], name="one_brake_model_a_version")]

    def __str__(self) -> str:
        return str(self.name)

    def get_absolute_url(self) -> str:
        return reverse("brakes:model", args=[self.pk])

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook.from_json(json.loads(self.stored_rulebook))

    @property
    def name(self) -> Message:
        return model_name(self)

    @cached_property
    def has_lost_logs(self) -> bool:
        """Whether it was trained on a log that has since been withdrawn, moved or deleted."""
        logs = self.pretreatment.settings.logs
        return self.hoist.logs.current().filter(pk__in=logs).count() < len(logs)

    @property
    def is_weak(self) -> bool:
        """Whether held-out readings give no good reason to trust it."""
        return self.accuracy is None or self.accuracy <= self.baseline or self.accuracy < TRUSTED_ACCURACY


def active_model(hoist: Hoist) -> BrakeModel | None:
    return BrakeModel.objects.filter(active_for=hoist).first()


def rulebook_of(model: BrakeModel | None) -> Rulebook:
    return model.rulebook if model else LABORATORY


def model_name(model: BrakeModel | None) -> Message:
    if model:
        return Message("Model version %(version)s", version=model.version)
    return Message("The paper's laboratory model")


def model_json(model: BrakeModel | None) -> dict[str, Any]:
    rulebook = rulebook_of(model)
    return {
        "name": "Trained model" if model else str(model_name(None)),
        "nodes": rulebook.nodes,
        "leaves": len(rulebook.rules),
        "accuracy": model.accuracy if model else None,
        "trained_on_withdrawn_log": bool(model and model.has_lost_logs),
        "normal_labels": rulebook.normal_labels,
        "rules": [rule.to_json() for rule in rulebook.rules],
    }


class Diagnosis(models.Model):
    """What a model and the limits make of each reading of one log. A growing feed has only the first three fields."""

    log = models.OneToOneField(SensorLog, on_delete=models.CASCADE, related_name="diagnosis")
    model = models.ForeignKey(BrakeModel, null=True, on_delete=models.RESTRICT, related_name="diagnoses")
    basis = models.CharField(max_length=64)  # of the model, the limits and the hoist's setup
    counts = models.JSONField(default=dict)  # of readings, by status
    verdicts = models.FileField()  # arrays by reading
    digest = models.FileField()  # what the log's page shows first: its parts, and its channels' envelopes

    def __str__(self) -> str:
        return f"diagnosis of log {self.log_id}"


class Timeline(models.Model):
    """How far a hoist's dated readings have been judged, and where that leaves it. Times are ticks."""

    hoist = models.OneToOneField(Hoist, on_delete=models.CASCADE, related_name="timeline")
    basis = models.CharField(max_length=64, blank=True)
    stale_from = models.BigIntegerField(null=True)  # readings have come or gone between these two
    stale_until = models.BigIntegerField(null=True)
    checkpoint = models.BinaryField(default=b"")  # at the last reading
    figures = models.FileField()  # of the readings after the last section; none while a feed adds to them

    def __str__(self) -> str:
        return f"timeline of hoist {self.hoist_id}"


class Section(models.Model):
    """A judged stretch of a timeline. Judging can resume after it; `timeline.cuts.Cut` explains its times."""

    timeline = models.ForeignKey(Timeline, on_delete=models.CASCADE, related_name="sections")
    end = models.BigIntegerField()
    level = models.PositiveSmallIntegerField()
    seen_until = models.BigIntegerField()
    next_from = models.BigIntegerField()
    checkpoint = models.BinaryField()
    figures = models.FileField()  # its trend points and its stops
    stops = models.PositiveIntegerField()
    safety_stops = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["timeline", "end"], name="one_section_an_end")]

    def __str__(self) -> str:
        return f"section to {self.end}"


class Sighting(models.Model):
    """Readings with one fault, over one limit, or from a dead sensor.

    `first` and `last` are ticks: milliseconds since 1970 or, in an undated log, positions.
    """

    hoist = models.ForeignKey(Hoist, on_delete=models.CASCADE, related_name="%(class)ss")
    dated = models.BooleanField(default=False)
    place = models.CharField(max_length=10, blank=True)
    label = models.CharField(max_length=200, blank=True)
    channel = models.CharField(max_length=200, blank=True)
    side = models.CharField(max_length=5, blank=True)
    limit = models.FloatField(null=True)
    peak = models.FloatField(null=True)
    first = models.BigIntegerField()
    last = models.BigIntegerField()
    first_row = models.PositiveIntegerField()
    last_row = models.PositiveIntegerField()
    started = models.DateTimeField(null=True)
    ended = models.DateTimeField(null=True)
    readings = models.PositiveIntegerField()
    standing = models.BooleanField(default=False)  # nothing sound has been measured since

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.title)

    @property
    def trouble(self) -> tuple[str, str, str, str]:
        return self.place, self.label, self.channel, self.side

    @property
    def status(self) -> str:
        return "fault" if self.label else "unknown" if self.limit is None else "alarm"

    @property
    def title(self) -> Message:
        if self.label:
            return label_name(self.label)
        if self.limit is None or self.peak is None:
            return Message("Dead sensor: %(name)s", name=channel(self.channel).name)
        return LimitCheck(self.channel, self.side, self.limit).describe(self.peak)

    @property
    def peak_over_limit(self) -> float | None:
        return None if self.limit is None else self.peak

    @property
    def place_name(self) -> Message:
        return place_name(self.place)

    @property
    def fault(self) -> Fault | None:
        return fault_for(self.label)


class Acknowledgement(Sighting):
    """An episode as a person saw it. Episodes are recomputed often, but acknowledgements are kept."""

    log = models.ForeignKey(SensorLog, null=True, on_delete=models.SET_NULL, related_name="acknowledgements")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    note = models.CharField(max_length=500, blank=True)


class Episode(Sighting):
    """An episode of the hoist's timeline or of an undated log. `log` holds its first reading."""

    log = models.ForeignKey(SensorLog, on_delete=models.CASCADE, related_name="episodes")
    direction = models.SmallIntegerField(default=1)  # -1 where a lower peak is worse
    moment = models.DateTimeField(db_index=True)  # when it ended or, without times, when its log arrived
    acknowledgement = models.ForeignKey(Acknowledgement, null=True, on_delete=models.SET_NULL, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["hoist", "first"])]

    def get_absolute_url(self) -> str:
        return f"{reverse('brakes:log', args=[self.log_id])}?episode={self.pk}"

    @property
    def identity(self) -> tuple[tuple[str, str, str, str], int]:
        return self.trouble, self.first
