"""Which file each inspection came from, and whether that file holds only defects or only passes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from inspections.frames.columns import id_ranges, read_frame
from inspections.models import Inspection, Repeat, Upload

# Each sheet, and each member of a zip, is a file of its own.
FILE = ["upload", "file", "sheet"]
# Not every row of a list of findings has a defect: some have a remark.
LEAST_LIST_SHARE = 0.9
# A file with this many inspections and no defect, in the months of a defects-only list, is taken to be passes-only.
LEAST_PASSES = 30
ROWS_AT_ONCE = 200_000
NOWHERE = -1


def sources_of(rows: pd.DataFrame) -> pd.DataFrame:
    """For each inspection its `file_number`, and `is_selected`: it is on record only because of its result.

    `rows` have `id`, `identity`, `day`, `is_rated` and `is_defective`.
    """
    imported = dict(Upload.objects.filter(status=Upload.Status.IMPORTED).values_list("pk", "lists_only_defects"))
    has_lists, files = len(rows) > 0 and any(imported.values()), _Files()
    file_of, identity_of = files.of_versions(with_identities=has_lists)
    is_selected = np.zeros(len(rows), dtype=bool)
    if has_lists:
        row_of = _rated_rows(rows, identity_of)
        del identity_of
        repeats = [(row_of[part["inspection"]], file) for part, file in files.read(Repeat, ["inspection"])]
        row, file = (np.concatenate(each) for each in zip((row_of, file_of), *repeats, strict=True))
        uploads = [upload for upload, *_ in files.numbers]
        counts = (row != NOWHERE) & np.isin(uploads, list(imported))[file]
        in_list = np.array([imported.get(upload, False) for upload in uploads], dtype=bool)
        is_selected = _are_selected(rows, row[counts], file[counts], in_list)
    file_number = pd.factorize(file_of[rows["id"]])[0].astype(np.int32)
    return pd.DataFrame({"file_number": file_number, "is_selected": is_selected})


class _Files:
    """Numbers each `FILE` as it is met."""

    def __init__(self) -> None:
        self.numbers: dict[tuple, int] = {}

    def of_versions(self, *, with_identities: bool) -> tuple[np.ndarray, np.ndarray]:
        """By the id of each stored version, its file and its identity."""
        size = id_ranges(Inspection, ROWS_AT_ONCE)[-1][1] + 1
        file_of, identity_of = np.zeros(size, dtype=np.int32), np.zeros(size * with_identities, dtype=np.int64)
        for part, file in self.read(Inspection, ["identity"] if with_identities else []):
            file_of[part["id"]] = file
            if with_identities:
                identity_of[part["id"]] = part["identity"]
        return file_of, identity_of

    def read(self, model: type[Inspection | Repeat], fields: list[str]) -> Iterator[tuple[pd.DataFrame, np.ndarray]]:
        for ids in id_ranges(model, ROWS_AT_ONCE):
            part = read_frame(model.objects.filter(pk__range=ids), [*fields, *FILE])
            met = part[FILE].drop_duplicates().itertuples(index=False, name=None)
            numbers = np.array([self.numbers.setdefault(file, len(self.numbers)) for file in met], dtype=np.int32)
            yield part, numbers[part.groupby(FILE, observed=True, sort=False).ngroup()]


def _rated_rows(rows: pd.DataFrame, identities: np.ndarray) -> np.ndarray:
    """The position of the rated inspection that has each identity, or NOWHERE."""
    rated = np.flatnonzero(rows["is_rated"]).astype(np.int32)
    rated = rated[np.argsort(rows["identity"].to_numpy()[rated])]
    known = rows["identity"].to_numpy()[rated]
    if not len(known):
        return np.full(len(identities), NOWHERE, dtype=np.int32)
    at = np.searchsorted(known[:-1], identities)
    return np.where(known[at] == identities, rated[at], NOWHERE)


def _are_selected(rows: pd.DataFrame, row: np.ndarray, file: np.ndarray, of_a_list: np.ndarray) -> np.ndarray:
    """Whether each inspection is on record only because of its result. Never so if any complete ledger has it.

    `row` and `file` go by the mentions of rated inspections, and `of_a_list` by file.
    """

    def by_file(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(file[chosen], minlength=len(of_a_list))

    def is_in(files: np.ndarray) -> np.ndarray:
        return np.bincount(row[files[file]], minlength=len(rows)) > 0

    pairs = np.sort(row.astype(np.int64) * len(of_a_list) + file)
    size = np.bincount(pairs[np.diff(pairs, prepend=-1) != 0] % len(of_a_list), minlength=len(of_a_list))
    del pairs
    share = by_file(rows["is_defective"].to_numpy()[row]) / np.bincount(file, minlength=len(of_a_list)).clip(1)
    is_list = of_a_list & (size > 1) & (share >= LEAST_LIST_SHARE)

    month = rows["day"].to_numpy().astype("datetime64[D]").astype("datetime64[M]").astype(np.int32)
    is_beside_a_list = by_file(np.isin(month, month[is_in(is_list) & ~is_in(~is_list)])[row]) > 0
    has_only_passes = (size >= LEAST_PASSES) & (share == 0) & is_beside_a_list
    return rows["is_rated"].to_numpy() & ~is_in(~is_list & ~has_only_passes)
