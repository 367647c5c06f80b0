"""Noticing that the stored records were read by another release's catalogue or matcher."""

import hashlib
from functools import cache
from pathlib import Path

from inspections import language
from inspections.catalogue.models import PendingEdit, Release


@cache
def fingerprint() -> str:
    folder = Path(language.__file__).parent
    sources = sorted([*folder.rglob("*.py"), *folder.glob("data/**/*.toml")], key=Path.as_posix)
    return hashlib.sha256("".join(path.read_text(encoding="utf-8") for path in sources).encode()).hexdigest()


def note_this_release() -> None:
    """Call it inside `changing_records`, when records are read."""
    Release.objects.get_or_create(fingerprint=fingerprint())


def note_all_read_again() -> None:
    PendingEdit.objects.all().delete()
    Release.objects.all().delete()
    note_this_release()


def records_are_outdated() -> bool:
    return PendingEdit.objects.exists() or Release.objects.exclude(fingerprint=fingerprint()).exists()
