import io
from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ParseError

from inspections.models import Understanding, Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.preview.summary import Preview
from inspections.tabular.answers import Option
from inspections.uploads.preview.serializers import ChangeSerializer, DowntimeSerializer, EffectsSerializer
from qizhongjixie.api.fields import MessageField, StrictSerializer, texts_field, username_field
from qizhongjixie.api.parsing import StorableJSONParser
from qizhongjixie.jobs.api import JobSerializer
from qizhongjixie.jobs.models import Job


def _answer_field(option: Option) -> serializers.Field:
    choices, about = list(option.choices), f"As `{option.flag} {option.argument}`: {option.help}."
    if option.takes_pairs:
        value = serializers.ChoiceField(choices) if choices else serializers.CharField(max_length=200, allow_blank=True)
        return serializers.DictField(child=value, required=False, help_text=about)
    if option.argument:
        return serializers.ListField(child=serializers.CharField(), required=False, help_text=about)
    return serializers.ChoiceField(choices, required=False)


class AnswersSerializer(StrictSerializer):
    """How to read a file. Each choice of a question, and each remedy of a problem, is one of these.

    They are the options of `analyze`: `--word X=fail` is `{"words": {"X": "fail"}}`.
    """

    def get_fields(self) -> dict[str, serializers.Field]:
        return {name: _answer_field(option) for name, option in SheetAnswers.options().items()}

    def validate(self, attrs: dict[str, Any]) -> SheetAnswers:
        return SheetAnswers(**attrs)

    def to_representation(self, instance: SheetAnswers | dict[str, Any]) -> dict[str, Any]:
        return instance.to_json() if isinstance(instance, SheetAnswers) else instance


class NewUploadSerializer(StrictSerializer):
    file = serializers.FileField()
    answers = serializers.CharField(required=False, allow_blank=True, help_text='As JSON: {"dates": "day-first"}')

    def validate_answers(self, text: str) -> SheetAnswers:
        try:
            data = StorableJSONParser().parse(io.BytesIO(text.encode() or b"{}"))
        except ParseError as error:
            raise serializers.ValidationError(error.detail) from None
        return AnswersSerializer().run_validation(data)


class PlaceSerializer(serializers.Serializer):
    file = serializers.CharField()
    sheet = serializers.CharField()
    row = serializers.IntegerField(help_text="0 for a whole sheet.")
    column = serializers.CharField()
    letter = serializers.CharField(help_text="The column's letter, where one cell is meant.")


class ChoiceSerializer(serializers.Serializer):
    text = MessageField(source="label")
    answers = AnswersSerializer()


class QuestionSerializer(serializers.Serializer):
    key = serializers.CharField()
    text = MessageField()
    count = serializers.IntegerField(help_text="The cells or rows that raise it.")
    places = PlaceSerializer(many=True)
    choices = ChoiceSerializer(many=True)


class ProblemSerializer(serializers.Serializer):
    text = MessageField()
    place = PlaceSerializer()
    remedy = AnswersSerializer(help_text="Empty if only mending the file will do.")


class SkippedSerializer(serializers.Serializer):
    place = PlaceSerializer()
    reason = MessageField()
    text = serializers.CharField()


class ColumnSerializer(serializers.Serializer):
    key = serializers.CharField()
    letter = serializers.CharField()
    heading = serializers.CharField()
    field = serializers.CharField(help_text="What it is read as. Empty while in question.")
    samples = texts_field()


class WordSerializer(serializers.Serializer):
    word = serializers.CharField()
    reading = serializers.CharField(help_text="Empty while in question.")
    count = serializers.IntegerField()


class TableSerializer(serializers.Serializer):
    place = serializers.CharField()
    layout = serializers.CharField()
    table_kind = serializers.CharField(help_text="`breakdown`, `measurement` or `register`; empty for inspections.")
    header_row = serializers.IntegerField()
    rows = serializers.IntegerField()
    inspections = serializers.IntegerField()
    remembered = serializers.BooleanField(help_text="The sender's earlier answers for these headings were used.")
    columns = ColumnSerializer(many=True)
    words = WordSerializer(many=True)


class PreviewSerializer(serializers.Serializer):
    """What was understood of a file. Each list holds only its first entries; the counts are whole."""

    ready = serializers.BooleanField(help_text="There is no question and no problem.")
    inspections = serializers.IntegerField()
    questions = QuestionSerializer(many=True)
    problems = ProblemSerializer(many=True)
    problem_count = serializers.IntegerField()
    tables = TableSerializer(many=True)
    table_count = serializers.IntegerField()
    skipped = SkippedSerializer(many=True)
    skipped_count = serializers.IntegerField()
    notes = serializers.ListField(child=MessageField())
    record_kinds = texts_field(help_text="The kinds of record that the file holds. The answer `kind` changes them.")
    kept_columns = texts_field(
        help_text="The headings of the columns and labels that are kept to group by. A changed heading is followed by "
        "→ and its grouping."
    )
    lists_only_defects = serializers.BooleanField()
    encodings = texts_field(help_text="Those in which text files were read.")
    hidden_rows = serializers.IntegerField(help_text="Rows that are hidden in the file, and imported.")


class UploadSerializer(serializers.ModelSerializer):
    """For a draft, the four counts say what importing it would do."""

    url = serializers.HyperlinkedIdentityField("api:uploads-detail")
    user = username_field()
    kinds = serializers.DictField(child=serializers.IntegerField(), help_text="Its distinct records, by kind.")
    has_older_reading = serializers.BooleanField(help_text="An older reader read it, and it can be read again.")
    job: Any = serializers.HyperlinkedRelatedField("api:jobs-detail", read_only=True, allow_null=True)

    class Meta:
        model = Upload
        fields: tuple[str, ...] = (
            *("id", "url", "name", "size", "checksum", "status", "user", "created_at", "job"),
            *("new", "same", "changed", "duplicates", "has_older_reading", "kinds"),
        )


class UploadDetailSerializer(UploadSerializer):
    answers = AnswersSerializer()
    preview = serializers.SerializerMethodField(
        help_text="Null until the file has been read, and for an inspector who did not send it."
    )
    changes = ChangeSerializer(
        source="understanding.changes", many=True, allow_null=True, help_text="The first that differ from stored ones."
    )
    downtime = serializers.SerializerMethodField(help_text="Null unless the file has breakdowns.")
    effects = EffectsSerializer(
        source="understanding.effects",
        allow_null=True,
        help_text="Null unless this is a draft that is ready, of a file that is not in use already.",
    )

    class Meta(UploadSerializer.Meta):
        fields = (*UploadSerializer.Meta.fields, "answers", "preview", "changes", "effects", "downtime")

    def to_representation(self, instance: Upload) -> dict[str, Any]:
        data = super().to_representation(instance)
        if instance.shows_cells_to(self.context["request"].user):
            return data
        return data | {"answers": {}, "preview": None, "changes": None, "effects": None}

    @extend_schema_field(DowntimeSerializer(allow_null=True))
    def get_downtime(self, upload: Upload) -> Any:
        summary = upload.understanding.summary if hasattr(upload, "understanding") else {}
        return DowntimeSerializer(summary).data if "downtime_hours" in summary else None

    @extend_schema_field(PreviewSerializer(allow_null=True))
    def get_preview(self, upload: Upload) -> Any:
        understood: Understanding | None = getattr(upload, "understanding", None)
        return understood and PreviewSerializer(Preview.from_json(understood.preview)).data


class UploadJobSerializer(JobSerializer):
    upload = serializers.SerializerMethodField()

    class Meta(JobSerializer.Meta):
        fields = (*JobSerializer.Meta.fields, "upload")  # type: ignore[assignment]

    def get_upload(self, job: Job) -> str:
        """Where the draft and its questions are, should the job fail."""
        path = reverse("api:uploads-detail", args=[job.arguments["upload_id"]])
        return self.context["request"].build_absolute_uri(path)
