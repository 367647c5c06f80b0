"""Prepares one stored record for display: its labels, facts and findings."""

from collections.abc import Iterable
from datetime import time
from typing import Any, NamedTuple

from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem, item_of, position_of
from inspections.language.attributes import ATTRIBUTE_NAMES, State
from inspections.language.matcher.qualifiers import Doubt
from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.records import CRANE_DETAILS
from inspections.records.families import INSPECTION, family_of
from qizhongjixie.messages import Message
from qizhongjixie.translations import say

STATE_NAMES = {
    State.PASS: _("No defect"),
    State.FAIL: _("Defect"),
    State.NOT_APPLICABLE: _("Not applicable"),
    State.NOT_TESTED: _("Not tested"),
}
INFERRED_PASS = _("No defect listed")
PUT_RIGHT = _("Defect, put right")
FACTS = (
    *("report_no", "date", "kind", "equipment_code", "registration_code", "certificate_no", "internal_no", "owner"),
    *("equipment_type", "maker", "made_on", "capacity", "span", "verdict_text", "deadline", "reinspection_result"),
    "next_due",
)
STOP_DETAILS = ("start_time", "downtime_hours", "mechanism", "part", "description", "action", "cost")
DETAILS = (*CRANE_DETAILS, *STOP_DETAILS)
_CRANE = (*CRANE_FIELDS, "crane_name", "owner", "location")
# What the download and the form of each of the other kinds have.
FIELDS_OF: dict[str, tuple[str, ...]] = {
    RecordKind.BREAKDOWN: ("report_no", "date", *STOP_DETAILS[:2], *_CRANE, "equipment_type", *STOP_DETAILS[2:]),
    RecordKind.MEASUREMENT: ("report_no", "date", *_CRANE, "equipment_type", "verdict_text"),
    RecordKind.REGISTER: (*_CRANE, "equipment_type", "maker", "made_on", "capacity", "span", "next_due", "use_status"),
}


class PlacedFinding(NamedTuple):
    phrase: Phrase
    item: FoundItem
    row: int
    status: str
    is_closed: bool
    is_put_right: bool


class Section(NamedTuple):
    """An attribute of one inspection."""

    key: str
    name: str
    state: State
    defects: list[PlacedFinding]
    is_inferred: bool

    @property
    def is_put_right(self) -> bool:
        return bool(self.defects) and all(finding.is_put_right for finding in self.defects)

    @property
    def state_name(self) -> str:
        if self.is_put_right:
            return str(PUT_RIGHT)
        return str(INFERRED_PASS if self.is_inferred else STATE_NAMES[self.state])


def label_of(name: str, kind: str = RecordKind.STATUTORY) -> str:
    """A field's label on a record of this kind."""
    if name == "report_no" and kind == RecordKind.BREAKDOWN:
        return str(_("Work order"))
    if name == "is_out_of_use":
        return str(_("It is scrapped, removed or out of use"))
    if name == "date" and family_of(kind) != INSPECTION:
        return str(_("Date"))
    return str(capfirst(Inspection._meta.get_field(name).verbose_name))  # type: ignore[union-attr]


def in_words(detail: object) -> str:
    """One of the `DETAILS`. A blank is "", and 0 is not."""
    if isinstance(detail, time):
        return detail.isoformat("seconds" if detail.second else "minutes")
    if isinstance(detail, float | int):
        return f"{detail:,.4f}".rstrip("0").removesuffix(".") if 0 < detail < 0.01 else f"{round(detail, 2):,.15g}"
    return str(detail or "")


def short_name(record: Inspection) -> str:
    """The record's number, or else its crane, date and other details that identify it."""
    parts = (record.equipment, record.crane_name, record.date, in_words(record.start_time), record.part)
    described = " · ".join(str(part) for part in parts if part)
    is_numbered = record.family in {INSPECTION, RecordKind.BREAKDOWN}
    return (record.report_no if is_numbered else "") or described or str(record)


def about(record: Inspection, of_inspection: Message, of_other: Message) -> Message:
    """Picks the message for an inspection or for another record, and fills `%(report)s` with its name."""
    if record.has_results:
        return Message(of_inspection.template, report=str(record))
    return Message(of_other.template, report=short_name(record))


def facts(inspection: Inspection) -> list[tuple[str, str, object]]:
    """The name, label and value of each identity field that has one."""
    names = (name for name in (*FACTS, *CRANE_DETAILS) if getattr(inspection, name))
    return [(name, label_of(name, inspection.record_kind), getattr(inspection, name)) for name in names]


def stop_details(record: Inspection) -> list[tuple[str, str]]:
    """The (label, value) of a breakdown's filled details, other than its time and downtime."""
    return [(label_of(name), words) for name in STOP_DETAILS[2:] if (words := in_words(getattr(record, name)))]


def findings_of(inspection: Inspection) -> list[PlacedFinding]:
    catalogue = current_catalogue()
    findings = inspection.findings.select_related("phrase").order_by("pk")
    return [
        PlacedFinding(
            each.phrase, item_of(each.phrase, catalogue), each.row, each.status, each.is_closed, each.is_put_right
        )
        for each in findings
    ]


def without_described_crosses(findings: list[PlacedFinding]) -> list[PlacedFinding]:
    """Drops a cross (×) on an attribute or item when a written finding describes the same defect.

    So are an order such as 整改后报验 and the defects that it is about.
    """
    named = [each for each in findings if each.phrase.is_defect and each.item.is_named]
    words = [each for each in named if each.phrase.note or not each.phrase.stated]

    def is_described(cross: PlacedFinding) -> bool:
        if cross.phrase.doubt == Doubt.NEXT_STEP:
            defects = (each.phrase for each in findings if each.phrase.is_defect)
            return any(each.doubt != Doubt.NEXT_STEP and not each.rectified for each in defects)
        if not cross.item.is_named:
            return any(each.item.attribute == cross.item.attribute for each in named)
        alike = (each for each in words if each.item.key == cross.item.key)
        return cross not in words and any(position_of(cross.phrase) in {"", position_of(each.phrase)} for each in alike)

    return [each for each in findings if not (each.phrase.is_defect and is_described(each))]


def checklist_of(inspection: Inspection) -> list[tuple[Phrase, State]]:
    if not inspection.checklist:
        return []
    phrases = Phrase.objects.in_bulk(inspection.checklist.phrases)
    return [
        (phrases[pk], State(letter))
        for pk, letter in zip(inspection.checklist.phrases, inspection.item_results, strict=True)
    ]


def sections_of(
    inspection: Inspection, findings: list[PlacedFinding], checklist: list[tuple[Phrase, State]]
) -> list[Section]:
    sections = []
    for key, tested in tested_states(inspection.results, checklist).items():
        defects = [finding for finding in findings if finding.phrase.is_defect and finding.item.attribute == key]
        state = State.FAIL if defects else tested
        is_inferred = inspection.passes_inferred and state == State.PASS
        sections.append(Section(key, say(ATTRIBUTE_NAMES[key]), state, defects, is_inferred))
    return sections


def tested_states(results: str, checklist: list[tuple[Phrase, State]]) -> dict[str, State]:
    """Each attribute's state unless a finding fails it. A checklist's items speak for their attribute."""
    return {
        key: _without_defect({state for phrase, state in checklist if phrase.attribute == key} or {State(stated)})
        for key, stated in zip(ATTRIBUTE_NAMES, results, strict=True)
    }


def _without_defect(states: set[State]) -> State:
    if states & {State.PASS, State.FAIL}:
        return State.PASS
    return State.NOT_TESTED if State.NOT_TESTED in states else State.NOT_APPLICABLE


def name_defects(inspections: Iterable[Any]) -> None:
    """Give each inspection that was loaded `with_defects` its distinct `items`, and those that were `put_right`."""
    catalogue = current_catalogue()
    items: dict[int, FoundItem] = {}
    for inspection in inspections:
        phrases = [finding.phrase for finding in inspection.defects]
        phrases = [phrase for phrase in phrases if phrase.doubt != Doubt.NEXT_STEP] or phrases
        items.update({phrase.pk: item_of(phrase, catalogue) for phrase in phrases if phrase.pk not in items})
        found = dict.fromkeys(items[phrase.pk] for phrase in phrases)
        described = {item.attribute for item in found if item.is_named}
        inspection.items = [item for item in found if item.is_named or item.attribute not in described]
        outstanding = {items.get(finding.phrase_id) for finding in inspection.defects if not finding.is_put_right}
        inspection.put_right = set(found) - outstanding
