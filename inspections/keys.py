"""Keys are made in Python, as SQLite and MySQL disagree on which strings are equal.

They are stored, so changing how one is made needs a migration.
"""

import unicodedata
from collections.abc import Iterable
from hashlib import blake2b

SEPARATOR = "\x1f"


def folded(text: str) -> str:
    """Text without its letter case, full-width forms and spaces."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def all_folded(texts: list[str]) -> list[str]:
    """`folded` of each, several times faster."""
    together = folded("\0".join(texts)).split("\0")
    return together if len(together) == len(texts) else [folded(text) for text in texts]


def digests(texts: Iterable[str]) -> bytes:
    return b"".join([blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest() for text in texts])


def digest(text: str) -> bytes:
    return digests([text])


def key_of(*parts: str) -> int:
    """A signed 64-bit key. Among a million, the chance that any two coincide is 3 in 100,000,000."""
    return int.from_bytes(digest(SEPARATOR.join(parts)), "little", signed=True)
