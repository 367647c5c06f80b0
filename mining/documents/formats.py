"""A document as a file."""

import io

from django.http import FileResponse

from mining.documents.content import Document

CONTENT_TYPES = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def draw(document: Document, file_format: str) -> bytes:
    """Page numbers and lazy texts are in the active language."""
    from mining.documents.docx.pages import draw_docx
    from mining.documents.pdf.pages import draw_pdf

    return {"pdf": draw_pdf, "docx": draw_docx}[file_format](document)


def download(document: Document, file_format: str, stem: str) -> FileResponse:
    return attachment(draw(document, file_format), f"{stem}.{file_format}")


def attachment(content: bytes, name: str) -> FileResponse:
    content_type = CONTENT_TYPES[name.rpartition(".")[2]]
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=name, content_type=content_type)
