"""Bulky columns, kept as NumPy archives in the site's storage."""

import tempfile
from collections.abc import Collection, Mapping

import numpy as np
from django.conf import settings
from django.core.files.base import File
from django.core.files.storage import default_storage

from qizhongjixie.files.storage import save_file

# A larger archive is put together on disk.
BYTES_IN_MEMORY = 16 << 20


def save_arrays(folder: str, arrays: Mapping[str, np.ndarray]) -> str:
    with tempfile.SpooledTemporaryFile(BYTES_IN_MEMORY, dir=str(settings.DATA_DIR)) as archive:
        np.savez(archive, allow_pickle=False, **arrays)
        return save_file(folder, File(archive))


def load_arrays(name: str, keys: list[str] | None = None, optional: Collection[str] = ()) -> dict[str, np.ndarray]:
    """`optional` are those of the `keys` that an older archive may lack."""
    with default_storage.open(name) as stored, np.load(stored, allow_pickle=False) as archive:
        return {key: archive[key] for key in keys or archive.files if key in archive.files or key not in optional}
