"""Progress reporting for long work, whether a job or a command runs it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from django.db import transaction

from qizhongjixie.messages import Message


class Postponed(Exception):
    """Raised by work that must run after a queued job. Its job is requeued, without using up an attempt."""


def _nothing(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Progress:
    """Call it with the fraction done. In a job, any call raises once the job is cancelled or taken over."""

    on_fraction: Callable[[float], None] = _nothing
    on_stage: Callable[[Message], None] = _nothing
    before_commit: Callable[[], None] = _nothing
    # Whether another attempt has the job, and may be using what this one stored.
    is_taken_over: Callable[[], bool] = bool
    start: float = 0.0
    end: float = 1.0

    def __call__(self, fraction: float = 0.0) -> None:
        self.on_fraction(self._overall(fraction))

    def part(self, start: float, end: float, stage: Message | None = None) -> "Progress":
        """A `Progress` for one part of the work, which reports from 0 to 1 within that part."""
        if stage:
            self.on_stage(stage)
        self(start)
        return replace(self, start=self._overall(start), end=self._overall(end))

    @contextmanager
    def publishing(self) -> Iterator[None]:
        """The transaction that stores a result. It commits only if the job was not cancelled or taken over."""
        with transaction.atomic():
            yield
            self.before_commit()

    def _overall(self, fraction: float) -> float:
        return self.start + (self.end - self.start) * fraction


SILENT = Progress()
