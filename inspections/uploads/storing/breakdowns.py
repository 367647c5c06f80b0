"""Finds the stored breakdown that a row corrects. A breakdown's identity hashes all its fields, so edits change it."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.db.models import Count, Q

from inspections.current_versions import merged_codes
from inspections.frames.columns import read_frame
from inspections.language.record_kinds import RecordKind
from inspections.lookup import look_up, rows_with
from inspections.models import FIRST_READER_OF_DETAILS, Equipment, Finding, Inspection, Upload
from inspections.reader.records import BREAKDOWN_TEXTS
from inspections.tabular.text import spaceless
from inspections.uploads.storing.details import BREAKDOWN_FIELDS, are_from_a_log, detail_keys, with_details
from inspections.uploads.storing.hashing import text_keys
from qizhongjixie.database.bulk import in_parts

DAY = ["crane", "date"]
COMPARED = ["report_no", *BREAKDOWN_FIELDS]
# Rows are compared in pairs. More than this many on one crane and day (or undated) are not compared.
MOST_IN_A_DAY = 100


class Recognised(NamedTuple):
    identity: np.ndarray
    lookalikes: list[int]


def as_corrections(rows: pd.DataFrame, identity: np.ndarray, taken: np.ndarray, file_name: str) -> Recognised:
    """The rows' identities. A row that corrects or completes a stored breakdown takes that breakdown's identity.

    `rows` are `Keyed.rows`. Stored records with the identities `taken`, or that the file has as they are, stay.
    """
    is_logged = (rows["record_kind"] == RecordKind.BREAKDOWN).to_numpy() | are_from_a_log(rows)
    if not is_logged.any():
        return Recognised(identity, [])
    _, repeated = look_up(Inspection.objects.current(), "identity", identity, "upload").T
    coming = rows.loc[is_logged & (repeated == 0) & ~pd.Series(identity).duplicated().to_numpy(), DAY]
    if coming.empty or (stored := _around(coming["date"], np.concatenate([identity, taken]))).empty:
        return Recognised(identity, [])
    equipment = pd.Series(look_up(Equipment.objects.all(), "key", coming["crane"].to_numpy())[:, 0], coming.index)
    days = pd.DataFrame({"crane": _merged(equipment), "date": coming["date"], "at": coming.index})
    days = days[(equipment > 0) | (coming["crane"] == 0)]
    pairs = _few(days).merge(_few(stored), on=DAY)
    if pairs.empty:
        return Recognised(identity, [])

    # A corrected copy of a file has its name, or repeats some of its rows.
    copied = [*np.unique(repeated).tolist(), *Upload.objects.filter(name=file_name).values_list("pk", flat=True)]
    pairs = _ranked(pairs, with_details(rows), pairs["upload"].isin(copied).to_numpy())
    chosen: dict[int, int] = {}
    used = set()
    for at, other in pairs.loc[pairs["rank"] >= 0, ["at", "identity"]].to_numpy().tolist():
        if at not in chosen and other not in used:
            chosen[at] = other
            used.add(other)
    # An exact duplicate of a row goes with it.
    found = pd.Index(identity[list(chosen)]).get_indexer(pd.Index(identity))
    unsure = pairs[pairs["is_current"] & ~pairs["at"].isin(chosen) & ~pairs["identity"].isin(used)]
    return Recognised(np.where(found >= 0, np.array([*chosen.values(), 0])[found], identity), sorted({*unsure["at"]}))


def _around(dates: pd.Series, taken: np.ndarray) -> pd.DataFrame:
    """The stored versions from that time that may be breakdowns. An older reader took some logs for inspections."""
    when = Q(date=None) if dates.isna().any() else Q(pk__in=[])
    if dates.notna().any():
        when |= Q(date__range=(dates.min().date(), dates.max().date()))
    older = Upload.objects.filter(reader__lt=FIRST_READER_OF_DETAILS).exclude(checksum="")
    misread = Q(upload__in=older, verdict_text="", is_current=True)
    logged = Q(record_kind=RecordKind.BREAKDOWN) | ~Q(**dict.fromkeys(BREAKDOWN_TEXTS, ""))
    versions = Inspection.objects.filter(when, logged | misread)
    stored = read_frame(versions, ["identity", "equipment", "date", "upload", "is_current", "record_kind"])
    stored = stored[~stored["identity"].isin(taken)]
    # A row may match a version that a person corrected or withdrew, but not one that a later file replaced.
    by_files = Inspection.objects.current().exclude(upload__checksum="")
    superseded = rows_with(by_files, "identity", stored.loc[~stored["is_current"], "identity"].to_numpy())[:, -1]
    stored = stored[stored["is_current"] | ~stored["identity"].isin(superseded)]
    return stored.assign(crane=_merged(stored["equipment"]))


def _merged(equipment: pd.Series) -> pd.Series:
    return equipment.map(merged_codes()).fillna(equipment).astype(np.int64)


def _few(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.astype({"date": "datetime64[s]"})
    return rows[rows.groupby(DAY, dropna=False)["crane"].transform("size") <= MOST_IN_A_DAY]


def _ranked(pairs: pd.DataFrame, rows: pd.DataFrame, is_copy: np.ndarray) -> pd.DataFrame:
    """Those pairs of a row and a stored version that may be one breakdown, the likeliest first.

    The `rank` is -1 where that is too unsure to act on.
    """
    ids = pairs["id"].unique().tolist()
    held = pd.concat(read_frame(Inspection.objects.filter(pk__in=part), COMPARED) for part in in_parts(ids))
    new, old = _keys(rows.loc[pairs["at"]]), _keys(held.set_index("id").loc[pairs["id"]])
    same, differs = (new == old) & (new != 0), (new != old) & (new != 0) & (old != 0)

    words = ["part", "description"]
    shares_words = same[words].any(axis=1)
    says_the_same = (shares_words | (new[words] == old[words]).all(axis=1)) & ~differs[[*words, "mechanism"]].any(
        axis=1
    )
    lacks_details = (old[list(BREAKDOWN_FIELDS)] == 0).all(axis=1)
    was_this_row = _were_read_from(pairs, rows, (lacks_details & ~differs["report_no"]).to_numpy())
    is_breakdown = (pairs["record_kind"] == RecordKind.BREAKDOWN).to_numpy()
    is_alike = says_the_same & ~lacks_details & ~differs["start_time"]
    likeliest_first = [
        was_this_row & is_breakdown,
        same["report_no"] & (is_breakdown | ~lacks_details),
        same["start_time"] & says_the_same,
        same["start_time"] & shares_words & is_copy,
        # With no start time, a different downtime could be the same part failing twice in a day.
        is_alike & (is_copy | ~differs.any(axis=1)),
        same["start_time"] & is_copy & ~lacks_details & ~differs[["part", "mechanism"]].any(axis=1),
        _mostly(pairs, was_this_row & ~is_breakdown),
    ]
    rank = np.select([np.asarray(each) for each in likeliest_first], range(len(likeliest_first)), -1)
    pairs = pairs.assign(rank=rank, differences=(new != old).sum(axis=1), is_past=~pairs["is_current"])
    return pairs[(is_alike | (rank >= 0)) & ~differs["report_no"]].sort_values(
        ["is_past", "rank", "differences", "at", "id"]
    )


def _keys(rows: pd.DataFrame) -> pd.DataFrame:
    keys = detail_keys(rows[list(BREAKDOWN_FIELDS)]) | {"report_no": text_keys(rows["report_no"], "report_no")}
    return pd.DataFrame(keys).reindex(columns=COMPARED, fill_value=0)


def _were_read_from(pairs: pd.DataFrame, rows: pd.DataFrame, wanted: np.ndarray) -> np.ndarray:
    """An older reader kept only a row's words, as findings. A breakdown of which it kept none may be any that day."""
    findings = defaultdict(list)
    for part in in_parts(pairs.loc[wanted, "id"].unique().tolist()):
        written = Finding.objects.filter(inspection__in=part).exclude(phrase__text="")
        for pk, text in written.values_list("inspection", "phrase__text"):
            findings[pk].append(spaceless(text))
    texts = rows.loc[pairs.loc[wanted, "at"], list(BREAKDOWN_TEXTS)].to_numpy(dtype=object).tolist()
    found = np.zeros(len(pairs), dtype=bool)
    found[wanted] = [
        any(finding in spaceless(" ".join(said)) for finding in findings[pk])
        or (not findings[pk] and kind == RecordKind.BREAKDOWN)
        for pk, kind, said in zip(pairs.loc[wanted, "id"], pairs.loc[wanted, "record_kind"], texts, strict=True)
    ]
    return found


def _mostly(pairs: pd.DataFrame, matching: np.ndarray) -> np.ndarray:
    """Keeps a match only if most of that upload's records match: one alone may be a real inspection that day."""
    found = pairs[matching].groupby("upload")["id"].nunique().to_dict()
    sizes = (
        Inspection.objects.current()
        .filter(upload__in=pairs.loc[matching, "upload"].unique().tolist())
        .values_list("upload")
        .annotate(Count("pk"))
    )
    return matching & pairs["upload"].isin([pk for pk, size in sizes if found[pk] > max(size / 2, 1)]).to_numpy()
