import pytest

from mining.reports import freshness


@pytest.fixture
def grow(monkeypatch):
    """Call it, and from then on the fleet counts as too large to refresh while a page waits."""
    return lambda: monkeypatch.setattr(freshness, "SMALL_FLEET", 0)
