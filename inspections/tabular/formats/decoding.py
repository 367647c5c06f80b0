"""Decodes text files. The guess can be wrong on a short file, so the user sees it and can choose another."""

import codecs
from collections import deque

import chardet

from inspections.tabular.limits import MEGABYTE, Undecodable, no_table
from qizhongjixie.messages import Message

# By codec, the name that users know: a key of `answers.ENCODING_NAMES`.
NAMES = {
    "utf-8": "utf-8",
    "utf-8-sig": "utf-8",
    "utf-16": "utf-16",
    "utf-16-le": "utf-16",
    "utf-16-be": "utf-16",
    "gb18030": "gb18030",
    "big5hkscs": "big5",
    "cp1252": "cp1252",
}
# Big5 is never guessed, only chosen or declared: half of all GBK tables of numbers would be mistaken for it.
GUESSED = [codec for codec, name in NAMES.items() if name != "big5"]
SAMPLE_BYTES = 400_000


def as_utf8(name: str, data: bytes, encoding: str = "", *, markup: bool = False) -> tuple[bytes, str]:
    """The text, and the name of its encoding. `encoding` is the user's choice; HTML and XML may declare their own."""
    codec = next(codec for codec in NAMES if NAMES[codec] == encoding) if encoding else _guess(name, data, markup)
    texts = codecs.iterdecode((data[at : at + MEGABYTE] for at in range(0, len(data), MEGABYTE)), codec)
    try:
        if NAMES[codec] == "utf-8":
            deque(texts, maxlen=0)  # validates without making a copy
        else:
            data = b"".join(text.encode() for text in texts)
    except UnicodeError as error:
        text = Message(
            "%(file)s cannot be read as %(encoding)s. Choose another encoding, or save it again as CSV UTF-8 or xlsx.",
            file=name,
            encoding=NAMES[codec].upper(),
        )
        raise Undecodable(text) from error
    return data.removeprefix(codecs.BOM_UTF8).replace(b"\0", b""), NAMES[codec]


def _guess(name: str, data: bytes, markup: bool) -> str:
    start = 0 if markup else _first_wide_block(data)
    sample = data[start : start + SAMPLE_BYTES]
    found = chardet.detect(sample, include_encodings=NAMES if markup else GUESSED, compat_names=False)
    if found["encoding"] is None:
        raise no_table(name)
    return codecs.lookup(found["encoding"]).name


def _first_wide_block(data: bytes) -> int:
    """The offset of the first non-ASCII block. chardet scores only 16 KB, and learns nothing from ASCII."""
    return next((at for at in range(0, len(data), 1024) if not data[at : at + 1024].isascii()), 0)
