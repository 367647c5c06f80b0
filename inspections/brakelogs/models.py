import datetime
import hashlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspections.brakelogs.channels import channel, place_name
from inspections.brakelogs.limits import DEFAULT_LIMITS, Bounds, Setup
from inspections.tabular.text import spaceless
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say

if TYPE_CHECKING:
    from inspections.brakelogs.readings import Readings

LONGEST_NAME = 120
_USUAL = Setup()
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.UTC)
_TICK = datetime.timedelta(milliseconds=1)


def _user() -> Any:
    return models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")


class HoistQuerySet(models.QuerySet["Hoist"]):
    def named(self, name: str) -> "HoistQuerySet":
        return self.filter(key=Hoist.key_for(name))


class Hoist(models.Model):
    name = models.CharField(_("name"), max_length=LONGEST_NAME)
    key = models.CharField(max_length=64, unique=True, editable=False)
    applied_below = models.FloatField(_("Applied at or below (MPa)"), default=_USUAL.applied_below)
    released_above = models.FloatField(_("Released at or above (MPa)"), default=_USUAL.released_above)
    shoes_per_disc = models.PositiveSmallIntegerField(_("Shoes on each disc"), default=_USUAL.shoes_per_disc)
    last_model_version = models.PositiveIntegerField(default=0, editable=False)  # never reused, even if deleted
    era = models.PositiveIntegerField(default=0, editable=False)  # how often its loggers' clock has been set back
    healthy_from = models.DateTimeField(null=True, editable=False)
    healthy_to = models.DateTimeField(null=True, editable=False)

    objects = HoistQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **options: Any) -> None:
        self.key = self.key_for(self.name)
        super().save(*args, **options)

    def get_absolute_url(self) -> str:
        return reverse("brakes:hoist", args=[self.pk])

    @staticmethod
    def key_for(name: str) -> str:
        return digest(spaceless(name))

    @property
    def setup(self) -> Setup:
        return Setup(self.applied_below, self.released_above, self.shoes_per_disc)

    @property
    def limits(self) -> dict[str, Bounds]:
        return DEFAULT_LIMITS | {limit.feature: Bounds(limit.lowest, limit.highest) for limit in self.own_limits.all()}

    def channels(self, latest: int | None = None) -> list[str]:
        """The keys of the channels in this hoist's logs, or in only the `latest` few logs."""
        layouts = list(self.logs.current().values_list("column_names", flat=True)[:latest])
        return _channels_among(name for names in reversed(layouts) for name in names)

    def lock(self) -> None:
        """Locks the hoist's row until the transaction ends, and reloads its fields."""
        try:
            self.refresh_from_db(from_queryset=Hoist.objects.select_for_update())
        except Hoist.DoesNotExist:
            raise Refusal(Message("Hoist %(hoist)s has been deleted.", hoist=self.name)) from None


class Limit(models.Model):
    """A hoist's own bounds for one feature, which replace the default ones."""

    hoist = models.ForeignKey(Hoist, on_delete=models.CASCADE, related_name="own_limits")
    feature = models.CharField(max_length=200)
    lowest = models.FloatField(null=True)
    highest = models.FloatField(null=True)

    def __str__(self) -> str:
        return self.feature


class KnownTag(models.Model):
    """What a user has said that one of the historian's tags measures."""

    hoist = models.ForeignKey(Hoist, on_delete=models.CASCADE, related_name="known_tags")
    key = models.CharField(max_length=64, unique=True)  # a digest of its hoist and its name
    name = models.CharField(max_length=200)
    field = models.CharField(max_length=60)  # such as `clearance_3 (μm)`
    level = models.FloatField()  # its values' typical size, for checking a remembered unit

    def __str__(self) -> str:
        return self.name


class LogUpload(models.Model):
    """A file on its way through the preview. Once imported, it is its log's original."""

    hoist = models.ForeignKey(Hoist, on_delete=models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    file = models.FileField()
    answers = models.JSONField(default=dict)
    headings = models.CharField(max_length=64, blank=True)  # a digest, to find answers for later files
    preview = models.JSONField(null=True)
    log = models.ForeignKey("SensorLog", null=True, on_delete=models.CASCADE, related_name="uploads")
    replaces = models.ForeignKey("SensorLog", null=True, on_delete=models.SET_NULL, related_name="+")
    user = _user()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("brakes:preview", args=[self.pk])


class SensorLogQuerySet(models.QuerySet["SensorLog"]):
    def current(self) -> "SensorLogQuerySet":
        """Those not withdrawn, the latest readings first."""
        return self.filter(withdrawn=False).order_by("-moment", "-pk")


class SensorLog(models.Model):
    """The readings of one file or, growing as they come, of consecutive API batches."""

    hoist = models.ForeignKey(Hoist, on_delete=models.CASCADE, related_name="logs")
    name = models.CharField(max_length=255, blank=True)  # empty for a feed of batches
    fingerprint = models.CharField(max_length=64, db_index=True)
    size = models.PositiveIntegerField()
    started = models.DateTimeField(null=True)
    ended = models.DateTimeField(null=True)
    moment = models.DateTimeField()  # the time of its last reading or, if undated, of its arrival
    dated = models.BooleanField(default=False)  # only then is it part of the hoist's timeline
    silent_after = models.DateTimeField(null=True)  # when a feed's next batch becomes overdue
    era = models.PositiveIntegerField(default=0)  # `Hoist.era` at its first reading
    column_names = models.JSONField(default=list)
    summaries = models.BooleanField(default=False)
    label = models.CharField(max_length=200, blank=True)  # the heading of its fault label
    label_names = models.JSONField(default=dict)  # by heading
    notes = models.JSONField(default=list)
    withdrawn = models.BooleanField(default=False)
    user = _user()

    objects = SensorLogQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["hoist", "moment"])]

    def __str__(self) -> str:
        return say(self.title)

    def get_absolute_url(self) -> str:
        return reverse("brakes:log", args=[self.pk])

    @property
    def title(self) -> Message:
        if self.name:
            return Message("%(name)s", name=self.name)
        return Message("API batches to %(time)s", time=f"{timezone.localtime(self.moment):%Y-%m-%d %H:%M}")

    def twin(self) -> "SensorLog | None":
        """Another file in use that has the same readings."""
        return (
            self.hoist.logs.current().filter(fingerprint=self.fingerprint).exclude(name="").exclude(pk=self.pk).first()
        )

    def overlaps(self, other: "SensorLog") -> bool:
        if not (self.started and self.ended and other.started and other.ended):
            return False
        return self.started <= other.ended and other.started <= self.ended

    @property
    def is_feed(self) -> bool:
        return not self.name

    def channels(self) -> list[str]:
        return _channels_among(self.column_names)

    def readings(self, channels: Iterable[str] | None = None) -> "Readings":
        """All of the log, or at least these channels with its rows, times and shoes."""
        from inspections.brakelogs.loading import load_log

        return load_log(self, channels)


class StoredColumn(models.Model):
    """A file for each column of an uploaded log, so that a chart of one channel reads no other."""

    log = models.ForeignKey(SensorLog, on_delete=models.CASCADE, related_name="columns")
    name = models.CharField(max_length=220)
    file = models.FileField()

    def __str__(self) -> str:
        return self.name


class Block(models.Model):
    """Consecutive readings of a feed, stored row by row, so that adding a batch rewrites little."""

    log = models.ForeignKey(SensorLog, on_delete=models.CASCADE, related_name="blocks", db_index=False)
    first = models.PositiveIntegerField()
    stop = models.PositiveIntegerField()
    ended = models.BigIntegerField(null=True)  # milliseconds since 1970
    records = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["log", "stop", "ended"])]

    def __str__(self) -> str:
        return f"readings {self.first + 1} to {self.stop}"


class Batch(models.Model):
    """Remembers where an API batch went, so that sending it again adds nothing."""

    key = models.CharField(max_length=64, unique=True)
    fingerprint = models.CharField(max_length=64)
    log = models.ForeignKey(SensorLog, on_delete=models.CASCADE, related_name="batches")
    first = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.key


class LabelSpan(models.Model):
    """An engineer's label for the readings `first` to `last` of a log, counted from 0. A later span wins."""

    log = models.ForeignKey(SensorLog, on_delete=models.CASCADE, related_name="spans")
    first = models.PositiveIntegerField()
    last = models.PositiveIntegerField()
    label = models.CharField(max_length=80)
    place = models.CharField(max_length=10, blank=True)
    user = _user()

    def __str__(self) -> str:
        return say(self.title)

    @property
    def title(self) -> Message:
        return Message(
            "Label %(label)s (%(place)s) for readings %(first)s to %(last)s of %(log)s",
            label=self.label,
            place=place_name(self.place),
            first=self.first + 1,
            last=self.last + 1,
            log=self.log.title,
        )


class Adjustment(models.Model):
    """The clearance of one shoe, or of all, was reset."""

    hoist = models.ForeignKey(Hoist, on_delete=models.CASCADE, related_name="adjustments")
    place = models.CharField(max_length=10, blank=True)
    at = models.DateTimeField()
    user = _user()

    def __str__(self) -> str:
        return say(self.title)

    @property
    def title(self) -> Message:
        time = f"{timezone.localtime(self.at):%Y-%m-%d %H:%M}"
        place = place_name(self.place)
        return Message(
            "Clearance adjusted on %(time)s (%(hoist)s, %(place)s)", time=time, hoist=self.hoist.name, place=place
        )


def digest(*parts: object) -> str:
    """A hash for use as a unique key. Unlike text, it compares alike under every database collation."""
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()


def _channels_among(names: Iterable[str]) -> list[str]:
    keys = [name for name in dict.fromkeys(names) if not name.startswith("@")]
    return sorted(keys, key=lambda key: channel(key).order)


def moment_of(time: Any) -> datetime.datetime:
    """A reading's datetime64, or its milliseconds since 1970, as a UTC datetime."""
    return _EPOCH + _TICK * int(time if isinstance(time, int) else time.astype("M8[ms]").view("i8"))


def ticks_of(moment: datetime.datetime) -> int:
    """Milliseconds since 1970."""
    return (moment - _EPOCH) // _TICK
