"""What a search, a funnel and a before-and-after comparison give back. Plain data, with no NaN or infinity."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

Group = Mapping[str, str]


class Direction(StrEnum):
    HIGH = "high"
    LOW = "low"
    RISING = "rising"
    FALLING = "falling"


class Cause(NamedTuple):
    """All that a funnel or a comparison needs of a signal, to allow for it."""

    item: str | None
    group: Group
    since: str | None = None


class TrendPoint(NamedTuple):
    """The months from `first` to `last`, as "2026-01". `expected` is what they would show without the signal."""

    first: str
    last: str
    observed: int
    expected: float
    tested: int


@dataclass(frozen=True)
class Signal:
    """`item` is None for any defect, `group` empty for the whole fleet, and `since` None for a lasting difference.

    Of the group's `inspections` that tested the item (from the month `since` on), `observed` found it, on
    `cranes_found` of `cranes`. `low` and `high` are the 95% interval of the ratio, and `p_value` is corrected for the
    whole search. `alike` holds other groups that would explain the same inspections about as well. `unadjusted` of the
    inspections lack a type or an age, so that `expected` could not allow for it.
    """

    item: str | None
    group: Group
    direction: Direction
    since: str | None
    observed: int
    expected: float
    inspections: int
    cranes: int
    cranes_found: int
    low: float
    high: float
    p_value: float
    trend: tuple[TrendPoint, ...] = ()
    alike: tuple[Group, ...] = ()
    unadjusted: int = 0

    @property
    def ratio(self) -> float:
        return self.observed / self.expected


class Coverage(NamedTuple):
    """How much was searched, and what was too little to search. With no `comparisons`, nothing could be found."""

    inspections: int = 0
    cranes: int = 0
    items: int = 0
    groups: int = 0
    periods: int = 0
    comparisons: int = 0
    rare_items: int = 0
    small_groups: int = 0
    # Inspections that lack each. Those with no date count towards lasting differences only.
    undated: int = 0
    untyped: int = 0
    ageless: int = 0
    craneless: int = 0
    # Of the caller's records: inspections left out for want of a denominator, and items that files record differently.
    left_out: int = 0
    uneven_items: int = 0
    # 1 if only inspections that found something were searched.
    among_findings: int = 0


@dataclass(frozen=True)
class Search:
    """The trusted signals, best supported first. `is_cut_short` says that there were more than are listed."""

    signals: tuple[Signal, ...]
    coverage: Coverage
    is_cut_short: bool = False


class Position(StrEnum):
    TOO_FEW = "too_few"  # even finding nothing would lie within the limits
    WITHIN = "within"
    ABOVE = "above"
    BELOW = "below"


class FunnelPoint(NamedTuple):
    """One inspector. The limits are of the ratio, and are this inspector's own: they allow for his repeat cranes.

    `has_signal` says that a signal names him, perhaps for only some of his inspections.
    """

    name: str
    observed: int
    expected: float
    inspections: int
    cranes: int
    low_limit: float
    high_limit: float
    position: Position
    has_signal: bool = False

    @property
    def ratio(self) -> float | None:
        return self.observed / self.expected if self.expected else None


class FunnelLimit(NamedTuple):
    """The ratios that a typical inspector stays within: 95% of the time, and by the standard of a signal."""

    expected: float
    low_95: float
    high_95: float
    low: float
    high: float


@dataclass(frozen=True)
class Funnel:
    """`limits` are the curves to draw, by rising `expected`. `unsigned` inspections name no inspector."""

    points: tuple[FunnelPoint, ...]
    limits: tuple[FunnelLimit, ...]
    unsigned: int = 0


class Change(StrEnum):
    TOO_EARLY = "too_early"
    IMPROVED = "improved"
    WORSENED = "worsened"
    # The group's own rate has moved, but the rest of the fleet's may have moved as much.
    FELL_ALIKE = "fell_alike"
    ROSE_ALIKE = "rose_alike"
    UNCLEAR = "unclear"  # enough inspections to see a large change, and none is seen
    UNLIKE = "unlike"  # the caller's verdict, where before and after were not recorded alike


@dataclass(frozen=True)
class Comparison:
    """A group before and after a campaign began. Counts are of inspections that tested the item.

    `expected` is what those after would have found had nothing changed, and `naive_expected` what the rate before
    would give. `low` and `high` are the 95% interval of observed / expected, and None while it is too early.
    `expected_with_rest` also follows the change in the rest of the fleet, and is None if too little of it was seen.
    """

    change: Change
    inspections_before: int
    observed_before: int
    inspections: int
    cranes: int
    observed: int
    expected: float
    naive_expected: float
    rest_inspections_before: int
    rest_observed_before: int
    rest_inspections: int
    rest_observed: int
    expected_with_rest: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.observed / self.expected if self.expected else None
