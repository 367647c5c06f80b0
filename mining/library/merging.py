"""Which rows of several files count, as if a new site had imported the files in turn."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from inspections.catalogue.typed import FindingReader
from inspections.frames.findings import phrase_table
from inspections.frames.names import SPELT, Spellings, one_spelling
from inspections.frames.record_set import RecordSet, Rows, assembled, in_order_of_date
from inspections.language.matcher.matching import Matcher
from inspections.language.record_kinds import RecordKind
from inspections.measurements.judging import judged
from inspections.measurements.terms import Limits
from inspections.reader.answers import SheetAnswers
from inspections.reader.executor.groups import per_inspection
from inspections.reader.records import GROUP_PREFIX, kept_columns
from inspections.tabular.grid import Column
from inspections.uploads.storing.details import are_from_a_log, with_details
from inspections.uploads.storing.hashing import mixed
from inspections.uploads.storing.identity import NO_CRANE
from inspections.uploads.storing.in_memory import FIRST_ID, Phrases, rows_in_memory
from inspections.uploads.storing.keyed import Keyed, cancels_nothing
from inspections.uploads.storing.report_numbers import UNNUMBERED, answered, likely_pairs
from mining.library.files import File, Unanswered


class Merged:
    """`rows` are those that count, with the columns of `Records.inspections`, and `id`, `identity` and `code`."""

    def __init__(self, files: Sequence[File], answers: SheetAnswers, *, keep_lookalikes: bool) -> None:
        self.answers, self.keep_lookalikes = answers, keep_lookalikes
        self.notes: list[str] = []
        self.files = files = self._each_once(files)
        self._cranes = pd.Index(np.concatenate([[NO_CRANE], *(file.keyed.keys.crane for file in files)])).unique()
        self._first_ids = FIRST_ID + np.cumsum([0, *(len(file.keyed.keys.crane) for file in files)])
        self._groups: list[pd.DataFrame] = []
        self.rows = self._rows_of(files[0].keyed)[:0].assign(id=0)
        for file, first_id in zip(files, self._first_ids, strict=False):
            self._add(file, first_id)

    def record_set(self, matcher: Matcher) -> RecordSet:
        phrases = Phrases(FindingReader(matcher))
        parts = [self._part(number, phrases) for number in range(len(self.files))]
        frame = pd.concat([part.inspections for part in parts])
        frame = frame.astype(dict.fromkeys((*SPELT, "results", "item_results", "record_kind"), "category"))
        frame["identity"] = frame["id"].map(self.rows.set_index("id")["identity"])
        frame = Spellings({}, frame).applied(in_order_of_date(frame)).assign(crane=lambda rows: rows["equipment"])
        measured = [part.measurements for part in parts if part.measurements is not None]
        rows = Rows(
            frame,
            pd.concat([part.findings for part in parts], ignore_index=True),
            {number: items for part in parts for number, items in part.checklists.items()},
            list(phrases.rows.values()),
            judged(pd.concat(measured, ignore_index=True), frame, Limits()) if measured else None,
        )
        # Each column has the last value that any file states.
        groups = pd.concat(self._groups).groupby(level=0).last().reindex(frame["identity"]).reset_index(drop=True)
        for name in groups.columns:
            groups[name] = one_spelling(groups[name].fillna("").astype("category"))
        return assembled(0, rows, groups, *phrase_table(rows.phrases, matcher.catalogue))

    def _each_once(self, files: Sequence[File]) -> list[File]:
        """The same bytes keep their first place in the order, so they undo no correction or cancellation."""
        kept: dict[bytes, File] = {}
        for file in files:
            twin = kept.get(file.checksum)
            if twin and twin.keyed.reading_key == file.keyed.reading_key:
                self.notes.append(f"{file.name}: skipped, as it is the same file as {twin.name}.")
                continue
            if twin:
                self.notes.append(f"{file.name}: the same file as {twin.name}, read another way, takes its place.")
            kept[file.checksum] = file
        return list(kept.values())

    def _add(self, file: File, first_id: int) -> None:
        rows = self._rows_of(file.keyed)
        rows["id"] = first_id + np.arange(len(rows))
        voided = self._rows_of(file.keyed.voided) if file.keyed.voided else rows[:0]
        others = self.rows[~self.rows["identity"].isin([*rows["identity"], *voided["identity"]])]
        rows["identity"] = self._apart_from_lookalikes(rows, others)
        rows["identity"] = self._by_report_number(rows, others)
        voided = voided[(voided["report_no"] != "") | (voided["crane"] != NO_CRANE)].reset_index(drop=True)
        cancelled = self._by_report_number(voided, others)
        self._groups.append(_groups_of(rows))

        is_duplicate = rows["identity"].duplicated()
        is_repeat = _among(rows, self.rows, ["identity", "content"]) & ~is_duplicate
        coming = rows[~is_duplicate & ~is_repeat]
        is_corrected = self.rows["identity"].isin(coming["identity"])
        is_cancelled = self.rows["identity"].isin(cancelled) & ~self.rows["identity"].isin(rows["identity"])
        if rows.empty and not is_cancelled.any():
            raise cancels_nothing(file.name)
        self.rows = pd.concat([self.rows[~is_corrected & ~is_cancelled], coming], ignore_index=True)
        counts = {
            "exact duplicates, counted once": is_duplicate,
            "records that an earlier file has too, counted once": is_repeat,
            "records of earlier files that it corrects": is_corrected,
            "records of earlier files that it cancels": is_cancelled,
        }
        self.notes += [f"{file.name}: {what}: {mask.sum()}." for what, mask in counts.items() if mask.any()]

    def _rows_of(self, keyed: Keyed) -> pd.DataFrame:
        keys = keyed.keys
        equipment = self._cranes.get_indexer(pd.Index(keys.crane)).clip(0)
        rows = with_details(keyed.rows)
        return rows.assign(identity=keys.identity, content=keys.content, code=keys.crane_code, equipment=equipment)

    def _is_new(self, rows: pd.DataFrame) -> pd.Series:
        return ~rows["identity"].isin(self.rows["identity"]) & ~rows["identity"].duplicated()

    def _apart_from_lookalikes(self, rows: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
        """The site tells a corrected breakdown or value from a second one by its uploads. Here the caller says."""
        is_remeasured = (rows["record_kind"] == RecordKind.MEASUREMENT) & rows["identity"].isin(self.rows["identity"])
        is_remeasured &= ~_among(rows, self.rows, ["identity", "content"])
        is_same_day = (
            _is_logged(rows) & self._is_new(rows) & _among(rows, others[_is_logged(others)], ["crane", "date"])
        )
        if len(alike := rows[is_remeasured | is_same_day]) and not self.keep_lookalikes:
            raise Unanswered(
                f"{_place(alike.iloc[0])}: an earlier file has another {alike['record_kind'].iloc[0]} of this crane "
                f"and day, which this row may correct. Such rows: {len(alike)}.\n"
                "Leave out the outdated file, or add keep_lookalikes=True  # both count"
            )
        return np.where(is_remeasured, mixed((rows["identity"] + rows["content"]).to_numpy()), rows["identity"])

    def _by_report_number(self, rows: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
        identity = rows["identity"].to_numpy()
        coming, held = _numbered(rows[self._is_new(rows)]), _numbered(others)
        if coming.empty or held.empty or (pairs := likely_pairs(coming, held, {})).empty:
            return identity
        identity, unanswered = answered(rows, identity, pairs, self.answers)
        for position, pk in unanswered.items():
            row, number = rows.iloc[position], rows["report_no"].iloc[position]
            raise Unanswered(
                f"{_place(row)}: report {number} is also in {_place(held[held['id'] == pk].iloc[0])}, with another "
                f"crane, date or kind. Is it the same inspection? Such rows: {len(unanswered)}.\n"
                "Correct the file, or add one of:\n"
                f"    reports={ {number: 'same'}!r}  # the later file corrects it\n"
                f"    reports={ {number: 'separate'}!r}  # both count\n"
                "    all_reports='same' or all_reports='separate'  # for every such row"
            )
        return identity

    def _part(self, number: int, phrases: Phrases) -> Rows:
        """One file's rows that count. `rows_in_memory` numbers all from `FIRST_ID`, so the ids are moved on."""
        keyed, shift = self.files[number].keyed, self._first_ids[number] - FIRST_ID
        wanted = np.isin(np.arange(*self._first_ids[number : number + 2]), self.rows["id"])
        frame, findings, checklists, _, measurements = rows_in_memory(
            keyed, wanted, self._cranes.get_indexer(pd.Index(keyed.keys.crane)), phrases
        )
        checklist = np.where(frame["checklist"] > 0, frame["checklist"] + shift, 0)
        return Rows(
            frame.assign(id=frame["id"] + shift, checklist=checklist, upload=number),
            findings.assign(inspection=findings["inspection"] + shift),
            {pk + shift: items for pk, items in checklists.items()},
            [],
            None if measurements is None else measurements.assign(inspection=measurements["inspection"] + shift),
        )


def _groups_of(rows: pd.DataFrame) -> pd.DataFrame:
    """The kept columns by identity, with None for a blank."""
    owners, identities = pd.factorize(rows["identity"])
    columns = {
        name.removeprefix(GROUP_PREFIX): per_inspection(
            name, Column.of(rows[name].tolist()), owners, len(identities)
        ).cells()
        for name in kept_columns(rows)
    }
    return pd.DataFrame(columns, identities, dtype=object).replace("", None)


def _among(rows: pd.DataFrame, others: pd.DataFrame, key: list[str]) -> np.ndarray:
    return rows[key].merge(others[key].drop_duplicates(), how="left", indicator=True)["_merge"].eq("both").to_numpy()


def _is_logged(rows: pd.DataFrame) -> pd.Series:
    return (rows["record_kind"] == RecordKind.BREAKDOWN) | are_from_a_log(rows)


def _numbered(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[(rows["report_no"] != "") & ~rows["record_kind"].isin(UNNUMBERED)]


def _place(row: pd.Series) -> str:
    return f"{row['file']}, row {row['row']}"
