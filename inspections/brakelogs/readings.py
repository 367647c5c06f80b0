"""A log in memory: NumPy columns of one length, in the order of measuring."""

import datetime
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self
from zoneinfo import ZoneInfo

import numpy as np

UNLABELLED = -1
ROWS, TIMES, SHOES, LAPS, LABELS, REPORTED = "@rows", "@times", "@shoes", "@laps", "@labels:", "@reported:"


class Labels(NamedTuple):
    codes: np.ndarray  # int16 indexes into `names`, or UNLABELLED
    names: list[str]

    def recoded(self, names: list[str]) -> np.ndarray:
        """The codes as indexes into `names`, which must include this one's names."""
        return np.array([*map(names.index, self.names), UNLABELLED], np.int16)[self.codes]

    def take(self, index: np.ndarray | slice) -> "Labels":
        return Labels(self.codes[index], self.names)

    @classmethod
    def joined(cls, parts: list["Labels"]) -> Self:
        names = list(dict.fromkeys(name for part in parts for name in part.names))
        return cls(np.concatenate([part.recoded(names) for part in parts]), names)


@dataclass
class Readings:
    rows: np.ndarray  # each reading's row in its file, or its place among the batches that were sent
    channels: dict[str, np.ndarray]  # float64 in the quantity's own unit, NaN for a gap
    times: np.ndarray | None = None  # datetime64[ms], in UTC
    shoes: np.ndarray | None = None  # where each row is about one shoe, its number
    labels: dict[str, Labels] = field(default_factory=dict)  # by heading
    # For a historian's log, by channel: a mask of the readings with a new value. The others repeat the last one.
    reported: dict[str, np.ndarray] = field(default_factory=dict)
    laps: np.ndarray | None = None  # how often the logger's clock had been set back, if it ever was
    zone: str = "UTC"  # in which times are shown

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, index: np.ndarray | slice) -> "Readings":
        return Readings(
            self.rows[index],
            {key: values[index] for key, values in self.channels.items()},
            None if self.times is None else self.times[index],
            None if self.shoes is None else self.shoes[index],
            {heading: labels.take(index) for heading, labels in self.labels.items()},
            {key: stated[index] for key, stated in self.reported.items()},
            None if self.laps is None else self.laps[index],
            self.zone,
        )

    @property
    def ticks(self) -> np.ndarray:
        """Milliseconds since 1970 or, without times, positions."""
        return np.arange(len(self)) if self.times is None else self.times.astype("M8[ms]", copy=False).view(np.int64)

    def seconds(self) -> np.ndarray | None:
        """Seconds since the first reading. They never decrease: a clock set back counts as no time passing."""
        if self.times is None:
            return None
        ticks = self.ticks
        if self.laps is None:
            return (ticks - ticks[:1]) / 1000
        return np.maximum(np.diff(ticks, prepend=ticks[:1]), 0).cumsum() / 1000

    def moment(self, position: int) -> datetime.datetime | None:
        if self.times is None:
            return None
        return self.times[position].astype("M8[ms]").item().replace(tzinfo=datetime.UTC).astimezone(ZoneInfo(self.zone))

    def time_text(self, position: int) -> str:
        moment = self.moment(position)
        return moment.replace(tzinfo=None).isoformat(" ", "milliseconds").removesuffix(".000") if moment else ""

    def name_of(self, position: int) -> str:
        """A reading's time or, without times, its row."""
        return self.time_text(position) or str(self.rows[position])

    def between(self, start: Any, end: Any) -> range:
        """The positions from `start` to the end of `end`'s second. Without times, the two are row numbers."""
        if self.times is None:
            return range(*self.rows.searchsorted([start, end + 1]))
        first, last = (np.datetime64(each.astimezone(datetime.UTC).replace(tzinfo=None), "ms") for each in (start, end))
        inside = np.flatnonzero((self.times >= first) & (self.times < last.astype("M8[s]") + 1))
        return range(inside[0], inside[-1] + 1) if len(inside) else range(0)

    @classmethod
    def joined(cls, parts: Sequence["Readings"]) -> "Readings":
        """Concatenates the parts, which must have the same columns."""
        if len(parts) == 1:
            return parts[0]
        columns = [replace(part, labels={}).to_arrays() for part in parts]
        arrays = {name: np.concatenate([each[name] for each in columns]) for name in columns[0]}
        labels = {heading: Labels.joined([part.labels[heading] for part in parts]) for heading in parts[0].labels}
        return replace(cls.from_arrays(arrays, {}, parts[0].zone), labels=labels)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Every column by name. No channel's key starts with @."""
        arrays = {ROWS: self.rows, TIMES: self.times, SHOES: self.shoes, LAPS: self.laps, **self.channels}
        arrays |= {LABELS + heading: labels.codes for heading, labels in self.labels.items()}
        arrays |= {REPORTED + key: stated for key, stated in self.reported.items()}
        return {name: values for name, values in arrays.items() if values is not None}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], label_names: dict[str, list[str]], zone: str) -> Self:
        channels = {name: values for name, values in arrays.items() if not name.startswith("@")}
        labels = {
            heading: Labels(arrays[LABELS + heading], names)
            for heading, names in label_names.items()
            if LABELS + heading in arrays
        }
        reported = {key: arrays[REPORTED + key] for key in channels if REPORTED + key in arrays}
        return cls(
            arrays[ROWS], channels, arrays.get(TIMES), arrays.get(SHOES), labels, reported, arrays.get(LAPS), zone
        )

    def fingerprint(self) -> str:
        """A hash of the readings, the same whatever file they came in."""
        digest = hashlib.sha256(repr(sorted((name, found.names) for name, found in self.labels.items())).encode())
        for name, values in sorted(self.to_arrays().items()):
            if name != ROWS:
                digest.update(name.encode())
                digest.update(np.ascontiguousarray(values).view(np.uint8).data)
        return digest.hexdigest()
