from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from mining.fleet.defects.states import State
from mining.fleet.serializers import ClosureSerializer
from mining.letters.closings import MOST_DEFECTS
from mining.letters.forms import FORMATS
from mining.letters.models import Batch, ClosedDefect, Closing, Letter, Line, Reply, ReplyFile
from mining.letters.models.letters import SHOWN
from mining.letters.progress import added_up, tallies
from mining.letters.replies.preview import Outcome
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.fields import CountsField, MessageField, StrictSerializer, username_field
from qizhongjixie.pages.paging import LARGEST_ID


def _job() -> Any:
    return serializers.HyperlinkedRelatedField("api:jobs-detail", read_only=True, allow_null=True)


class LetterChoiceSerializer(StrictSerializer):
    period = serializers.CharField(required=False, help_text="2026, 2026-Q3, 2026-09 or 12m.")
    date_from = serializers.DateField(required=False)
    date_to = serializers.DateField(required=False)
    group = serializers.CharField(required=False, help_text="As in `owner:Acme` or `District:East|maker:Acme`.")
    show = serializers.ChoiceField(SHOWN, required=False)


class NewBatchSerializer(LetterChoiceSerializer):
    issuer = serializers.CharField(max_length=200)
    contact = serializers.CharField(max_length=300, required=False, allow_blank=True)
    prefix = serializers.CharField(max_length=20, required=False, allow_blank=True)
    issued_on = serializers.DateField(required=False, help_text="By default today.")
    reply_by = serializers.DateField(required=False, allow_null=True)
    language = serializers.ChoiceField([code for code, _ in settings.LANGUAGES], required=False)
    format = serializers.ChoiceField([code for code, _ in FORMATS], default="pdf")
    stamp = serializers.CharField(required=False, help_text="The preview's. If given, other defects are refused.")
    token = serializers.UUIDField(required=False, help_text="The same token again gives the same batch.")


class LetterPreviewSerializer(serializers.Serializer):
    letters = serializers.IntegerField()
    defects = serializers.IntegerField()
    hazards = serializers.IntegerField()
    without_owner = serializers.IntegerField()
    without_deadline = serializers.IntegerField()
    undated = serializers.IntegerField(help_text="Left out of the period for want of a date.")
    stamp = serializers.CharField()


class TallySerializer(serializers.Serializer):
    closed = serializers.IntegerField()
    open = serializers.IntegerField()
    changed = serializers.IntegerField(help_text="Their inspections were corrected or withdrawn.")
    open_hazards = serializers.IntegerField()


class BatchSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:letters-batch")
    user = username_field()
    scope = serializers.SerializerMethodField()
    is_drawn = serializers.BooleanField(source="archive")
    job = _job()

    class Meta:
        model = Batch
        fields = (
            *("id", "url", "user", "created_at", "scope", "show", "issuer", "contact", "issued_on", "reply_by"),
            *("language", "format", "letter_count", "defect_count", "without_owner", "is_drawn", "job"),
        )

    def get_scope(self, batch: Batch) -> dict[str, str] | None:
        """Null if it names an inspector, unless the caller may see figures by inspector."""
        is_hidden = batch.scope.names_an_inspector and not self.context["request"].user.can(Ability.OVERSEE)
        return None if is_hidden else batch.parameters


class BatchDetailSerializer(BatchSerializer):
    progress = serializers.SerializerMethodField()

    class Meta(BatchSerializer.Meta):
        fields = (*BatchSerializer.Meta.fields, "progress")  # type: ignore[assignment]

    @extend_schema_field(TallySerializer)
    def get_progress(self, batch: Batch) -> dict[str, int]:
        return added_up(tallies(batch).values())._asdict()


class LetterSerializer(serializers.ModelSerializer):
    progress = TallySerializer()

    class Meta:
        model = Letter
        fields = ("id", "number", "owner", "defect_count", "hazard_count", "progress")
        extra_kwargs = {"owner": {"help_text": "Empty for the list of defects that have no owner."}}


class LetterLineSerializer(serializers.ModelSerializer):
    equipment_code = serializers.CharField(source="crane_code")
    state = serializers.ChoiceField([state.value for state in State])

    class Meta:
        model = Line
        fields = (
            *("reference", "inspection", "phrase", "equipment_code", "report_no", "found_on", "wording", "clause"),
            *("deadline", "is_major", "state"),
        )


class NewReplySerializer(StrictSerializer):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)


class ReplyFileSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:letters-reply-file")

    class Meta:
        model = ReplyFile
        fields = ("name", "url")


class ReplySerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:letters-reply")
    user = username_field()
    files = ReplyFileSerializer(many=True)
    job = _job()

    class Meta:
        model = Reply
        fields = ("id", "url", "user", "created_at", "files", "is_read", "job")


class ReplyVerdictSerializer(serializers.Serializer):
    reference = serializers.CharField(source="row.reference")
    file = serializers.CharField(source="row.source")
    row = serializers.IntegerField(source="row.number")
    outcome = serializers.ChoiceField(Outcome.values)
    reason = MessageField()


class ReplyDetailSerializer(ReplySerializer):
    problems = serializers.ListField(child=MessageField())
    counts = CountsField(source="preview.counts")
    stamp = serializers.CharField(source="preview.stamp")
    rows = ReplyVerdictSerializer(source="preview.verdicts", many=True)

    class Meta(ReplySerializer.Meta):
        fields = (*ReplySerializer.Meta.fields, "problems", "counts", "stamp", "rows")  # type: ignore[assignment]


class ReplyStampSerializer(StrictSerializer):
    stamp = serializers.CharField(default="", help_text="The preview's. If given, other defects are refused.")
    accept = serializers.ListField(
        child=serializers.CharField(), default=list, max_length=MOST_DEFECTS, help_text="References of held rows."
    )


class DefectKeySerializer(StrictSerializer):
    inspection = serializers.IntegerField(min_value=1, max_value=LARGEST_ID)
    phrase = serializers.IntegerField(min_value=1, max_value=LARGEST_ID)


class NewClosingSerializer(ClosureSerializer):
    defects = serializers.ListField(child=DefectKeySerializer(), min_length=1, max_length=MOST_DEFECTS)


class ClosingSerializer(serializers.ModelSerializer):
    url = serializers.HyperlinkedIdentityField("api:letters-closing")
    user = username_field()

    class Meta:
        model = Closing
        fields = ("id", "url", "user", "created_at", "reply", "defect_count", "undone_at")


class ClosingDefectSerializer(serializers.ModelSerializer):
    is_in_force = serializers.SerializerMethodField()

    class Meta:
        model = ClosedDefect
        fields = ("inspection", "phrase", "is_in_force", "is_accepted")

    def get_is_in_force(self, closed: ClosedDefect) -> bool:
        return closed.closure_id is not None


class ClosingDetailSerializer(ClosingSerializer):
    defects = ClosingDefectSerializer(many=True)

    class Meta(ClosingSerializer.Meta):
        fields = (*ClosingSerializer.Meta.fields, "defects")  # type: ignore[assignment]
