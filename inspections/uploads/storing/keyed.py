"""A file's records with their keys. No Django."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from inspections.language.catalogue import Catalogue
from inspections.reader.records import Records, kept_columns
from inspections.tabular.text import spaceless
from inspections.uploads.storing.details import one_measurement_each
from inspections.uploads.storing.hashing import by_distinct, mixed, text_keys
from inspections.uploads.storing.identity import Keys, keys_of
from qizhongjixie.messages import Message, Refusal


@dataclass(frozen=True)
class Keyed:
    """`voided` has the rows that are marked as cancelled, if any of them names an inspection."""

    records: Records
    keys: Keys
    is_reinspection: np.ndarray
    voided: "Keyed | None" = None

    @classmethod
    def of(cls, records: Records, catalogue: Catalogue) -> "Keyed":
        records = one_measurement_each(records)
        is_reinspection = by_distinct(records.inspections["kind"], catalogue.is_reinspection, bool)
        return cls(records, keys_of(records, is_reinspection), is_reinspection, cls._of_voided(records, catalogue))

    @classmethod
    def _of_voided(cls, records: Records, catalogue: Catalogue) -> "Keyed | None":
        if records.voided is None:
            return None
        rows = records.voided[(records.voided["report_no"] != "") | records.voided["date"].notna()]
        if rows.empty:
            return None
        return cls.of(Records(rows.reset_index(drop=True), records.findings[:0], records.checked_items[:0]), catalogue)

    @property
    def reading_key(self) -> int:
        said = self.keys.of_all ^ groups_key(self.records.inspections, self.keys.identity)
        return said ^ (self.voided.reading_key >> 1 if self.voided else 0)

    @property
    def rows(self) -> pd.DataFrame:
        rows = self.records.inspections.reset_index(drop=True)
        return rows.assign(is_reinspection=self.is_reinspection, crane=self.keys.crane)


def cancels_nothing(file: str) -> Refusal:
    return Refusal(Message("%(file)s has only cancelled rows, and no record in use matches any of them.", file=file))


def groups_key(rows: pd.DataFrame, identity: np.ndarray) -> int:
    """One key for the content of all the kept columns, or 0 if there are none."""
    said = sum((text_keys(rows[name], spaceless(name)) for name in kept_columns(rows)), np.zeros_like(identity))
    return int(mixed(mixed(identity) + said)[said != 0].sum())
