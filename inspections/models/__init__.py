"""The uploaded records. They are the source of truth: everything else can be derived from them again."""

from inspections.models.changes import Change, RecordsState, Touched, changing_records
from inspections.models.records import (
    Checklist,
    Equipment,
    Finding,
    Inspection,
    InspectionQuerySet,
    KnownValue,
    verdict_name,
)
from inspections.models.uploads import (
    FIRST_READER,
    FIRST_READER_OF_DETAILS,
    READER,
    Drawing,
    RememberedAnswers,
    Understanding,
    Upload,
)
from inspections.models.versions import Alias, Cancellation, Repeat, Withdrawal

__all__ = [
    "FIRST_READER",
    "FIRST_READER_OF_DETAILS",
    "READER",
    "Alias",
    "Cancellation",
    "Change",
    "Checklist",
    "Drawing",
    "Equipment",
    "Finding",
    "Inspection",
    "InspectionQuerySet",
    "KnownValue",
    "RecordsState",
    "RememberedAnswers",
    "Repeat",
    "Touched",
    "Understanding",
    "Upload",
    "Withdrawal",
    "changing_records",
    "verdict_name",
]
