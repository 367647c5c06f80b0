import pytest

from mining.fleet.refresh import freshness


@pytest.fixture
def grow(monkeypatch):
    """Call it, and from then on the fleet and each import count as too large to derive while a page waits."""

    def grown():
        monkeypatch.setattr(freshness, "SMALL_FLEET", 0)
        monkeypatch.setattr("inspections.models.changes.MOST_TOUCHED", 0)

    return grown
