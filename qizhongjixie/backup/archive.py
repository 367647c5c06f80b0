"""The archive's layout.

manifest.json            the format's version, the migrations that had been applied, and what follows
tables/TABLE.jsonl       each line a JSON list of rows, each row a list in the order of the manifest's columns
files/FOLDER/NAME        the stored files, under the names that the rows give
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from qizhongjixie.messages import Message, Refusal

FORMAT = "qizhongjixie backup"
VERSION = 1
MANIFEST = "manifest.json"
# What reading bytes that are not as we wrote them can raise. zipfile uses RuntimeError for passwords and methods.
DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, AttributeError, RuntimeError)

NEWER = Message("This backup was made by a newer version of qizhongjixie. Upgrade this copy first.")


@dataclass
class Manifest:
    created_at: str
    migrations: list[tuple[str, str]]
    # For each table, its `columns` and the number of `rows`.
    tables: dict[str, dict[str, Any]]
    files: list[str]
    # Named by a row, but already gone from the site's disk.
    lost_files: list[str]

    @property
    def rows(self) -> int:
        return sum(table["rows"] for table in self.tables.values())

    def write(self, archive: ZipFile) -> None:
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}))

    @classmethod
    def read(cls, archive: ZipFile) -> "Manifest":
        stored = json.loads(archive.read(MANIFEST))
        if stored.pop("format") != FORMAT:
            raise ValueError
        if stored.pop("version") > VERSION:
            raise Refusal(NEWER)
        return cls(**stored | {"migrations": [(str(app), str(name)) for app, name in stored["migrations"]]})


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_member(name: str) -> str:
    return f"files/{name}"


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except DAMAGE:
        raise Refusal(Message("%(file)s is damaged, or is no backup of qizhongjixie.", file=path.name)) from None
