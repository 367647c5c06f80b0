"""What a run is asked for."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, Self

from mining.engine.thresholds import checked_confidence, checked_limit, checked_support
from mining.preprocessing.options import Level
from qizhongjixie.storable import Storable

LONGEST_RULE = 64


class Thresholds(NamedTuple):
    """Shares, each the float nearest to the decimal that was typed."""

    min_support: float
    min_confidence: float

    @property
    def percents(self) -> tuple[Decimal, Decimal]:
        return as_percent(self.min_support), as_percent(self.min_confidence)


def as_share(percent: Decimal) -> float:
    # In decimal arithmetic, as 7.3 / 100 in floats is 0.07299999999999999.
    return float(percent / 100)


def as_percent(share: float) -> Decimal:
    return Decimal(f"{(Decimal(repr(share)) * 100).normalize():f}")


@dataclass(frozen=True)
class Settings(Storable):
    """`max_len` counts both sides. `antecedents` and `consequents` are the keys allowed there; empty allows all."""

    level: str
    min_support: float
    min_confidence: float
    max_len: int | None = None
    antecedents: tuple[str, ...] = ()
    consequents: tuple[str, ...] = ()

    @classmethod
    def checked(
        cls,
        level: str,
        min_support: float | Decimal,
        min_confidence: float | Decimal,
        max_len: int | None = None,
        antecedents: Any = (),
        consequents: Any = (),
    ) -> Self:
        """Validated and normalised settings, so that equal requests have equal fingerprints."""
        return cls(
            Level(level).value,
            checked_support(min_support),
            checked_confidence(min_confidence),
            None if max_len is None else checked_limit("max_len", max_len, LONGEST_RULE),
            tuple(sorted(set(antecedents))),
            tuple(sorted(set(consequents))),
        )

    @property
    def thresholds(self) -> Thresholds:
        return Thresholds(self.min_support, self.min_confidence)
