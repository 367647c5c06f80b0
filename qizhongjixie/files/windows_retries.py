"""Windows refuses to replace or delete a file that is open elsewhere, and to open one that is being replaced."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")

RETRIES = 20
PAUSE_SECONDS = 0.02
SHARING_VIOLATION = 32


def retry_while_in_use(action: Callable[[], Result]) -> Result:
    """Retries an operation on a file that another process has open for a moment."""
    for _ in range(RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(PAUSE_SECONDS)
    return action()


def is_in_use(error: OSError) -> bool:
    return getattr(error, "winerror", None) == SHARING_VIOLATION
