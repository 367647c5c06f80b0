"""Stored files. Each is written once under a random name, and never changed."""

import io
from uuid import uuid4

from django.core.files.base import File
from django.core.files.storage import Storage, default_storage
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length
from django.utils.deconstruct import deconstructible

from qizhongjixie.models import FilePiece

PIECE_BYTES = 1 << 20


def save_file(folder: str, content: File) -> str:
    """Store `content`, and return the name for a `FileField`. A user's file name never becomes a path."""
    return default_storage.save(f"{folder}/{uuid4().hex}", content)


def read_file(name: str) -> bytes:
    with default_storage.open(name) as stored:
        return stored.read()


@deconstructible
class DatabaseStorage(Storage):
    def _pieces(self, name: str) -> QuerySet[FilePiece]:
        return FilePiece.objects.filter(name=name).order_by("number")

    def _open(self, name: str, mode: str = "rb") -> File:
        pieces = list(self._pieces(name).values_list("content", flat=True))
        if not pieces:
            raise FileNotFoundError(name)
        return File(io.BytesIO(b"".join(pieces)), name)

    def _save(self, name: str, content: File) -> str:
        content.seek(0)
        with transaction.atomic():
            FilePiece.objects.create(name=name, number=0, content=content.read(PIECE_BYTES))
            for number, piece in enumerate(iter(lambda: content.read(PIECE_BYTES), b""), start=1):
                FilePiece.objects.create(name=name, number=number, content=piece)
        return name

    def delete(self, name: str) -> None:
        self._pieces(name).delete()

    def exists(self, name: str) -> bool:
        return self._pieces(name).exists()

    def size(self, name: str) -> int:
        return self._pieces(name).aggregate(size=Sum(Length("content")))["size"] or 0

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        prefix = f"{path.rstrip('/')}/" if path else ""
        names = FilePiece.objects.filter(name__startswith=prefix, number=0).values_list("name", flat=True)
        below = [name.removeprefix(prefix).partition("/") for name in names]
        folders = {first for first, slash, _ in below if slash}
        return sorted(folders), sorted(first for first, slash, _ in below if not slash)
