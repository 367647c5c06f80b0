"""Keeping the pieces of a long computation on disk, so that only one need be in memory."""

import os
import pickle
import tempfile
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import IO, Any, Self

from django.conf import settings

from qizhongjixie.jobs.progress import SILENT, Progress


def scratch_file() -> IO[bytes]:
    """A temporary file, deleted on close or exit. Not in the system's temp folder, which may be in memory."""
    return tempfile.TemporaryFile(dir=settings.DATA_DIR)


class Spill:
    """Lists of pieces by key. Use it in a `with`."""

    def __init__(self) -> None:
        self._file = scratch_file()
        self._places: dict[Hashable, list[int]] = defaultdict(list)

    def add(self, key: Hashable, piece: Any) -> None:
        self._places[key].append(self._file.seek(0, os.SEEK_END))
        pickle.dump(piece, self._file, pickle.HIGHEST_PROTOCOL)

    def read(self, key: Hashable, progress: Progress = SILENT) -> Iterator[Any]:
        """The pieces in the order in which they were added."""
        places = self._places.get(key, [])
        for number, place in enumerate(places):
            progress(number / len(places))
            self._file.seek(place)
            yield pickle.load(self._file)

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()
