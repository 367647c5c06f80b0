"""How a file differs from the stored inspections, and where its commonest findings would be placed."""

from collections.abc import Sequence
from datetime import time
from typing import Any

import numpy as np
import pandas as pd

from inspections.catalogue.models import Phrase
from inspections.catalogue.phrases import Wordings
from inspections.catalogue.typed import Typed
from inspections.frames.findings import PhraseRow
from inspections.language.attributes import ATTRIBUTES, State
from inspections.language.record_kinds import RecordKind
from inspections.measurements.wording import figure, reading
from inspections.models import Inspection
from inspections.reader.records import DATE_FIELDS, TEXT_FIELDS, WRITTEN, Records
from inspections.records.describing import DETAILS, in_words, short_name
from inspections.records.families import INSPECTION, family_of
from inspections.tabular.text import spaceless
from inspections.uploads.preview.unsaved import SitePhrases
from inspections.uploads.storing.columns import split_findings
from inspections.uploads.storing.details import detail_columns
from inspections.uploads.storing.identity import FINDING_FIELDS, distinct_rows
from inspections.uploads.storing.plan import Plan
from qizhongjixie.jobs.progress import SILENT

MOST_CHANGES = 50
MOST_FINDINGS = 30
PLACE_FIELDS = ("attribute", "item", "is_defect", "not_inspected")


def changes_in(plan: Plan) -> list[dict[str, Any]]:
    """The first changed inspections, each with its differences as [field, before, after]."""
    keyed, positions = plan.keyed, np.flatnonzero((plan.changed | plan.groups.differs) & ~plan.outranked)[:MOST_CHANGES]
    versions = Inspection.objects.select_related("equipment").prefetch_related("findings__phrase", "measurements")
    stored = versions.in_bulk(plan.stored_id[positions].tolist())
    findings = keyed.records.findings
    findings = findings[findings["inspection"].isin(positions) & findings["state"].isin([WRITTEN, State.FAIL.value])]
    changes, phrases = [], SitePhrases()
    for position in positions:
        before, after = stored[plan.stored_id[position]], keyed.records.inspections.iloc[position]
        own = findings[findings["inspection"] == position]
        differences = _differences(before, after, phrases.of(_pieces(distinct_rows(own[FINDING_FIELDS])[1])))
        if after["record_kind"] == RecordKind.BREAKDOWN and before.is_from_a_log:  # its part is its finding
            differences = [each for each in differences if each[0] not in {"finding", *ATTRIBUTES}]
        differences += _status_changes(before, own) + _detail_changes(before, keyed.records, position)
        differences += _value_changes(before, keyed.records, position)
        differences = (differences if plan.changed[position] else []) + plan.groups.differences(position)
        name = before.report_no or " ".join(
            filter(None, (before.equipment_code or before.internal_no, _day(after["date"])))
        )
        name = name if name and before.family == INSPECTION else short_name(before)
        changes.append({"id": before.pk, "name": name, "row": int(after["row"]), "differences": differences})
    return changes


def commonest_findings(records: Records) -> list[dict[str, Any]]:
    cells = records.findings[records.findings["state"].isin([WRITTEN, State.FAIL.value])]
    codes, distinct = distinct_rows(cells.loc[cells["text"] != "", FINDING_FIELDS])
    commonest = np.argsort(-np.bincount(codes), kind="stable")[:MOST_FINDINGS]
    pieces = _pieces([distinct[n] for n in commonest])[:MOST_FINDINGS]
    return [
        {"text": typed.text} | {name: getattr(place, name) for name in PLACE_FIELDS}
        for typed, place in zip(pieces, SitePhrases().of(pieces), strict=True)
    ]


def _differences(before: Inspection, after: pd.Series, pieces: list[PhraseRow]) -> list[list[str]]:
    phrases = [finding.phrase for finding in before.findings.all()]
    was = {phrase.text or phrase.clause for phrase in phrases} - {""}
    now = {piece.text or piece.clause for piece in pieces} - {""}
    states = [_states(before.results, phrases), _states(after["results"], pieces)]
    if before.checklist_id or family_of(after["record_kind"]) != INSPECTION:  # `results` do not say what was tested
        states = [[state if state == State.FAIL else "" for state in side] for side in states]
    values = [
        *((name, getattr(before, "verdict_text" if name == "verdict" else name), after[name]) for name in TEXT_FIELDS),
        *((name, str(getattr(before, name) or ""), _day(after[name])) for name in DATE_FIELDS),
        ("record_kind", before.record_kind, after["record_kind"]),
        *zip(ATTRIBUTES, *states, strict=True),
        ("finding", "; ".join(sorted(was - now)), "; ".join(sorted(now - was))),
    ]
    return [[name, old, new] for name, old, new in values if spaceless(old) != spaceless(new)]


def _status_changes(before: Inspection, cells: pd.DataFrame) -> list[list[str]]:
    was, now = {finding.status for finding in before.findings.all()}, set(cells["status"])
    old, new = ("; ".join(sorted(statuses - {""})) for statuses in (was, now))
    return [["status", old, new]] if old != new else []


def _detail_changes(before: Inspection, records: Records, position: int) -> list[list[str]]:
    after = {name: column[0] for name, column in detail_columns(records.inspections.iloc[[position]]).items()}
    if "start_time" in after:
        after["start_time"] = time.fromisoformat(after["start_time"])
    values = ((name, in_words(getattr(before, name)), in_words(after.get(name))) for name in DETAILS)
    return [[name, old, new] for name, old, new in values if spaceless(old) != spaceless(new)]


def _value_changes(before: Inspection, records: Records, position: int) -> list[list[str]]:
    cells = records.measurements
    coming = [] if cells is None else cells[cells["inspection"] == position].itertuples()
    was, now = ({_measured(each) for each in side} for side in (before.measurements.all(), coming))
    return [["measurement", "; ".join(sorted(was - now)), "; ".join(sorted(now - was))]] if was != now else []


def _measured(cell: Any) -> str:
    """As "Rope 19.2 mm (20 → 19)", with the sheet's nominal value and limit."""
    stated = ["—" if pd.isna(number) else figure(number) for number in (cell.nominal, cell.limit)]
    limits = "" if stated == ["—", "—"] else f"({' → '.join(stated)})"
    return " ".join(filter(None, (cell.name, cell.position, reading(cell), limits)))


def _pieces(cells: list[tuple]) -> list[Typed]:
    return list(dict.fromkeys(piece for cell in split_findings(cells, Wordings(), SILENT) for piece in cell))


def _states(stated: str, places: Sequence[Phrase | PhraseRow]) -> list[str]:
    """A written finding fails its attribute, though no cell of the sheet says so."""
    failed = {place.attribute for place in places if place.is_defect}
    return [State.FAIL.value if key in failed else state for key, state in zip(ATTRIBUTES, stated, strict=True)]


def _day(value: Any) -> str:
    return "" if pd.isna(value) else str(value.date())
