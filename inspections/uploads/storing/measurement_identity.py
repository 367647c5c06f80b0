"""Decides whether a measurement corrects a stored one or is a second one of that part that day, when both count."""

from itertools import count

import numpy as np
import pandas as pd
from django.db.models import Q

from inspections.keys import key_of
from inspections.language.record_kinds import RecordKind
from inspections.lookup import integers
from inspections.models import Inspection, Repeat, Upload
from inspections.uploads.storing.hashing import mixed
from inspections.uploads.storing.identity import Keys

PLACE = ["file", "sheet", "row"]
VERSION = ["identity", "content", "upload", "is_current"]


def as_readings(rows: pd.DataFrame, keys: Keys, upload: Upload) -> np.ndarray:
    """The rows' identities. A value replaces a stored one only if its file is a corrected copy of the earlier file."""
    wanted = (rows["record_kind"] == RecordKind.MEASUREMENT) & rows["date"].notna()
    wanted &= ~pd.Series(keys.identity).duplicated()
    if not wanted.any():
        return keys.identity
    days = (rows.loc[wanted, "date"].min().date(), rows.loc[wanted, "date"].max().date())
    versions = Inspection.objects.filter(record_kind=RecordKind.MEASUREMENT, date__range=days)
    stored = pd.DataFrame(integers(versions, *VERSION), columns=["id", *VERSION])
    if stored.empty:
        return keys.identity
    coming = rows[PLACE].assign(own=keys.identity, content=keys.content, at=np.arange(len(rows)))[wanted]

    # A row can also repeat a stored value that is no longer current, unless another has replaced that value.
    standing = stored[
        (stored["is_current"] == 1) | ~stored["identity"].isin(stored["identity"][stored["is_current"] == 1])
    ]
    repeats = coming.merge(standing, on="content").assign(is_moved=lambda pairs: pairs["own"] != pairs["identity"])
    repeats = _one_each(repeats.sort_values(["is_current", "is_moved"], ascending=[False, True]))
    others = coming[~coming["at"].isin(repeats["at"])].drop(columns="content")
    rivals, free = _rivals(others, stored)
    rivals = rivals[~rivals["identity"].isin(repeats["identity"])]
    corrections = rivals[_is_copied(rivals, repeats, upload)].sort_values(["is_current", "id"], ascending=False)

    identity = keys.identity.copy()
    for chosen in (free, _one_each(corrections), repeats):
        identity[chosen["at"]] = chosen["identity"]
    # An exact duplicate of a row goes with it.
    return pd.Series(identity).groupby(keys.identity).transform("first").to_numpy()


def _rivals(coming: pd.DataFrame, stored: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Pairs each row with the stored versions for its part and day, and finds each row's first unused `identity`."""
    rivals, free = [], []
    for number in count():
        own = coming["own"].to_numpy()
        coming = coming.assign(identity=mixed(own + key_of("reading", str(number))) if number else own)
        is_held = coming["identity"].isin(stored["identity"])
        rivals.append(coming.merge(stored, on="identity"))
        free.append(coming[~is_held])
        if (coming := coming[is_held]).empty:
            break
    return pd.concat(rivals, ignore_index=True), pd.concat(free)


def _is_copied(rivals: pd.DataFrame, repeats: pd.DataFrame, upload: Upload) -> pd.Series:
    """A corrected copy has the file's name and sender, or repeats whole rows: at least as many values as it changes.

    Two people's sheets agree here and there by chance, as on a count of 0.
    """
    if rivals.empty:
        return pd.Series(False, rivals.index)
    namesakes = Upload.objects.filter(Q(name=upload.name, user=upload.user) | Q(checksum=upload.checksum))
    repeated = integers(Repeat.objects.filter(upload__in=namesakes), "inspection")[:, 1]
    is_namesake = rivals["upload"].isin(list(namesakes.values_list("pk", flat=True))) | rivals["id"].isin(repeated)

    whole = repeats[~pd.MultiIndex.from_frame(repeats[PLACE]).isin(pd.MultiIndex.from_frame(rivals[PLACE]))]
    agreeing = rivals["upload"].map(whole["upload"].value_counts())
    return is_namesake | (agreeing >= rivals.groupby("upload")["at"].transform("nunique"))


def _one_each(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.drop_duplicates("at").drop_duplicates("identity")
