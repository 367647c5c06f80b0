"""Bulky columns, kept as NumPy archives in the site's storage."""

from collections.abc import Collection, Mapping

import numpy as np
from django.core.files.base import File
from django.core.files.storage import default_storage

from qizhongjixie.storage import save_file, spooled_file


def save_arrays(folder: str, arrays: Mapping[str, np.ndarray]) -> str:
    with spooled_file() as archive:
        np.savez(archive, allow_pickle=False, **arrays)
        return save_file(folder, File(archive))


def load_arrays(name: str, keys: list[str] | None = None, optional: Collection[str] = ()) -> dict[str, np.ndarray]:
    """`optional` are those of the `keys` that an older archive may lack."""
    with default_storage.open(name) as stored, np.load(stored, allow_pickle=False) as archive:
        return {key: archive[key] for key in keys or archive.files if key in archive.files or key not in optional}
