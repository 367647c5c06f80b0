"""The records of every kind, with their cranes and findings."""

from typing import Any

from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Phrase
from inspections.keys import key_of
from inspections.language.attributes import VERDICT_NAMES
from inspections.language.record_kinds import RECORD_KIND_NAMES, RecordKind
from inspections.models.uploads import Upload
from inspections.records.families import INSPECTION, family_of
from inspections.search.models import records_written
from inspections.tabular.text import spaceless
from qizhongjixie.translations import say


def _text(label: Any = None) -> models.CharField:
    # The database's own default lets an import leave out the columns that its file lacks.
    return models.CharField(label, max_length=200, blank=True, default="", db_default="")


def id_list_field() -> models.TextField:
    return models.TextField(blank=True, default="", db_default="")


def verdict_name(verdict: str | None) -> str:
    """The name of one of the four verdicts; any other is its own name."""
    return say(VERDICT_NAMES[verdict]) if verdict in VERDICT_NAMES else verdict or ""


class Equipment(models.Model):
    """A crane. Its owner, type and maker are those of its latest inspection."""

    key = models.BigIntegerField(unique=True)
    code = models.CharField(_("equipment code"), max_length=410)
    retired_on = models.DateField(_("retired on"), null=True, blank=True)
    # Always a crane that is not itself merged, so one step reaches it.
    merged_into = models.ForeignKey("self", null=True, blank=True, on_delete=models.PROTECT, related_name="aliases")

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("fleet:crane", args=[self.merged_into_id or self.pk])


class Sourced(models.Model):
    """The file, sheet and row that something came from. `file` names a member of a zip, and is otherwise empty."""

    upload = models.ForeignKey(Upload, on_delete=models.PROTECT)
    file = models.CharField(max_length=255, blank=True, default="", db_default="")
    sheet = _text()
    row = models.PositiveIntegerField()

    class Meta:
        abstract = True


class Checklist(models.Model):
    """The items that a form lists, as phrase ids in its order."""

    key = models.BigIntegerField(unique=True)
    phrases = models.JSONField()

    def __str__(self) -> str:
        return f"{len(self.phrases)} items"


class InspectionQuerySet(models.QuerySet["Inspection"]):
    def current(self) -> "InspectionQuerySet":
        return self.filter(is_current=True)

    def of_crane(self, crane_id: int) -> "InspectionQuerySet":
        aliases = Equipment.objects.filter(merged_into=crane_id).values_list("pk", flat=True)
        return self.filter(equipment__in=[crane_id, *aliases])

    def update(self, **values: Any) -> int:
        with transaction.atomic(savepoint=False):
            records_written(self.values_list("pk", flat=True))
            return super().update(**values)

    def count_by_kind(self) -> dict[str, int]:
        return dict(self.values_list("record_kind").annotate(models.Count("pk")))

    def with_defects(self) -> "InspectionQuerySet":
        defects = Finding.objects.filter(phrase__is_defect=True).select_related("phrase").order_by("pk")
        return self.prefetch_related(models.Prefetch("findings", defects, to_attr="defects"))


class Inspection(Sourced):
    """One version of a record of any kind, as uploaded. Versions share an `identity`, and at most one is current."""

    identity = models.BigIntegerField(db_index=True)
    content = models.BigIntegerField()
    is_current = models.BooleanField(default=True, db_default=True)
    replaces = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+", db_index=False)

    equipment = models.ForeignKey(Equipment, null=True, on_delete=models.PROTECT, related_name="inspections")
    report_no = _text(_("report number"))
    equipment_code = _text(_("equipment code"))
    registration_code = _text(_("registration code"))
    certificate_no = _text(_("certificate number"))
    internal_no = _text(_("internal number"))
    owner = _text(_("owner"))
    maker = _text(_("maker"))
    equipment_type = _text(_("crane type"))
    capacity = _text(_("rated capacity"))
    span = _text(_("span"))
    made_on = models.DateField(_("made on"), null=True, blank=True)
    crane_name = _text(_("everyday name"))
    location = _text(_("plant or workshop"))
    use_status = _text(_("status in the register"))
    is_out_of_use = models.BooleanField(default=False, db_default=False)

    date = models.DateField(_("inspection date"), null=True, blank=True, db_index=True)
    kind = _text(_("kind of inspection"))
    is_reinspection = models.BooleanField(default=False, db_default=False)
    verdict = _text(_("verdict"))
    verdict_text = _text(_("verdict as typed"))
    deadline = models.DateField(_("rectification deadline"), null=True, blank=True)
    next_due = models.DateField(_("next inspection date"), null=True, blank=True)
    record_kind = models.CharField(_("kind of record"), max_length=12, default="statutory", db_default="statutory")
    reinspection_result = _text(_("re-inspection result"))
    # The verdict or the re-inspection result says that the defects have since been fixed.
    rectified = models.BooleanField(default=False, db_default=False)

    # Of a breakdown. Its part is also its finding, which places it in the catalogue.
    start_time = models.TimeField(_("start time"), null=True, blank=True)
    downtime_hours = models.FloatField(_("downtime in hours"), null=True, blank=True)
    mechanism = _text(_("mechanism"))
    part = _text(_("failed part"))
    description = models.TextField(_("description"), blank=True, default="", db_default="")
    action = models.TextField(_("action taken"), blank=True, default="", db_default="")
    cost = models.FloatField(_("cost"), null=True, blank=True)

    # A `State` letter for each attribute, as the sheet says it. Which are defective follows from the findings.
    results = models.CharField(max_length=10)
    # No cell says that an attribute passed: the report lists defects, and only fails to mention the rest.
    passes_inferred = models.BooleanField(default=False, db_default=False)
    checklist = models.ForeignKey(Checklist, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    # A `State` letter for each item of the checklist.
    item_results = models.TextField(blank=True, default="", db_default="")

    # Ids of group values: those that its own row states, and those from all the rows about it. See `groups.value_ids`.
    stated_ids = id_list_field()
    group_ids = id_list_field()

    objects = InspectionQuerySet.as_manager()

    class Meta:
        db_table = "xcjy_data"

    def __str__(self) -> str:
        return self.report_no or f"#{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("inspections:detail", args=[self.pk])

    @property
    def verdict_name(self) -> str:
        return verdict_name(self.verdict)

    @property
    def record_kind_name(self) -> str:
        return say(RECORD_KIND_NAMES[self.record_kind])

    @property
    def family(self) -> str:
        return family_of(self.record_kind)

    @property
    def crane_code(self) -> str:
        return self.equipment_code or self.registration_code or self.certificate_no or self.internal_no

    @property
    def is_from_a_log(self) -> bool:
        """Whether it has a breakdown's details. So does planned maintenance in a repair log (a self-check)."""
        numbers = (self.start_time, self.downtime_hours, self.cost)
        return any((self.mechanism, self.part, self.description, self.action)) or numbers != (None, None, None)

    @property
    def has_results(self) -> bool:
        """Whether this kind of record has results for the ten attributes."""
        return self.family == INSPECTION and not self.is_from_a_log

    @property
    def is_statutory(self) -> bool:
        return self.record_kind == RecordKind.STATUTORY

    def other_versions(self) -> InspectionQuerySet:
        """The record's other versions, including those across a correction of its report number, crane or date."""
        corrections = Inspection.objects.filter(upload__in=Upload.objects.filter(retracts=self.identity))
        renamed = [self.replaces_id or 0, *corrections.values_list("pk", flat=True)]
        return Inspection.objects.filter(models.Q(identity=self.identity) | models.Q(pk__in=renamed)).exclude(
            pk=self.pk
        )

    def first_version(self) -> "Inspection":
        """This version; or, if it is a hand correction, the row of a file or the typed entry that it goes back to."""
        version = self
        while version.replaces and not version.upload.checksum:
            version = version.replaces
        return version

    def may_be_changed_by(self, user: Any) -> bool:
        """Anyone who supplied this version or an earlier one, so a correction never locks the uploader out."""
        version: Inspection | None = self
        while version and not user.can_change(version.upload.user_id):
            version = version.replaces
        return version is not None

    def original(self) -> "Inspection | None":
        """For a re-inspection, the inspection that it follows up: the crane's latest one up to that day."""
        if not self.is_reinspection:
            return None
        earlier = Inspection.objects.current().filter(is_reinspection=False, record_kind=self.record_kind)
        if self.date:
            earlier = earlier.filter(date__lte=self.date)
        if self.equipment:
            earlier = earlier.of_crane(self.equipment.merged_into_id or self.equipment.pk)
        elif self.report_no:
            earlier = earlier.filter(report_no=self.report_no, equipment=None)
        else:
            return None
        return earlier.order_by("date", "pk").last()


class Finding(models.Model):
    inspection = models.ForeignKey(Inspection, on_delete=models.PROTECT, related_name="findings")
    phrase = models.ForeignKey(Phrase, on_delete=models.PROTECT, related_name="findings")
    row = models.PositiveIntegerField()
    # What its own ledger row says has become of it, and whether that says it was put right.
    status = _text()
    is_closed = models.BooleanField(default=False, db_default=False)

    def __str__(self) -> str:
        return str(self.phrase)

    @property
    def is_put_right(self) -> bool:
        """Whether its own report says it was rectified. A status overrides the finding's and verdict's words."""
        return self.is_closed or (not self.status and (self.phrase.rectified or self.inspection.rectified))


class KnownValue(models.Model):
    """An owner, crane type or verdict that was ever imported, so that a list of choices reads no inspection."""

    FIELDS = ("owner", "equipment_type", "verdict_text")

    key = models.BigIntegerField(unique=True)
    field = models.CharField(max_length=20, db_index=True)
    text = models.CharField(max_length=200)

    def __str__(self) -> str:
        return self.text

    @staticmethod
    def key_for(field: str, text: str) -> int:
        return key_of(field, spaceless(text))
