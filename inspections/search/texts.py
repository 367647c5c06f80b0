"""Fast substring search over many texts, by comparing NumPy arrays of their bytes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np


class Texts:
    """UTF-8 texts, longest first. Plane `p` holds byte `p` of every text that is long enough, so none is padded.

    `planes` is all of them in turn, `sizes` their lengths, and `present` says which bytes each has.
    """

    def __init__(self, count: int, planes: np.ndarray, sizes: np.ndarray, present: np.ndarray) -> None:
        self.count, self._arrays = count, {"planes": planes, "sizes": sizes, "present": present}
        ends = sizes.cumsum().tolist()
        self._planes = [planes[end - size : end] for end, size in zip(ends, sizes.tolist(), strict=True)]

    @classmethod
    def of(cls, texts: Sequence[str]) -> tuple[Self, np.ndarray]:
        """Builds the `Texts`, and also returns each text's position in it."""
        encoded = list(map(_encoded, texts))
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        order = np.argsort(-lengths, kind="stable")
        starts, joined = (lengths.cumsum() - lengths)[order], np.frombuffer(b"".join(encoded), np.uint8)
        sizes = len(encoded) - np.bincount(lengths).cumsum()[:-1]
        planes = [joined[starts[:size] + at] for at, size in enumerate(sizes.tolist())]
        present = np.zeros((256, len(planes)), dtype=bool)
        for at, plane in enumerate(planes):
            present[plane, at] = True
        packed = np.packbits(present, axis=1, bitorder="little")
        return cls(len(encoded), np.concatenate([joined[:0], *planes]), sizes, packed), np.argsort(order)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return self._arrays | {"count": np.array(self.count)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(int(arrays["count"]), arrays["planes"], arrays["sizes"], arrays["present"])

    def __getitem__(self, place: int) -> str:
        return bytes(plane[place] for plane in self._planes if place < len(plane)).decode("utf-8", "surrogatepass")

    def containing(self, text: str) -> np.ndarray:
        found, wanted = np.full(self.count, not text), _encoded(text)
        starts = self._starts(wanted)
        while starts:
            at = starts.bit_length() - 1
            starts ^= 1 << at
            matches = self._matching(wanted, at)
            found[: len(matches)] |= matches
        return found

    def among(self, texts: Iterable[str]) -> np.ndarray:
        found = np.zeros(self.count, dtype=bool)
        for wanted in map(_encoded, texts):
            longer = len(self._planes[len(wanted)]) if len(wanted) < len(self._planes) else 0
            if not wanted:
                found[longer:] = True
            elif self._starts(wanted) & 1:
                matches = self._matching(wanted, 0)
                found[longer : len(matches)] |= matches[longer:]
        return found

    def _starts(self, wanted: bytes) -> int:
        """A bit for each plane at which these bytes could start. For a code, that leaves one or two."""
        starts = -1 if wanted else 0
        for step, byte in enumerate(wanted):
            starts &= self._planes_with[byte] >> step
        return starts

    def _matching(self, wanted: bytes, start: int) -> np.ndarray:
        """For the texts that are long enough; or empty if none matches."""
        planes = self._planes[start : start + len(wanted)]
        matches = planes[-1] == wanted[-1]
        for plane, byte in zip(planes[-2::-1], wanted[-2::-1], strict=True):
            if not matches.any():
                return matches[:0]
            matches &= plane[: len(matches)] == byte
        return matches

    @cached_property
    def _planes_with(self) -> list[int]:
        return [int.from_bytes(bits.tobytes(), "little") for bits in self._arrays["present"]]


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
