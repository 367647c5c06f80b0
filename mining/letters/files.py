"""A batch's files: each letter and reply sheet, the zip of them all, and the one document to print."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from zipfile import ZipFile

from django.core.files.base import ContentFile, File
from django.utils import translation

from inspections.tabular.text import half_width
from mining.documents.content import Document
from mining.letters import sheet
from mining.letters.content import letter_parts
from mining.letters.models import Batch, Letter, Line
from qizhongjixie.files.storage import save_file
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message, Refusal

SHEET_FORMAT = "xlsx"
# With its number and title, a name then fits 255 bytes, and a path on Windows.
LONGEST_OWNER = 40


def letter_file(batch: Batch, letter: Letter, lines: Sequence[Line], file_format: str) -> tuple[str, bytes]:
    """The name and content of the letter, or with `SHEET_FORMAT` of its reply sheet."""
    from mining.documents.formats import draw

    with translation.override(batch.language):
        if file_format == SHEET_FORMAT:
            return _name(letter, sheet.SHEET_TITLE, file_format), sheet.workbook(batch, letter, lines)
        title = sheet.LETTER_TITLE if letter.owner else sheet.LIST_TITLE
        document = Document(f"{title.text} {letter.number}", letter_parts(batch, letter, lines))
        return _name(letter, title, file_format), draw(document, file_format)


def batch_file_name(batch: Batch, suffix: str) -> str:
    with translation.override(batch.language):
        return f"{_safe(sheet.LETTER_TITLE.text)}_{batch.issued_on}_{batch.pk}.{suffix}"


def store_files(batch_id: int, progress: Progress) -> Batch:
    from mining.documents.formats import draw

    batch = _stored(batch_id)
    if batch.archive:
        return batch
    letters, lines = list(batch.letters.order_by("pk")), defaultdict(list)
    for line in Line.objects.filter(letter__batch=batch).order_by("pk"):
        lines[line.letter_id].append(line)

    with tempfile.TemporaryFile() as archive:
        drawing = progress.part(0, 0.65, Message("Drawing each letter and its reply sheet"))
        with ZipFile(archive, "w") as zipped:
            for number, letter in enumerate(letters):
                drawing(number / len(letters))
                for file_format in (batch.format, SHEET_FORMAT):
                    zipped.writestr(*letter_file(batch, letter, lines[letter.pk], file_format))
        progress.part(0.65, 1, Message("Drawing the file to print"))
        with translation.override(batch.language):
            parts = [part for letter in letters for part in letter_parts(batch, letter, lines[letter.pk])]
            printable = draw(Document(sheet.LETTER_TITLE.text, parts), batch.format)
        with progress.publishing():
            batch = _stored(batch_id, lock=True)
            if not batch.archive:
                batch.archive = save_file("letters", File(archive))
                batch.printable = save_file("letters", ContentFile(printable))
                batch.save(update_fields=["archive", "printable"])
    return batch


def _stored(batch_id: int, *, lock: bool = False) -> Batch:
    batches = Batch.objects.select_for_update() if lock else Batch.objects.all()
    if batch := batches.filter(pk=batch_id).first():
        return batch
    raise Refusal(Message("This batch of letters has been deleted."))


def _name(letter: Letter, title: sheet.Words, suffix: str) -> str:
    """It starts with the letter's number, so that no two are alike however alike their owners are."""
    parts = (_safe(letter.number), _safe(letter.owner)[:LONGEST_OWNER], _safe(title.text))
    return f"{'_'.join(filter(None, parts))}.{suffix}"


def _safe(text: str) -> str:
    return re.sub(r"[\W_]+", "-", half_width(text)).strip("-")
