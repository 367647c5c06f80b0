"""What a draft's page must have shown, for its answers or its import to be taken. Answers are not audited."""

from functools import partial

from inspections.models import Understanding, Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.preview import Preview
from inspections.uploads.drafts import lock_draft
from inspections.uploads.preview.answers import answer_details, answer_values
from inspections.uploads.preview.form import CorrectionsForm
from qizhongjixie.accounts.stale import Shared, Values


def shared_answers(upload: Upload) -> Shared:
    return Shared("", lambda: answer_values(_given(upload)), partial(lock_draft, upload), answer_details)


def shared_preview(upload: Upload) -> Shared:
    """The answers, and the settings that follow from them."""

    def read() -> Values:
        given, understood = _given(upload), Understanding.objects.filter(upload=upload).only("preview").first()
        if understood is None:
            return answer_values(given)
        return CorrectionsForm(None, Preview.from_json(understood.preview), given).shown_values()

    return shared_answers(upload)._replace(read=read)


def _given(upload: Upload) -> SheetAnswers:
    return SheetAnswers.from_json(Upload.objects.values_list("answers", flat=True).get(pk=upload.pk))
