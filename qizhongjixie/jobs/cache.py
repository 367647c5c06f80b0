"""The cache on disk through which the processes of one host share a job's progress."""

# Django's stubs leave out the private methods of its cache.
# mypy: disable-error-code="attr-defined, misc"

import os
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.filebased import FileBasedCache

from qizhongjixie.files.windows_retries import retry_while_in_use


class ProgressCache(FileBasedCache):
    """Replaces entries atomically. On Windows, Django's own cache rewrites an entry while others are reading it.

    An entry that stays busy is passed over: the job's row has all that matters, and the next report comes soon.
    """

    def set(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        self._createdir()
        self._cull()
        descriptor, name = tempfile.mkstemp(dir=self._dir)
        draft = Path(name)
        try:
            with os.fdopen(descriptor, "wb") as file:
                self._write_content(file, timeout, value)
            with suppress(PermissionError):
                retry_while_in_use(partial(draft.replace, self._key_to_file(key, version)))
        finally:
            self._delete(name)

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        with suppress(PermissionError):
            return retry_while_in_use(partial(super().get, key, default, version))
        return default

    def has_key(self, key: Any, version: int | None = None) -> bool:
        return self.get(key, version=version) is not None

    def _delete(self, fname: str) -> bool:
        with suppress(PermissionError):
            return super()._delete(fname)
        return False
