"""Remembers a sender's answers for their next file with the same layout. They never override the sheet."""

from django.db.models import QuerySet

from inspections.models import RememberedAnswers, Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.preview.summary import MOST_WORDS, Preview, TablePreview
from inspections.reader.records import DATE_FIELDS
from inspections.tabular.text import spaceless


def recall(upload: Upload, signature: str) -> SheetAnswers | None:
    stored = _of_sender(upload).filter(signature=signature).first()
    return SheetAnswers.from_json(stored.answers) if stored else None


def remember(upload: Upload, preview: Preview) -> None:
    """Saves the answers for the sender, even if an administrator gave them. Commands have no sender."""
    answers = SheetAnswers.from_json(upload.answers).memorable()
    if upload.user_id is None or not answers:
        return
    for table in preview.tables:
        if own := _concerning(table, answers):
            merged = (recall(upload, table.signature) or SheetAnswers()) | own
            RememberedAnswers.objects.update_or_create(
                user_id=upload.user_id, signature=table.signature, defaults={"answers": merged.to_json()}
            )


def used_in(upload: Upload, preview: Preview) -> QuerySet[RememberedAnswers]:
    return _of_sender(upload).filter(signature__in={table.signature for table in preview.tables if table.remembered})


def _of_sender(upload: Upload) -> QuerySet[RememberedAnswers]:
    return RememberedAnswers.objects.filter(user=upload.user_id or 0).order_by("pk")


def _concerning(table: TablePreview, answers: SheetAnswers) -> SheetAnswers:
    """Only the answers that concern this table: what "X" means does not apply to a sheet with no X."""
    if not table.inspections:
        return SheetAnswers()
    names = {spaceless(name) for each in table.columns for name in (each.key, each.heading, f"[{each.letter}]")}
    words = {spaceless(each.word) for each in table.words}
    may_have_more_words = len(table.words) >= MOST_WORDS
    return SheetAnswers(
        columns={name: field for name, field in answers.columns.items() if spaceless(name) in names},
        words={word: said for word, said in answers.words.items() if spaceless(word) in words or may_have_more_words},
        layout=answers.layout,
        kind=answers.kind,
        kinds=answers.kinds,
        units=answers.units,
        dates=answers.dates if any(each.field in DATE_FIELDS for each in table.columns) else "",
    )
