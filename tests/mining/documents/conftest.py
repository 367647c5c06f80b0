from tests.mining.reports.conftest import grow

__all__ = ["grow"]
