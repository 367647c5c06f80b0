"""The choices that users can give for a column, word, cell or layout, with their display names."""

from enum import StrEnum

from inspections.language.attributes import ATTRIBUTE_NAMES, State
from inspections.language.headings.groupings import INSPECTOR
from inspections.language.record_kinds import RecordKind
from qizhongjixie.messages import Message

_INSPECTION_NAMES = {
    "report_no": Message("Report number"),
    "equipment_code": Message("Equipment code"),
    "registration_code": Message("Registration code"),
    "certificate_no": Message("Certificate number"),
    "internal_no": Message("Internal number"),
    "owner": Message("Owner"),
    "maker": Message("Maker"),
    "equipment_type": Message("Crane type"),
    "capacity": Message("Rated capacity"),
    "span": Message("Span"),
    "made_on": Message("Date of manufacture"),
    "kind": Message("Kind of inspection"),
    "date": Message("Inspection date"),
    "verdict": Message("Verdict"),
    "deadline": Message("Rectification deadline"),
    "next_due": Message("Next inspection date"),
    "reinspection_result": Message("Re-inspection result"),
    "finding": Message("Findings, as text"),
    "defects": Message("Findings, where a cell describes a defect"),
    "item": Message("Results of the item that the heading names"),
    **ATTRIBUTE_NAMES,
    "item_name": Message("Name of the row's item"),
    "result": Message("Result of the row's item"),
    "section": Message("Attribute of the row's item"),
    "clause": Message("Clause number"),
    "note": Message("Remark on the row's item"),
    "status": Message("Status of the row's defect"),
    "not_applicable": Message("Attributes that do not apply"),
    "not_tested": Message("Attributes that were not tested"),
}
_REGISTER_NAMES = {
    "crane_name": Message("Everyday name of the crane"),
    "location": Message("Plant or workshop of the crane"),
    "use_status": Message("Whether the crane is in use"),
}
_BREAKDOWN_NAMES = {
    "start_time": Message("Start of the stop"),
    "end_time": Message("End of the stop"),
    "downtime": Message("Length of the stop"),
    "mechanism": Message("Mechanism that failed"),
    "part": Message("Part that failed"),
    "description": Message("Description of the breakdown"),
    "action": Message("What was done"),
    "cost": Message("Cost of the repair"),
}
_MEASUREMENT_NAMES = {
    "measurement": Message("Measured values"),
    "quantity": Message("Name of the row's quantity"),
    "unit": Message("Unit of the row's value"),
    "nominal": Message("Nominal value, when new"),
    "limit": Message("Limit of the value"),
    "position": Message("Part or point that was measured"),
    "replacement": Message("Whether the part was replaced"),
}
GROUP = "group"
_KEPT_NAMES = {INSPECTOR: Message("Inspector"), GROUP: Message("Kept to group by")}
FIELD_NAMES = _INSPECTION_NAMES | _KEPT_NAMES | _REGISTER_NAMES | _BREAKDOWN_NAMES | _MEASUREMENT_NAMES
FIELD_NAMES["ignore"] = Message("Ignored")
FIELDS = tuple(FIELD_NAMES)
INSPECTION_FIELDS = (*_INSPECTION_NAMES, "ignore")
KEPT_FIELDS = tuple(_KEPT_NAMES)
REGISTER_FIELDS = tuple(_REGISTER_NAMES)
BREAKDOWN_FIELDS = tuple(_BREAKDOWN_NAMES)
MEASUREMENT_FIELDS = tuple(_MEASUREMENT_NAMES)
# The kinds of record that have tables, and headings, of their own.
TABLE_KINDS = (RecordKind.BREAKDOWN, RecordKind.MEASUREMENT, RecordKind.REGISTER)
CRANE_FIELDS = ("equipment_code", "registration_code", "certificate_no", "internal_no")
NAMING_FIELDS = ("report_no", *CRANE_FIELDS)
# The meanings of the headings that may name a crane.
NAMES_CRANE = frozenset({*CRANE_FIELDS, "crane", "crane_name", "name"})

WORD_NAMES = {
    "pass": Message("Pass"),
    "fail": Message("Defect"),
    "not-applicable": Message("Not applicable"),
    "not-tested": Message("Not tested"),
    "finding": Message("A finding, as text"),
}
WORD_STATES = {
    "pass": State.PASS,
    "fail": State.FAIL,
    "not-applicable": State.NOT_APPLICABLE,
    "not-tested": State.NOT_TESTED,
    "finding": State.PASS,  # as in any list of findings, until the matcher finds a defect in the text
}


class Layout(StrEnum):
    INSPECTIONS = "inspections"
    FINDINGS = "findings"
    FORM = "form"


LAYOUT_NAMES = {
    Layout.INSPECTIONS.value: Message("A row per inspection"),
    Layout.FINDINGS.value: Message("A row per finding or item"),
    Layout.FORM.value: Message("A report form"),
}
BAD_DATE_NAMES = {
    "blank": Message("Import these inspections without a date"),
    "skip": Message("Leave these inspections out"),
}
ODD_DATE_NAMES = {**BAD_DATE_NAMES, "keep": Message("The inspection date is right: keep it")}
BAD_VALUE_NAMES = {"blank": Message("Import these values as unknown")}
ODD_STOP_NAMES = {
    "times": Message("Go by the start and end"),
    "keep": Message("The stop was that long: keep it"),
    "blank": Message("Import these breakdowns without their downtime"),
}
DAMAGED_CODE_NAMES = {
    "drop": Message("Treat these codes as missing"),
    "keep": Message("Keep them, though different cranes may share one"),
}
CONFLICT_NAMES = {
    "last": Message("Keep the last"),
    "both": Message("Keep both"),
    "combine": Message("Combine their findings"),
}
TOTALS_NAMES = {"ignore": Message("The rows are right: import them as they are")}
SHEET_CHOICE_NAMES = {"skip": Message("Leave it out"), "read": Message("Read it")}

CELL_FIELDS = (*NAMING_FIELDS, "owner", "date", "verdict")
# What one cell can be said to be. A result word is for a cell of results, and a field for a cell of a form.
CELL_NAMES = {
    **WORD_NAMES,
    **{name: FIELD_NAMES[name] for name in CELL_FIELDS},
    "ignore": Message("Reports no defect"),
}
