"""Print, as PO entries, the strings that have no Chinese yet: python scripts/translations.py [PATH...]"""

import io
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import polib
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation.template import templatize

from qizhongjixie.management.output import accept_any_text

ROOT = Path(__file__).resolve().parent.parent
SOURCE_FOLDERS = [ROOT / name for name in ("qizhongjixie", "inspections", "mining", "templates")]
CATALOGUES = ROOT / "qizhongjixie" / "locale" / "zh_Hans"
KEYWORDS = DEFAULT_KEYWORDS | {
    "Message": None,
    "gettext_lazy": None,
    "gettext_noop": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}

# Context, text, and plural text.
Key = tuple[str | None, str, str]


def strings_in(path: Path) -> Iterator[Key]:
    source = path.read_text(encoding="utf-8")
    if path.suffix == ".html":
        # Django blanks out everything but the calls, and leaves indentation that Python's tokenizer refuses.
        source = "\n".join(line.strip() for line in templatize(source).splitlines())
    for _line, text, _comments, context in extract("python", io.BytesIO(source.encode()), KEYWORDS):
        yield (context, text, "") if isinstance(text, str) else (context, text[0], text[1])


def used(paths: Iterable[Path] = SOURCE_FOLDERS) -> list[Key]:
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    sources = [file for file in files if file.suffix in {".py", ".html"} and "migrations" not in file.parts]
    return list(dict.fromkeys(key for source in sources for key in strings_in(source)))


def entries() -> list[polib.POEntry]:
    return [entry for path in sorted(CATALOGUES.glob("*.po")) for entry in polib.pofile(path, encoding="utf-8")]


def key_of(entry: polib.POEntry) -> Key:
    return (entry.msgctxt, entry.msgid, entry.msgid_plural)


def untranslated(paths: Iterable[Path] = SOURCE_FOLDERS) -> list[Key]:
    done = {key_of(entry) for entry in entries() if entry.translated()}
    return [key for key in used(paths) if key not in done]


if __name__ == "__main__":
    accept_any_text()
    for context, text, plural in untranslated([Path(name) for name in sys.argv[1:]] or SOURCE_FOLDERS):
        forms = {0: ""} if plural else {}
        print(polib.POEntry(msgctxt=context, msgid=text, msgid_plural=plural, msgstr_plural=forms).__unicode__(0))
