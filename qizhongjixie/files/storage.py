"""Stored files. Each is written once under a random name, and never changed."""

import io
import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any, cast
from uuid import uuid4

from django.core.files.base import File
from django.core.files.storage import FileSystemStorage, Storage, default_storage
from django.db import models, transaction
from django.db.models import QuerySet, Sum
from django.db.models.functions import Length
from django.utils.deconstruct import deconstructible

from qizhongjixie.files.windows_retries import is_in_use
from qizhongjixie.models import FilePiece

PIECE_BYTES = 1 << 20
PINNED = "pinned-"
STORED_NAME = re.compile(r"[\w-]+/[0-9a-f]{32}", re.ASCII)

# For each file that exists, a function that yields its bytes piece by piece.
Readers = dict[str, Callable[[], Iterator[bytes]]]


def save_file(folder: str, content: File) -> str:
    """Store `content`, and return the name for a `FileField`. A user's file name never becomes a path."""
    return default_storage.save(f"{folder}/{uuid4().hex}", content)


def read_file(name: str) -> bytes:
    with default_storage.open(name) as stored:
        return stored.read()


def delete_on_commit(names: Iterable[str]) -> None:
    """Deletes the files only after the transaction that deletes their rows has committed."""
    doomed = list(names)
    transaction.on_commit(lambda: list(map(default_storage.delete, doomed)), robust=True)


def storable_name(name: str) -> str:
    """A file's name, for its row. One in another encoding than the system's has surrogates, which no database takes."""
    return PureWindowsPath(name).name[-255:].encode(errors="replace").decode()


def site_storage() -> "FolderStorage | DatabaseStorage":
    return cast("FolderStorage | DatabaseStorage", default_storage)


def named_files(tables: Iterable[type[models.Model]]) -> set[str]:
    """Every name that a `FileField` of these models holds."""
    return {
        name
        for model in tables
        for field in model._meta.concrete_fields
        if isinstance(field, models.FileField)
        for name in model._base_manager.order_by().values_list(field.name, flat=True)
        if name
    }


class FolderStorage(FileSystemStorage):
    def _save(self, name: str, content: File) -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            # On the disk before its row commits, so that a power cut leaves no row without its file.
            with Path(self.path(name)).open("r+b") as written:
                os.fsync(written.fileno())
        except OSError:
            self.delete(name)
            raise
        return name

    def delete(self, name: str) -> None:
        try:
            super().delete(name)
        except PermissionError as error:
            # Windows keeps a file that someone is downloading. Tidying deletes it later.
            if not is_in_use(error):
                raise

    def written_before(self, moment: datetime) -> set[str]:
        names = set()
        for path in Path(self.location).glob("*/*"):
            name = f"{path.parent.name}/{path.name}"
            with suppress(FileNotFoundError):
                # A backup's links keep their files' old dates, so links left by a killed backup are aged by their
                # folder.
                dated = path.parent.name if name.startswith(PINNED) else name
                if STORED_NAME.fullmatch(name) and self.get_modified_time(dated) < moment:
                    names.add(name)
        return names

    @contextmanager
    def pinned(self, names: Iterable[str]) -> Iterator[Readers]:
        """Keep files readable even if the site deletes them meanwhile."""
        Path(self.location).mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=PINNED, dir=self.location, ignore_cleanup_errors=True) as folder:
            readers: Readers = {}
            for name in names:
                link = Path(folder, uuid4().hex)
                with suppress(FileNotFoundError):
                    os.link(self.path(name), link)
                    readers[name] = partial(self._stream, link)
            yield readers

    def _stream(self, path: Path) -> Iterator[bytes]:
        with path.open("rb") as file:
            yield from File(file).chunks(PIECE_BYTES)


class _PieceReader(io.RawIOBase):
    """Fetches only the pieces that are read, and holds one. If the file is deleted meanwhile, reading it fails."""

    def __init__(self, pieces: QuerySet[FilePiece], name: str) -> None:
        self._pieces, self._name, self._position = pieces.values_list("number", "content"), name, 0
        self._hold(self._pieces.last())
        self._size = self._number * PIECE_BYTES + len(self._content)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}[whence]
        self._position = max(position, 0)
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        number, start = divmod(self._position, PIECE_BYTES)
        if number != self._number:
            self._hold(self._pieces.filter(number=number).first())
        read = self._content[start : start + len(buffer)]
        buffer[: len(read)] = read
        self._position += len(read)
        return len(read)

    def _hold(self, piece: tuple[int, Any] | None) -> None:
        if piece is None:
            raise FileNotFoundError(self._name)
        self._number, self._content = piece[0], memoryview(piece[1])


@deconstructible
class DatabaseStorage(Storage):
    def _pieces(self, name: str) -> QuerySet[FilePiece]:
        return FilePiece.objects.filter(name=name).order_by("number")

    def _open(self, name: str, mode: str = "rb") -> File:
        return File(io.BufferedReader(_PieceReader(self._pieces(name), name)), name)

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

    def written_before(self, moment: datetime) -> set[str]:
        return set(FilePiece.objects.filter(number=0, created_at__lt=moment).values_list("name", flat=True))

    @contextmanager
    def pinned(self, names: Iterable[str]) -> Iterator[Readers]:
        """The caller's snapshot of the database holds its files too."""
        stored = FilePiece.objects.filter(number=0).values_list("name", flat=True)
        yield {name: partial(self._stream, name) for name in {*names} & {*stored}}

    def _stream(self, name: str) -> Iterator[bytes]:
        for pk in self._pieces(name).values_list("pk", flat=True):
            yield bytes(FilePiece.objects.values_list("content", flat=True).get(pk=pk))

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        prefix = f"{path.rstrip('/')}/" if path else ""
        names = FilePiece.objects.filter(name__startswith=prefix, number=0).values_list("name", flat=True)
        below = [name.removeprefix(prefix).partition("/") for name in names]
        folders = {first for first, slash, _ in below if slash}
        return sorted(folders), sorted(first for first, slash, _ in below if not slash)
