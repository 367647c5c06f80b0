"""Writes a file atomically, so that it appears whole or not at all."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from qizhongjixie.management.stop_signals import on_stop

SUFFIX = ".qzjx-part"
# A draft is empty for an instant before its writer locks it.
NEW_SECONDS = 60


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """Yields a temporary file that replaces the target once complete. Only its owner can read a private one."""
    if path.exists() and not path.is_file():
        # Such as /dev/stdout, which cannot be replaced.
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    _delete_abandoned(target.parent)
    draft = target.with_name(f"{target.name[:50]}.{secrets.token_hex(4)}{SUFFIX}")
    with on_stop(), ExitStack() as stack:
        stack.callback(_delete, draft)
        with _naming(path):
            draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            # Some network shares have neither locks nor modes.
            with suppress(OSError):
                stack.enter_context(_locked(draft))
            if not private:
                with suppress(OSError):
                    shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        with _naming(path):
            draft.replace(target)


def _delete_abandoned(folder: Path) -> None:
    """Deletes the temporary files left by commands that were killed."""
    for draft in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError):
            status = draft.stat()
            if draft.is_file() and (status.st_size or time.time() - status.st_mtime > NEW_SECONDS):
                with _locked(draft):
                    draft.unlink()


def _delete(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()


@contextmanager
def _locked(draft: Path) -> Iterator[None]:
    """Raises OSError if another process holds it. Windows needs no lock, as it deletes no file that is open."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    with draft.open("r+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Makes errors name the user's file rather than the temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
