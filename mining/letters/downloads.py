"""Stored files as responses, for pages and the API."""

import io
from typing import IO

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404

from inspections.uploads.views import XLSX
from mining.documents.formats import CONTENT_TYPES
from mining.letters.files import SHEET_FORMAT, batch_file_name, letter_file
from mining.letters.models import Batch, Letter, ReplyFile
from qizhongjixie.messages import Message, Refusal

TYPES = CONTENT_TYPES | {SHEET_FORMAT: XLSX, "zip": "application/zip"}


def batch_archive(batch: Batch) -> FileResponse:
    return _drawn(batch.archive, batch_file_name(batch, "zip"))


def batch_printable(batch: Batch) -> FileResponse:
    return _drawn(batch.printable, batch_file_name(batch, batch.format))


def one_letter(letter: Letter, file_format: str | None) -> FileResponse:
    """By default in its batch's format."""
    file_format = file_format or letter.batch.format
    if file_format not in (*CONTENT_TYPES, SHEET_FORMAT):
        raise Http404
    name, content = letter_file(letter.batch, letter, list(letter.lines.order_by("pk")), file_format)
    return _attachment(io.BytesIO(content), name)


def returned_file(file: ReplyFile) -> FileResponse:
    # Never a type that a browser would show: the file is whatever an owner sent.
    return FileResponse(
        file.file.open(), as_attachment=True, filename=file.name, content_type="application/octet-stream"
    )


def _drawn(file: FieldFile, name: str) -> FileResponse:
    if not file:
        raise Refusal(Message("The files of this batch have not been drawn yet."))
    return _attachment(file.open(), name)


def _attachment(content: IO[bytes] | FieldFile, name: str) -> FileResponse:
    return FileResponse(content, as_attachment=True, filename=name, content_type=TYPES[name.rpartition(".")[2]])
