"""Finds rows that add nothing to a stored breakdown or register row, as when a download is uploaded again."""

import numpy as np
import pandas as pd
from django.utils import translation

from inspections.current_versions import overruled_versions, uploads_in_use
from inspections.frames.columns import read_frame
from inspections.language.record_kinds import RECORD_KIND_NAMES, RecordKind
from inspections.models import Inspection
from inspections.reader.records import BREAKDOWN_NUMBERS, DATE_FIELDS, TEXT_FIELDS
from inspections.records.describing import FIELDS_OF
from inspections.tabular.text import spaceless
from inspections.uploads.storing.details import DETAIL_TEXTS, detail_keys, with_details
from inspections.uploads.storing.hashing import labelled, text_keys
from inspections.uploads.storing.identity import Keys, iso_dates
from qizhongjixie.database.bulk import in_parts
from qizhongjixie.translations import say

DETAILS = [*DETAIL_TEXTS, *BREAKDOWN_NUMBERS, "start_time", "is_out_of_use"]
COMPARED = [*TEXT_FIELDS, *DATE_FIELDS, *DETAILS]


def find_unchanged(rows: pd.DataFrame, keys: Keys, stored_id: np.ndarray, stored_content: np.ndarray) -> None:
    """Marks rows that repeat the current version, or a corrected or withdrawn one, so that they undo nothing.

    A blank is a change only in a column that the download has.
    """
    if not rows["record_kind"].isin([RecordKind.BREAKDOWN, RecordKind.REGISTER]).any():
        return
    rows = with_details(rows)
    # Without a part or a description, only its findings say what broke down.
    is_worded = (rows["record_kind"] == RecordKind.BREAKDOWN) & ((rows["part"] != "") | (rows["description"] != ""))
    wanted = (is_worded | (rows["record_kind"] == RecordKind.REGISTER)).to_numpy() & (stored_content != keys.content)
    coming = pd.DataFrame({"at": np.flatnonzero(wanted), "identity": keys.identity[wanted], "id": stored_id[wanted]})
    overruled = [(pk, identity) for pk, (identity, _) in overruled_versions(uploads_in_use()).items()]
    past = coming[["at", "identity"]].merge(pd.DataFrame(overruled, columns=["id", "identity"], dtype=np.int64))
    pairs = pd.concat([coming[coming["id"] > 0], past], ignore_index=True)
    if pairs.empty:
        return
    fields = [*COMPARED, "verdict_text", "record_kind"]
    held = pd.concat(
        read_frame(Inspection.objects.filter(pk__in=part), fields) for part in in_parts(pairs["id"].unique().tolist())
    )
    row, version = rows.iloc[pairs["at"]], held.set_index("id").loc[pairs["id"]]
    new, old = _keys(row), _keys(version.assign(verdict=version["verdict_text"]))
    kind = row["record_kind"].to_numpy()
    is_downloaded = np.where(
        (kind == RecordKind.BREAKDOWN)[:, None],
        *(np.isin(COMPARED, [*FIELDS_OF[each], *DETAILS]) for each in (RecordKind.BREAKDOWN, RecordKind.REGISTER)),
    )
    agrees = ((new == old) | ((new == 0) & ~is_downloaded)).all(axis=1) & (kind == version["record_kind"].to_numpy())
    same = pairs[agrees].drop_duplicates("at")
    stored_id[same["at"]], stored_content[same["at"]] = same["id"], keys.content[same["at"]]


def _keys(rows: pd.DataFrame) -> pd.DataFrame:
    keys = {name: text_keys(rows[name], name) for name in TEXT_FIELDS} | detail_keys(rows[DETAILS])
    keys |= {name: labelled(iso_dates(rows[name].astype("datetime64[s]"), "")) for name in DATE_FIELDS}
    # A download names the kind of record where a log has its own type of work.
    keys["kind"] = np.where(rows["kind"].astype(str).map(spaceless).isin(_names_of_a_breakdown()), 0, keys["kind"])
    return pd.DataFrame(keys).reindex(columns=COMPARED, fill_value=0)


def _names_of_a_breakdown() -> set[str]:
    names = set()
    for language in ("en", "zh-hans"):
        with translation.override(language):
            names.add(spaceless(say(RECORD_KIND_NAMES[RecordKind.BREAKDOWN])))
    return names
