"""A cache for results computed from one version of some data. A new version discards the older results."""

from collections.abc import Callable
from hashlib import sha256
from threading import Lock
from typing import TypeVar, cast

from django.core.cache import cache

T = TypeVar("T")

_lock = Lock()


def remembered(subject: str, version: object, key: object, work: Callable[[], T], most: int = 100) -> T:
    """The cached result of `work`. A subject keeps the `most` last used, all of one version, keyed by `repr`."""
    listing, name = _name(subject), _name((subject, version, key))
    found = cache.get(name) or (work(),)
    with _lock:
        listed_version, names = cache.get(listing, (None, []))
        kept = [each for each in names if each != name and listed_version == version]
        kept = [*kept, name][-most:]
        cache.delete_many(set(names).difference(kept))
        if not cache.has_key(name):
            cache.set(name, found, timeout=None)
        cache.set(listing, (version, kept), timeout=None)
    return cast("T", found[0])


def _name(key: object) -> str:
    return sha256(repr(key).encode()).hexdigest()
