"""The uploaded records. They are the truth: all else can be derived from them again."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Phrase
from inspections.keys import folded, key_of
from inspections.language.attributes import VERDICT_NAMES
from inspections.language.kinds import RECORD_KIND_NAMES, RecordKind
from inspections.records.families import INSPECTION, by_family, family_of, one_family
from inspections.search.models import records_written
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.bulk import in_parts
from qizhongjixie.translations import say

FIRST_READER = 1
# The first to read a breakdown's time, downtime and part, registers and measurements.
FIRST_READER_OF_DETAILS = 3
# Raise it when files would be read otherwise than before: their uploads are then offered for reading again.
READER = 4
# A change of more records than this counts as a change of everything.
MOST_TOUCHED = 5_000
KEPT_CHANGES = 10_000


def _text(label: Any = None) -> models.CharField:
    # The database's own default lets an import leave out the columns that its file lacks.
    return models.CharField(label, max_length=200, blank=True, default="", db_default="")


def _ids() -> models.TextField:
    return models.TextField(blank=True, default="", db_default="")


def verdict_name(verdict: str | None) -> str:
    """The name of one of the four verdicts; any other is its own name."""
    return say(VERDICT_NAMES[verdict]) if verdict in VERDICT_NAMES else verdict or ""


@dataclass
class Touched:
    """What the change under way has touched so far, by the ids of records and of `Equipment`."""

    everything: bool = False
    records: set[int] = field(default_factory=set)
    codes: set[int] = field(default_factory=set)
    moves_repeats: bool = False

    def add(self, record_ids: Collection[int]) -> None:
        self.everything |= len(self.records) + len(record_ids) > MOST_TOUCHED
        if not self.everything:
            self.records.update(map(int, record_ids))


class RecordsState(models.Model):
    """The one row that every change to the records locks. Whatever was derived from an older version is stale."""

    version = models.BigIntegerField(default=0)
    # The current records of every kind, in all and by kind.
    inspections = models.BigIntegerField(default=0)
    kinds = models.JSONField(default=dict)
    changed_at = models.DateTimeField(default=timezone.now)

    # Given by `changing_records`.
    touched: Touched

    def __str__(self) -> str:
        return f"version {self.version}"

    @classmethod
    def now(cls) -> "RecordsState":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @property
    def has_inspections(self) -> bool:
        return INSPECTION in by_family(self.kinds)

    def count_in(self, kinds: Mapping[str, int]) -> None:
        """Add records that come into use, or with counts below 0 take away those that go."""
        totals = Counter(self.kinds)
        totals.update(kinds)
        self.kinds, self.inspections = dict(+totals), totals.total()


class Change(models.Model):
    """What one version of the records changed. A version that has no row may have changed everything."""

    version = models.BigIntegerField(primary_key=True)
    made_at = models.DateTimeField(default=timezone.now)
    # The ids of `Equipment`, and of the records that name none.
    codes = models.JSONField()
    without_crane = models.JSONField()
    records = models.PositiveIntegerField()
    # How many records of each kind it touched.
    kinds = models.JSONField(default=dict)
    # It puts into or out of use a file whose rows other files may have too.
    moves_repeats = models.BooleanField()

    def __str__(self) -> str:
        return f"version {self.version}"


@contextmanager
def changing_records(*, saying_what: bool = False) -> Iterator[RecordsState]:
    """The transaction for any change to records or to how they are read. One runs at a time.

    With `saying_what`, the caller promises that the state's `touched` will hold all that reads otherwise afterwards.
    """
    with transaction.atomic():
        # An upsert takes the row's lock even when the row is new; two plain inserts could deadlock on MySQL.
        target = ["id"] if transaction.get_connection().features.supports_update_conflicts_with_target else None
        RecordsState.objects.bulk_create(
            [RecordsState(pk=1)], update_conflicts=True, update_fields=["changed_at"], unique_fields=target
        )
        state = RecordsState.now()
        state.version += 1
        state.touched = Touched(everything=not saying_what)
        yield state
        state.save()
        if not state.touched.everything:
            _note_change(state.version, state.touched)


def _note_change(version: int, touched: Touched) -> None:
    stored = Inspection.objects.values_list("pk", "equipment", "record_kind")
    rows = [row for part in in_parts(sorted(touched.records)) for row in stored.filter(pk__in=part)]
    Change.objects.filter(version__lte=version - KEPT_CHANGES).delete()
    Change.objects.create(
        version=version,
        codes=sorted(touched.codes | {code for _pk, code, _kind in rows if code}),
        without_crane=[pk for pk, code, _kind in rows if not code],
        records=len(rows) + len(touched.codes),
        kinds=Counter(kind for _pk, _code, kind in rows),
        moves_repeats=touched.moves_repeats,
    )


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
        return reverse("reports:crane", args=[self.merged_into_id or self.pk])


class Upload(models.Model):
    """A file, or one inspection typed into the form, which has no file."""

    class Status(models.TextChoices):
        DRAFT = "draft", _("Not imported yet")
        IMPORTED = "imported", _("Imported")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    name = models.CharField(max_length=255)
    file = models.FileField(blank=True)
    size = models.BigIntegerField(default=0)
    checksum = models.CharField(max_length=64, blank=True, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.DRAFT)
    answers = models.JSONField(default=dict)
    # Shared by the files that were chosen together.
    batch = models.UUIDField(null=True, db_index=True)
    job = models.ForeignKey("jobs.Job", null=True, on_delete=models.SET_NULL, related_name="+")

    # The records' version at import. Of two versions of an inspection, the later upload's is current.
    sequence = models.BigIntegerField(null=True)
    # Of all that was read from the file, to tell a repeat from a re-reading with other answers.
    reading_key = models.BigIntegerField(null=True)
    reader = models.PositiveSmallIntegerField(default=READER, db_default=FIRST_READER)
    # The identity that a correction takes back, because it changes the report number, crane or date.
    retracts = models.BigIntegerField(null=True)
    lists_only_defects = models.BooleanField(default=False)
    new = models.PositiveIntegerField(default=0)
    same = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    duplicates = models.PositiveIntegerField(default=0)
    # How many of the new, same and changed records are of each kind.
    kinds = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("uploads:detail", args=[self.pk])

    @property
    def inspection_count(self) -> int:
        return self.new + self.same + self.changed

    @property
    def families(self) -> dict[str, int]:
        return by_family(self.kinds)

    @property
    def family(self) -> str:
        return one_family(self.kinds)

    @property
    def has_older_reading(self) -> bool:
        return self.status == Upload.Status.IMPORTED and bool(self.checksum) and self.reader < READER

    def shows_cells_to(self, user: Any) -> bool:
        """A file has every inspector's name, and whatever was not kept, such as phone numbers."""
        return self.user_id == user.pk or user.can(Ability.OVERSEE)

    def imported_twin(self) -> "Upload | None":
        """Another upload of the very same bytes that is in use."""
        twins = Upload.objects.filter(checksum=self.checksum, status=Upload.Status.IMPORTED).exclude(pk=self.pk)
        return twins.first() if self.checksum else None


class Understanding(models.Model):
    """What was last understood of an upload's file. Kept apart, as MySQL cannot sort rows that carry large JSON."""

    upload = models.OneToOneField(Upload, primary_key=True, on_delete=models.CASCADE, related_name="understanding")
    preview = models.JSONField()
    is_ready = models.BooleanField()
    # The first inspections that differ from stored ones, and the commonest findings with their places.
    changes = models.JSONField(default=list)
    findings = models.JSONField(default=list)
    # As `uploads.preview.summary.Summary`.
    summary = models.JSONField(default=dict)
    # What importing a draft will do, as `uploads.preview.effects.Effects`.
    effects = models.JSONField(null=True)
    # The sheets that have a `Drawing`, as `uploads.preview.drawings.Tab`.
    tabs = models.JSONField(default=list)

    def __str__(self) -> str:
        return str(self.upload)


class Drawing(models.Model):
    """Some rows of one of the `Understanding.tabs`, each cell with what it was taken for.

    It has every filled row from `first_row` to `last_row`, or to the end if that is null. One that starts at 0 has
    the headings and the rows in question, from all over the sheet.
    """

    understanding = models.ForeignKey(Understanding, on_delete=models.CASCADE, related_name="drawings")
    tab = models.PositiveSmallIntegerField()
    first_row = models.PositiveIntegerField()
    last_row = models.PositiveIntegerField(null=True)
    sheet = models.JSONField()

    def __str__(self) -> str:
        return f"from row {self.first_row}"


class RememberedAnswers(models.Model):
    """Corrections that apply to the same person's next file with the same headings."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="+")
    signature = models.CharField(max_length=64)
    answers = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["user", "signature"], name="one_memory_for_sender_and_layout"),)

    def __str__(self) -> str:
        return self.signature


class Sourced(models.Model):
    """Where in an upload something stands. `file` names a member of a zip, and is otherwise empty."""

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

    # As `groups.coding` writes them: the values that its own row states, and those that all rows about it give it.
    stated_ids = _ids()
    group_ids = _ids()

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
        """It has a breakdown's details. So has planned maintenance in a log of repairs, which is a self-check."""
        numbers = (self.start_time, self.downtime_hours, self.cost)
        return any((self.mechanism, self.part, self.description, self.action)) or numbers != (None, None, None)

    @property
    def has_results(self) -> bool:
        """Whether it speaks of the ten attributes at all."""
        return self.family == INSPECTION and not self.is_from_a_log

    @property
    def is_statutory(self) -> bool:
        return self.record_kind == RecordKind.STATUTORY

    def other_versions(self) -> InspectionQuerySet:
        """Also the one before or after a correction of the report number, crane or date."""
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
        """By whoever gave this version or one that it replaces, so that no correction locks the uploader out."""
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
        return key_of(field, folded(text))


class Repeat(Sourced):
    """A row that says again what a stored inspection says. It keeps that inspection if its own upload is withdrawn."""

    inspection = models.ForeignKey(Inspection, on_delete=models.PROTECT, related_name="repeats")
    # It repeats an earlier row of its own upload.
    is_duplicate = models.BooleanField()
    stated_ids = _ids()

    def __str__(self) -> str:
        return f"row {self.row}"


class Alias(models.Model):
    """While `upload` is in use, a row whose own identity is `key` is a version of the inspection `identity`.

    So an inspection keeps its identity, and the decisions about it, when a file corrects its crane or date.
    """

    upload = models.ForeignKey(Upload, on_delete=models.PROTECT, related_name="+")
    key = models.BigIntegerField(db_index=True)
    identity = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.key} is {self.identity}"


class Cancellation(Sourced):
    """A row marked as cancelled. It takes its inspection out of use, until a later upload has that inspection."""

    identity = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"row {self.row}"


class Withdrawal(models.Model):
    """A person's withdrawal of one inspection. It holds for the versions that were uploaded before `sequence`."""

    inspection = models.OneToOneField(Inspection, on_delete=models.PROTECT, related_name="+")
    sequence = models.BigIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.inspection)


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
        """By its own report. A status goes before the words of the finding and of the verdict."""
        return self.is_closed or (not self.status and (self.phrase.rectified or self.inspection.rectified))
