"""Matches a row to a stored inspection when its number, crane and date alone do not identify one."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from inspections.current_versions import uploads_in_use
from inspections.language.record_kinds import RecordKind
from inspections.lookup import by_key, rows_with
from inspections.models import FIRST_READER, Alias, Inspection
from inspections.reader.answers import SheetAnswers
from inspections.uploads.storing.identity import Keys
from inspections.uploads.storing.report_numbers import answered
from inspections.uploads.storing.same_report_number import namesakes


class Doubt(NamedTuple):
    """A row of the file, and the stored inspection with its report number that it may be."""

    rows: pd.DataFrame
    position: int
    stored_id: int
    is_cancelled: bool


def as_known(keys: Keys, kinds: pd.Series) -> Keys:
    """The keys, with the identities under which earlier uploads stored these rows."""
    keys = _as_first_stored(keys, kinds)
    aliases = rows_with(Alias.objects.filter(upload__in=uploads_in_use()), "key", keys.identity, "identity")
    if not len(aliases):
        return keys
    alias, identity = by_key(aliases, keys.identity).T
    own = rows_with(Inspection.objects.current(), "identity", keys.identity[alias > 0])[:, -1]
    return keys._replace(identity=adopted(keys.identity, (alias > 0) & ~np.isin(keys.identity, own), identity))


def adopted(identity: np.ndarray, wanted: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Takes the identity `other` where `wanted`, unless two different rows of the file would then share one."""
    wanted = wanted & ~np.isin(other, identity)
    claims = pd.Series(identity[wanted]).groupby(other[wanted]).transform("nunique").to_numpy()
    wanted[wanted] = claims == 1
    return np.where(wanted, other, identity)


def by_report_number(
    rows: pd.DataFrame, identity: np.ndarray, unknown: np.ndarray, taken: np.ndarray, answers: SheetAnswers
) -> tuple[np.ndarray, dict[int, int]]:
    """The identities after the user's answers, and by position the stored id of each row that still needs one."""
    if answers.all_reports == "separate" and not answers.reports:
        return identity, {}
    pairs = namesakes(rows[unknown & (rows["report_no"] != "").to_numpy()], taken)
    if pairs.empty:
        return identity, {}
    return answered(rows, identity, pairs, answers)


def _as_first_stored(keys: Keys, kinds: pd.Series) -> Keys:
    """Self-checks and breakdowns imported before records had kinds keep the identities that they were given then."""
    for kind in set(kinds.unique().tolist()) - {RecordKind.STATUTORY}:
        own, first = (kinds == kind).to_numpy(), Inspection.objects.filter(upload__reader=FIRST_READER)
        wanted = keys.bare_identity[own]
        of_this_kind = rows_with(first.filter(record_kind=kind), "identity", wanted)[:, -1]
        contents = rows_with(first, "identity", wanted, "content")[:, 1]  # the same rows, taken for statutory
        was_stored = own & (np.isin(keys.bare_identity, of_this_kind) | np.isin(keys.bare_content, contents))
        current = rows_with(Inspection.objects.current(), "identity", keys.identity[was_stored])[:, -1]
        was_stored &= ~np.isin(keys.identity, current)
        keys = keys._replace(identity=adopted(keys.identity, was_stored, keys.bare_identity))
    return keys
