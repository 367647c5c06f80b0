"""The Chinese catalogue: a .po file for each area, compiled into the data folder when they change."""

import os
from pathlib import Path

from django.utils.translation import gettext

from qizhongjixie.files.windows_retries import retry_while_in_use
from qizhongjixie.messages import Message

SOURCES = Path(__file__).resolve().parent / "locale" / "zh_Hans"


def say(message: Message | dict | None) -> str:
    """A message, or a stored one, in the reader's language."""
    if not message:
        return ""
    return (message if isinstance(message, Message) else Message.from_json(message)).render(gettext)


def compile_if_stale(locale_folder: Path) -> None:
    sources = sorted(SOURCES.glob("*.po"))
    newest = max((source.stat().st_mtime_ns for source in sources), default=0)
    compiled = locale_folder / "zh_Hans" / "LC_MESSAGES" / "django.mo"
    if compiled.exists() and compiled.stat().st_mtime_ns == newest:
        return

    import polib

    catalogue = polib.POFile()
    catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8", "Plural-Forms": "nplurals=1; plural=0;"}
    for source in sources:
        catalogue.extend(polib.pofile(source, encoding="utf-8"))
    compiled.parent.mkdir(parents=True, exist_ok=True)
    draft = compiled.with_suffix(f".{os.getpid()}")
    draft.write_bytes(catalogue.to_binary())
    os.utime(draft, ns=(newest, newest))
    retry_while_in_use(lambda: draft.replace(compiled))
