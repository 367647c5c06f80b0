"""Reads an imported file again. The new reading keeps the old one's position in the order of uploads."""

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from inspections.current_versions import overruled_versions, uploads_in_use
from inspections.lookup import integers, rows_with
from inspections.models import Cancellation, Inspection, Repeat, Upload
from inspections.reader.records import LONGEST_FIELD
from inspections.uploads.storing.hashing import by_distinct
from inspections.uploads.storing.identity import iso_dates
from inspections.uploads.storing.recognising import adopted
from qizhongjixie.database.bulk import read_batches

PLACE = ["file", "sheet", "row"]
VERSION = ["identity", "content", "upload", "report_no", "date"]


def places_of(rows: pd.DataFrame, upload_name: str) -> dict[str, np.ndarray]:
    """The columns of `Sourced`."""
    return {
        "file": by_distinct(rows["file"], lambda name: "" if name == upload_name else name[-255:]),
        "sheet": by_distinct(rows["sheet"], lambda name: name[:LONGEST_FIELD]),
        "row": rows["row"].to_numpy(),
    }


class EarlierReading:
    """`versions` has a row for each inspection that the upload stored or repeated."""

    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        own = read_batches(Inspection.objects.filter(upload=upload), [*PLACE, *VERSION])
        fields = ["inspection", *PLACE, *(f"inspection__{name}" for name in VERSION)]
        repeated = read_batches(Repeat.objects.filter(upload=upload, is_duplicate=False), fields)
        rows = [*(row for batch in own for row in batch), *(row[1:] for batch in repeated for row in batch)]
        versions = pd.DataFrame(rows, columns=["id", *PLACE, *VERSION]).drop_duplicates("identity")
        self.versions = versions.astype(dict.fromkeys(["id", "row", "identity", "content", "upload"], np.int64))
        self.versions["is_overruled"] = self.versions["id"].isin(overruled_versions(uploads_in_use()))

    def recognise(self, rows: pd.DataFrame, identity: np.ndarray, name: str) -> np.ndarray:
        """Matches rows by their place in the file, even if their number, crane or date is now read differently."""
        new = pd.DataFrame(places_of(rows, name) | {"day": iso_dates(rows["date"], "None"), "at": range(len(rows))})
        old = self.versions[~self.versions["identity"].isin(identity)].drop_duplicates(PLACE, keep=False)
        known = rows_with(Inspection.objects.current(), "identity", identity)[:, -1]
        new = new[~np.isin(identity, [*known, *self.versions["identity"]])].drop_duplicates(PLACE, keep=False)
        pairs = new.astype({"file": str, "sheet": str}).merge(old.astype({"file": str, "sheet": str}), on=PLACE)
        # Without a number, the identity of a misread date must stay free for that day's own inspection.
        days = pairs["date"].map(lambda day: "None" if pd.isna(day) else str(day))
        pairs = pairs[(pairs["report_no"] != "") | (days == pairs["day"]) | pairs["is_overruled"]]
        wanted, other = np.zeros(len(rows), dtype=bool), identity.copy()
        wanted[pairs["at"]], other[pairs["at"]] = True, pairs["identity"]
        return adopted(identity, wanted, other)

    def compare(self, identity: np.ndarray, content: np.ndarray, stored_id: np.ndarray, stored: np.ndarray) -> None:
        """Set `stored_id` and the `stored` content to what the earlier reading had, for the rows that it had."""
        at = pd.Index(self.versions["identity"]).get_indexer(pd.Index(identity))
        had = at >= 0
        old = self.versions.iloc[at[had]]
        # The row repeats one that was corrected before this file came. Leave it: a new version would undo that.
        stays = old["is_overruled"] & (old["upload"] != self.upload.pk)
        stored_id[had], stored[had] = old["id"], np.where(stays, content[had], old["content"])

    def outranked(self) -> np.ndarray:
        """The identities that a later upload or a person has changed since, which this reading must not override."""
        later = uploads_in_use().filter(sequence__gt=self.upload.sequence or 0)
        cancelled = integers(Cancellation.objects.filter(upload__in=later), "identity")[:, 1]
        overruled = self.versions.loc[self.versions["is_overruled"], "identity"]
        return np.concatenate([identities_in(later), cancelled, overruled])

    def lost(self, identity: np.ndarray) -> pd.DataFrame:
        """The `id` and `row` of each current version that only this upload has, and its new reading lacks."""
        gone = self.versions[~self.versions["identity"].isin(identity)]
        if len(gone):
            current = rows_with(Inspection.objects.current(), "identity", gone["identity"].to_numpy())[:, 0]
            elsewhere = identities_in(uploads_in_use().exclude(pk=self.upload.pk))
            gone = gone[gone["id"].isin(current) & ~gone["identity"].isin(elsewhere)]
        return gone[["id", "row"]]


def identities_in(uploads: QuerySet[Upload]) -> np.ndarray:
    own = integers(Inspection.objects.filter(upload__in=uploads), "identity")
    return np.concatenate([own, integers(Repeat.objects.filter(upload__in=uploads), "inspection__identity")])[:, 1]
