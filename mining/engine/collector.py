"""Gather the output of kernels, whose size nobody knows beforehand, within a limit."""

import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from qizhongjixie.messages import Message, Refusal

Checkpoint = Callable[[], object]

FULL = -1  # what a kernel returns when its output does not fit
MOST_RESULTS = 2**31 - 2  # results are numbered in 32 bits
FIRST_SLAB = 1 << 18
SLAB_GROWTH = 4
CHECKPOINT_SECONDS = 0.1


class TooManyResults(Refusal):
    """The settings give more itemsets or rules than the limit allows."""


class _AbandonedError(Exception):
    """Stops a helper thread once the calling thread has stopped."""


class Collector:
    """Lends each thread a slab to write into, counts what all have written, and calls the checkpoint."""

    def __init__(self, dtype: np.dtype, limit: int, advice: Message, checkpoint: Checkpoint | None) -> None:
        self._dtype = dtype
        self._room = limit
        self._advice = advice
        self._checkpoint = checkpoint
        self._checkpoint_due = 0.0
        self._caller = threading.get_ident()
        self._abandoned = False
        self._lock = threading.Lock()
        self._slabs: dict[int, tuple[np.ndarray, int]] = {}

    def collect(self, write: Callable[..., int], *arguments: Any) -> np.ndarray:
        """Calls `write(*arguments, out)` and returns what it wrote. `write` returns a count, or FULL for more room."""
        thread = threading.get_ident()
        slab, used = self._slabs.get(thread) or (np.empty(FIRST_SLAB, self._dtype), 0)
        while True:
            self.poll()
            written = write(*arguments, slab[used:])
            if written != FULL:
                self._slabs[thread] = slab, used + written
                self.count(written)
                return slab[used : used + written]
            room = max(self._room, 0)
            if len(slab) - used > room:
                self.count(room + 1)
            slab, used = np.empty(min(len(slab) * SLAB_GROWTH, room + 1), self._dtype), 0

    def count(self, results: int) -> None:
        with self._lock:
            self._room -= results
        self.poll()

    def poll(self) -> None:
        """Raise if the work is to stop. Only the calling thread runs the checkpoint, which may use its database."""
        if self._room < 0:
            raise TooManyResults(self._advice)
        if self._abandoned:
            raise _AbandonedError
        if self._checkpoint and threading.get_ident() == self._caller and time.monotonic() >= self._checkpoint_due:
            try:
                self._checkpoint()
            except BaseException:
                self._abandoned = True
                raise
            self._checkpoint_due = time.monotonic() + CHECKPOINT_SECONDS
