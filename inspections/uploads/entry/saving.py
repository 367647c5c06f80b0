"""Storing a typed inspection as an upload of one row, so that it is versioned and can be withdrawn like any other."""

from typing import Any

import pandas as pd
from django.db import transaction

from inspections.catalogue.models import Phrase
from inspections.catalogue.phrases import Wordings
from inspections.catalogue.store import current_catalogue
from inspections.catalogue.typed import Typed
from inspections.groups.names import INSPECTOR
from inspections.groups.value_ids import CLEARED
from inspections.language.attributes import ATTRIBUTES, State
from inspections.language.group_values import group_named, team_named
from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection, Upload
from inspections.reader.records import (
    BREAKDOWN_NUMBERS,
    DATE_FIELDS,
    GROUP_PREFIX,
    MEASUREMENT_COLUMNS,
    WRITTEN,
    Records,
)
from inspections.records.describing import DETAILS, FACTS, about, findings_of
from inspections.uploads.entry.details import DetailsForm
from inspections.uploads.entry.form import IDENTITY_FIELDS, OTHER, EntryForm, field_of, line_of
from inspections.uploads.storing.identity import FINDING_FIELDS, STATUS_FIELDS
from inspections.uploads.storing.keyed import Keyed
from inspections.uploads.storing.rows import import_records
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message


@transaction.atomic
def enter(form: EntryForm | DetailsForm, user: User) -> Inspection:
    keyed, original = _keyed(form), form.original
    data = form.cleaned_data
    name = data.get("report_no") or f"{keyed.keys.crane_code[0]} {data.get('date') or ''}".strip()[:255]
    answers = {"all_reports": "separate"} if original or data["is_separate"] else {}
    upload = import_records(
        Upload.objects.create(name=name, user=user, answers=answers), keyed, user, corrects=original
    )
    stored = Inspection.objects.get(upload=upload)
    if original:
        changed = form.corrected_fields()
        earlier = {**form.initial, "verdict_text": original.verdict_text}
        before, after = ({field: values.get(field) for field in changed} for values in (earlier, data))
        summary = about(original, Message("Corrected inspection %(report)s"), Message("Corrected record %(report)s"))
        audit.record(user, "inspection.correct", summary, about=f"record:{stored.pk}", before=before, after=after)
    return stored


def _keyed(form: EntryForm | DetailsForm) -> Keyed:
    keyed, original = Keyed.of(_records(form, form.cleaned_data), current_catalogue()), form.original
    if original:
        # Keep the stored identity unless a fact behind it was edited. It cannot always be computed again: kept
        # conflicts and equal anonymous rows were told apart by numbering.
        earlier_facts = {name: getattr(original, name) for name in IDENTITY_FIELDS if name in form.initial}
        unmoved = Keyed.of(_records(form, form.cleaned_data | earlier_facts), current_catalogue()).keys.identity[0]
        if original.is_from_a_log or unmoved == keyed.keys.identity[0]:
            keyed.keys.identity[0] = original.identity
    return keyed


def _records(form: EntryForm | DetailsForm, data: dict[str, Any]) -> Records:
    """The form's data as `Records`. Fields that the form lacks, and measurements, are copied from the original."""
    original = form.original or Inspection(results=State.NOT_TESTED * len(ATTRIBUTES), record_kind=RecordKind.BREAKDOWN)
    kept = (*FACTS, *DETAILS, "is_out_of_use", "record_kind", "passes_inferred", "results")
    row = {name: data.get(name, getattr(original, name)) for name in kept}
    row |= {"verdict": row.pop("verdict_text"), "file": "", "sheet": "", "row": 1, "checklist": -1}
    row |= _groups(form, data)
    if isinstance(form, EntryForm):
        row |= {"results": "".join(data[key] for key in ATTRIBUTES), "checklist": 0 if form.checklist else -1}
        cells = [*_findings(form), *_skipped_items(form)]
        items = [(phrase.text, phrase.clause, phrase.section) for phrase, _ in form.checklist]
    else:
        cells, items = _what_failed(form, data), []
    types = dict.fromkeys(DATE_FIELDS, "datetime64[s]") | dict.fromkeys(BREAKDOWN_NUMBERS, "float")
    start = pd.to_timedelta([row["start_time"] and row["start_time"].isoformat()])
    return Records(
        pd.DataFrame([row]).astype(types).assign(start_time=start),
        pd.DataFrame(cells, columns=FINDING_FIELDS + STATUS_FIELDS).assign(inspection=0, row=1),
        pd.DataFrame(items, columns=["text", "clause", "attribute"]).assign(checklist=0),
        measurements=_measurements(form.original),
    )


def _groups(form: EntryForm | DetailsForm, data: dict[str, Any]) -> dict[str, str]:
    """A blank leaves a grouping unstated, unless the person has taken its value away."""
    columns = {}
    for name, grouping in form.groupings.items():
        value = data[name]
        if name in form.changed_data:
            value = team_named(value) if name == INSPECTOR else group_named(value, without_contacts=False)
        columns[name if name == INSPECTOR else GROUP_PREFIX + grouping] = value or (
            CLEARED if form.initial[name] else ""
        )
    return columns


def _measurements(original: Inspection | None) -> pd.DataFrame | None:
    fields = (*MEASUREMENT_COLUMNS, "direction", "bound")
    values = list(original.measurements.order_by("pk").values(*fields)) if original else []
    return pd.DataFrame(values).astype({"nominal": float, "limit": float}).assign(inspection=0) if values else None


def _what_failed(form: DetailsForm, data: dict[str, Any]) -> list[tuple]:
    """A breakdown's finding is its part, or else its description, as in a file. Other kinds keep their findings."""
    original = form.original
    was = [
        _cell(each.phrase, State.FAIL.value if each.phrase.stated else WRITTEN, each.status, each.is_closed)
        for each in (findings_of(original) if original else ())
    ]
    if form.record_kind != RecordKind.BREAKDOWN or not {"part", "description"} & {*form.changed_data}:
        return was
    text, state = (data["part"], State.FAIL.value) if data["part"] else (data["description"], WRITTEN)
    return [(text, "", "", "", state, "", False)]


def _findings(form: EntryForm) -> list[tuple]:
    """An unedited line keeps its original finding, with its clause, remark and status."""
    earlier = {(field_of(finding), line_of(finding.phrase)): finding for finding in form.findings}
    findings = []
    for key in (*ATTRIBUTES, OTHER):
        lines = form.lines(key)
        if not lines and form.cleaned_data.get(key) == State.FAIL:
            lines = [""]
        for line in lines:
            if was := earlier.get((key, line)):
                state = State.FAIL.value if was.phrase.stated else WRITTEN
                findings.append(_cell(was.phrase, state, was.status, was.is_closed))
            else:
                findings += [(line, "", "", "", WRITTEN, "", False)] if key == OTHER else _beside_defect(line, key)
    return findings


def _beside_defect(line: str, attribute: str) -> list[tuple]:
    """Splits a line like a file's cell. The user chose "Defect", so at least one piece must count as a defect."""
    wordings = Wordings()
    pieces = wordings.findings_in(line, "", "", attribute, False) or [Typed(line, "", "", attribute, stated=False)]
    is_defect = [wordings.match(piece).is_defect for piece in pieces]
    return [
        (piece.text, "", "", attribute, State.FAIL.value if is_bad or not any(is_defect) else WRITTEN, "", False)
        for piece, is_bad in zip(pieces, is_defect, strict=True)
    ]


def _skipped_items(form: EntryForm) -> list[tuple]:
    """Checklist items keep their state, unless their attribute changed between tested and not tested."""
    skipped = {State.NOT_APPLICABLE, State.NOT_TESTED}
    cells = []
    for phrase, state in form.checklist:
        before, now = form.initial.get(phrase.attribute), form.cleaned_data.get(phrase.attribute)
        if before != now and {before, now} & skipped:
            state = State(str(now))
        if state in skipped:
            cells.append(_cell(phrase, state.value))
    return cells


def _cell(phrase: Phrase, state: str, status: str = "", is_closed: bool = False) -> tuple:
    return (phrase.text, phrase.note, phrase.clause, phrase.section, state, status, is_closed)
