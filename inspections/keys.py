"""Keys are made in Python, as SQLite and MySQL disagree on which strings are equal.

They are stored, so changing how one is made needs a migration.
"""

from collections.abc import Iterable
from hashlib import blake2b

SEPARATOR = "\x1f"


def digests(texts: Iterable[str]) -> bytes:
    return b"".join([blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest() for text in texts])


def digest(text: str) -> bytes:
    return digests([text])


def key_of(*parts: str) -> int:
    """A signed 64-bit key. Among a million, the chance that any two coincide is 3 in 100,000,000."""
    return int.from_bytes(digest(SEPARATOR.join(parts)), "little", signed=True)
