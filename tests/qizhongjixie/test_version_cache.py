import re

from django.core.cache import cache

from qizhongjixie.version_cache import remembered
from tests.support import ROOT


def stored_bytes():
    return sum(map(len, cache._cache.values()))


def test_work_is_done_once_for_a_version_and_key():
    done = []
    for version, key in [(1, "a"), (1, "b"), (1, "a"), (2, "a"), (2, "a")]:
        assert remembered("subject", version, key, lambda asked=(version, key): done.append(asked)) is None
    assert done == [(1, "a"), (1, "b"), (2, "a")]


def test_a_new_version_drops_all_that_the_old_one_left():
    remembered("another subject", 1, None, lambda: "kept")
    for version in range(20):
        for key in range(3):
            remembered("subject", version, key, lambda: bytes(100_000))
    assert 300_000 < stored_bytes() < 310_000
    assert remembered("another subject", 1, None, lambda: "again") == "kept"


def test_only_the_last_used_are_kept():
    for key in "abac":
        remembered("subject", 1, key, lambda: "first", most=2)
    assert [remembered("subject", 1, key, lambda: "again", most=2) for key in "acb"] == ["first", "first", "again"]


def test_nothing_else_makes_its_own_cache_keys():
    """A hoist's outlook has one key, under which each replaces the last."""
    files = (file for package in ("qizhongjixie", "inspections", "mining") for file in (ROOT / package).rglob("*.py"))
    users = {file.name for file in files if re.search(r"django\.core\.cache import cache\b", file.read_text("utf-8"))}
    assert users == {"version_cache.py", "trends.py"}
