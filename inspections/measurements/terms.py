"""The keys, limits and outcomes that judging a measured value needs. No Django."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from inspections.keys import key_of
from inspections.language.measurements.quantities import DOWN, UP, known_quantities, position_key
from inspections.tabular.text import spaceless

# Keys stand in URLs and in JSON, where JavaScript holds 53 bits.
KEY_RANGE = 2**53
# How the note of a measurement's phrase ends.
OVER_IN_CHINESE, OVER_IN_ENGLISH = "(测量值超限)", "(measured over its limit)"
OFF_THE_SCALE = 3 * UP
# A cell may give only a bound of the value, as >4 does. A key is positive where the value lies above its figure.
BOUND_SIGNS = {0: "", UP: ">", DOWN: "<", 2 * UP: "≥", 2 * DOWN: "≤", OFF_THE_SCALE: "∞"}


def quantity_key(quantity: str, name: str = "", unit: str = "") -> int:
    """A quantity that the user names is known by its name and unit."""
    return (key_of(quantity) if quantity else key_of("", spaceless(name), unit)) % KEY_RANGE


def subject_key(quantity: str, name: str, unit: str, position: str) -> int:
    return key_of(str(quantity_key(quantity, name, unit)), position_key(position)) % KEY_RANGE


class Doubt(StrEnum):
    """Why a value within its limit still does not show that the part is sound."""

    FAILED = "failed"
    TOO_GOOD = "too_good"
    BOUND = "bound"
    ZERO = "zero"
    OTHER_PART = "other_part"
    HEALED = "healed"


class LimitSource(StrEnum):
    SERIES = "series"
    SHEET = "sheet"
    SITE = "site"


class NominalSource(StrEnum):
    SHEET = "sheet"
    PERSON = "person"
    ASSUMED = "assumed"


class Setting(NamedTuple):
    """The fields of `models.Limit`, and a nominal value set by a user."""

    limit: float | None = None
    is_share: bool = False
    direction: int = 0
    nominal: float | None = None


def shipped_setting(quantity: str) -> Setting:
    known = known_quantities().get(quantity)
    return Setting(known.limit, known.is_share, known.direction) if known else Setting()


class Limits:
    """The shipped limits. `edited` has those that replace them, by `quantity_key`."""

    def __init__(self, edited: Mapping[int, Setting] | None = None) -> None:
        self.edited = edited or {}

    def of(self, quantity: str, name: str = "", unit: str = "") -> Setting:
        """A loss in percent follows its quantity's limit, if that is a share."""
        known = known_quantities().get(quantity)
        if own := self.edited.get(quantity_key(quantity, name, unit)):
            return own._replace(direction=known.direction) if known else own
        if known and known.loss_of and (whole := self.of(known.loss_of)).is_share:
            return Setting(whole.limit, is_share=False, direction=known.direction)
        return shipped_setting(quantity)

    def of_series(self, cranes: Sequence[int], subjects: Sequence[int]) -> list[Setting]:
        """What people have set for each of these series, which are in order of crane."""
        return [Setting()] * len(cranes)
