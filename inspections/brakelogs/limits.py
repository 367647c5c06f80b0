"""The alarm limits that are checked whether or not there is a model, and the layout of a hoist's brake."""

from typing import Any, NamedTuple

from inspections.brakelogs.channels import channel
from qizhongjixie.messages import Message


class Bounds(NamedTuple):
    """A value equal to a bound is within it."""

    lowest: float | None = None
    highest: float | None = None


# Common practice, not quoted from a standard: each hoist's own can be edited. Keyed by feature.
DEFAULT_LIMITS = {
    "clearance": Bounds(highest=2.0),
    "residual_pressure": Bounds(highest=0.5),
    "contact_area": Bounds(lowest=60.0),
    "runout": Bounds(highest=0.5),
    "idle_time": Bounds(highest=0.3),
    "deceleration": Bounds(1.5, 5.0),
    "decay_time": Bounds(highest=1.0),
    "shut_clearance": Bounds(highest=0.5),
    "shoe_temperature": Bounds(highest=120.0),
    "disc_temperature": Bounds(highest=120.0),
    "oil_temperature": Bounds(highest=65.0),
}


class Setup(NamedTuple):
    applied_below: float = 1.5  # MPa
    released_above: float = 3.0
    shoes_per_disc: int = 4


class LimitCheck(NamedTuple):
    """One bound on one channel."""

    channel: str
    side: str  # "above" or "below": where a value raises the alarm
    limit: float

    def exceeded(self, values: Any) -> Any:
        return values > self.limit if self.side == "above" else values < self.limit

    def describe(self, value: float) -> Message:
        found = channel(self.channel)
        values = {"name": found.name, "value": amount(value, found.unit, 9), "limit": amount(self.limit, found.unit)}
        if self.side == "above":
            return Message("%(name)s is %(value)s, above the limit of %(limit)s", **values)
        return Message("%(name)s is %(value)s, below the limit of %(limit)s", **values)


def checks_for(keys: list[str], limits: dict[str, Bounds]) -> list[LimitCheck]:
    return [
        LimitCheck(key, side, limit)
        for key in keys
        for side, limit in zip(("below", "above"), limits.get(channel(key).feature, Bounds()), strict=True)
        if limit is not None
    ]


def amount(value: float, unit: str = "", digits: int = 7) -> str:
    return f"{value:z.{digits}g}{'' if unit in {'', '%'} else ' '}{unit}"
