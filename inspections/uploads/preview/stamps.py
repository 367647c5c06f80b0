"""Detects a stale preview page: one whose draft has had its answers changed since. Answers are not audited."""

from functools import partial

from inspections.models import Understanding, Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.preview.summary import Preview
from inspections.uploads.drafts import lock_draft
from inspections.uploads.preview.answers import answer_details, answer_values, setting_names
from inspections.uploads.preview.form import CorrectionsForm, field_name
from qizhongjixie.accounts.stale import Shared, Values
from qizhongjixie.accounts.trail import Detail, Details


def shared_answers(upload: Upload) -> Shared:
    """The answers, and the settings that follow from them."""

    def read() -> Values:
        given = SheetAnswers.from_json(Upload.objects.values_list("answers", flat=True).get(pk=upload.pk))
        understood = Understanding.objects.filter(upload=upload).only("preview").first()
        if understood is None:
            return answer_values(given)
        return CorrectionsForm(None, Preview.from_json(understood.preview), given).shown_values()

    def details() -> Details:
        return answer_details() | {field_name(name): Detail(label) for name, label in setting_names().items()}

    return Shared("", read, partial(lock_draft, upload), details)
