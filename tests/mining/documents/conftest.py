from tests.mining.fleet.conftest import grow

__all__ = ["grow"]
