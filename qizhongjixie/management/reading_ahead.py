"""A second process that opens a command's large files, while the first is still loading the site."""

import atexit
import hashlib
import os
import pickle
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

OPENER = "inspections.tabular.opener"
# A smaller file is opened sooner than a process starts.
SMALLEST_FILE = 500_000


class _Opener:
    """The process answers for each file in turn, and the pipe keeps it no more than one file ahead."""

    def __init__(self, paths: list[Path]) -> None:
        self.waiting = [path.name for path in paths]
        # The same modules as here, and none from the folder that the user happens to be in.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", OPENER, *paths],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def answer_for(self, name: str) -> tuple[bytes, Any]:
        assert self._process.stdout
        while True:
            answered = self.waiting.pop(0)
            answer = pickle.load(self._process.stdout)
            if answered == name:
                return answer

    def stop(self) -> None:
        self.waiting = []
        with self._process:
            self._process.kill()


_opener: _Opener | None = None


def start(arguments: Iterable[str]) -> None:
    """Starts opening the large files among a command's arguments, before the arguments are parsed."""
    global _opener
    with suppress(OSError):
        paths = [path for path in map(Path, arguments) if path.is_file() and path.stat().st_size >= SMALLEST_FILE]
        if paths and (os.cpu_count() or 1) > 1:
            _opener = _Opener(paths)
            atexit.register(_opener.stop)


def opened(name: str, data: bytes) -> Any:
    """The second process's result for these bytes, or None, in which case the caller opens them."""
    if _opener and name in _opener.waiting:
        try:
            checksum, result = _opener.answer_for(name)
        except (EOFError, pickle.UnpicklingError):
            _opener.stop()
        else:
            return result if checksum == hashlib.sha256(data).digest() else None
    return None


def answer(data: bytes, result: Any) -> bytes:
    """What the process writes for one file."""
    return pickle.dumps((hashlib.sha256(data).digest(), result), pickle.HIGHEST_PROTOCOL)
