"""A checkpoint: the state needed to resume judging a timeline without its earlier readings."""

import json
import zlib
from typing import NamedTuple, Self

from mining.brakes.diagnosis.episodes import Pause, Run
from mining.brakes.diagnosis.fault_evidence import Trouble
from mining.brakes.diagnosis.present_state import Latest


class Checkpoint(NamedTuple):
    runs: list[Run]  # the episodes that may go on
    latest: dict[str, Latest]  # by channel
    held: dict[str, float]  # a historian's values, where the next section's context starts
    last: int | None  # the time of the last reading

    def to_bytes(self) -> bytes:
        """Compressed, since a feed writes one with each batch."""
        return zlib.compress(json.dumps(self, sort_keys=True).encode())

    @classmethod
    def from_bytes(cls, stored: bytes | memoryview) -> Self:
        runs, latest, held, last = json.loads(zlib.decompress(stored)) if stored else ([], {}, {}, None)
        runs = [run._replace(trouble=Trouble(*run.trouble), pause=Pause(*run.pause)) for run in map(Run._make, runs)]
        return cls(runs, {key: Latest(*each) for key, each in latest.items()}, held, last)
