"""Builds in memory the rows that importing a file would store, so that the preview needs no lock."""

import numpy as np
import pandas as pd

from inspections.catalogue.phrases import Wordings, stored_ids
from inspections.catalogue.typed import Typed
from inspections.frames.findings import PhraseRow
from inspections.frames.loading import phrase_rows
from inspections.frames.record_set import Rows
from inspections.lookup import look_up
from inspections.models import Equipment
from inspections.uploads.storing.identity import NO_CRANE
from inspections.uploads.storing.in_memory import FIRST_ID, Phrases, rows_in_memory
from inspections.uploads.storing.keyed import Keyed
from qizhongjixie.jobs.progress import Progress


class SitePhrases(Phrases):
    """Matches findings as an import would: stored phrases and review answers take priority over the matcher."""

    def __init__(self) -> None:
        super().__init__(Wordings())

    def stored(self, findings: list[Typed]) -> dict[Typed, PhraseRow]:
        ids = stored_ids(findings)
        rows = {row.pk: row for row in phrase_rows(ids.values())}
        return {finding: rows[pk] for finding, pk in ids.items()}


def unsaved_rows(keyed: Keyed, wanted: np.ndarray, progress: Progress) -> Rows:
    """The rows for the inspections in the mask `wanted`. New cranes get ids from `FIRST_ID` up."""
    stored = look_up(Equipment.objects.all(), "key", keyed.keys.crane)[:, 0]
    is_new = (stored == 0) & (keyed.keys.crane != NO_CRANE)
    equipment = np.where(is_new, FIRST_ID + pd.factorize(keyed.keys.crane)[0], stored)
    return rows_in_memory(keyed, wanted, equipment, SitePhrases(), progress)
