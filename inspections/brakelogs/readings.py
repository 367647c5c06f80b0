"""A log in memory: NumPy columns of one length, in time order where there is a time."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

UNLABELLED = -1
ROWS, TIMES, SHOES, LABELS = "@rows", "@times", "@shoes", "@labels:"


class Labels(NamedTuple):
    codes: np.ndarray  # int16 indexes into `names`, or UNLABELLED
    names: list[str]

    def recoded(self, names: list[str]) -> np.ndarray:
        """The codes against a longer list of names."""
        return np.array([*map(names.index, self.names), UNLABELLED], np.int16)[self.codes]

    @classmethod
    def joined(cls, parts: list["Labels"]) -> Self:
        names = list(dict.fromkeys(name for part in parts for name in part.names))
        return cls(np.concatenate([part.recoded(names) for part in parts]), names)


@dataclass
class Readings:
    rows: np.ndarray  # each reading's row in its file, or its place among the batches that were sent
    channels: dict[str, np.ndarray]  # float64 in the quantity's own unit, NaN for a gap
    times: np.ndarray | None = None  # datetime64[ms], by the clock at the site
    shoes: np.ndarray | None = None  # where each row is about one shoe, its number
    labels: dict[str, Labels] = field(default_factory=dict)  # by heading

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, index: np.ndarray | slice) -> "Readings":
        return Readings(
            self.rows[index],
            {key: values[index] for key, values in self.channels.items()},
            None if self.times is None else self.times[index],
            None if self.shoes is None else self.shoes[index],
            {heading: Labels(labels.codes[index], labels.names) for heading, labels in self.labels.items()},
        )

    def time_text(self, position: int) -> str:
        return "" if self.times is None else str(self.times[position]).replace("T", " ").removesuffix(".000")

    def name_of(self, position: int) -> str:
        """A reading's time or, without times, its row."""
        return self.time_text(position) or str(self.rows[position])

    def between(self, start: Any, end: Any) -> range:
        """The positions from one time to the end of another's second or, in a log without times, between two rows."""
        if self.times is None:
            return range(*self.rows.searchsorted([start, end + 1]))
        return range(*self.times.searchsorted([np.datetime64(start, "ms"), np.datetime64(end, "s") + 1]))

    def in_time_order(self) -> "Readings":
        if self.times is None or (self.times[1:] >= self.times[:-1]).all():
            return self
        return self.take(np.argsort(self.times, kind="stable"))

    def followed_by(self, later: "Readings") -> "Readings":
        """Both logs as one. They must have the same columns."""
        return Readings(
            np.concatenate([self.rows, later.rows + self.rows.max()]),
            {key: np.concatenate([values, later.channels[key]]) for key, values in self.channels.items()},
            None if self.times is None or later.times is None else np.concatenate([self.times, later.times]),
            None if self.shoes is None or later.shoes is None else np.concatenate([self.shoes, later.shoes]),
            {heading: Labels.joined([labels, later.labels[heading]]) for heading, labels in self.labels.items()},
        )

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Every column by name. No channel's key starts with @."""
        arrays = {ROWS: self.rows, TIMES: self.times, SHOES: self.shoes, **self.channels}
        arrays |= {LABELS + heading: labels.codes for heading, labels in self.labels.items()}
        return {name: values for name, values in arrays.items() if values is not None}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray], label_names: dict[str, list[str]]) -> Self:
        channels = {name: values for name, values in arrays.items() if not name.startswith("@")}
        labels = {
            heading: Labels(arrays[LABELS + heading], names)
            for heading, names in label_names.items()
            if LABELS + heading in arrays
        }
        return cls(arrays[ROWS], channels, arrays.get(TIMES), arrays.get(SHOES), labels)

    def fingerprint(self) -> str:
        """Equal for the same readings, whatever file they came in."""
        digest = hashlib.sha256(repr(sorted((name, found.names) for name, found in self.labels.items())).encode())
        for name, values in sorted(self.to_arrays().items()):
            if name != ROWS:
                digest.update(name.encode())
                digest.update(np.ascontiguousarray(values).view(np.uint8).data)
        return digest.hexdigest()
