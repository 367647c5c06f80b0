"""Claims: what a cell was read as, or why it was set aside. A filled cell with no claim stops the import."""

from inspections.reader.fields import FIELD_NAMES, WORD_NAMES
from qizhongjixie.messages import Message

UNCLAIMED, CONTESTED = "unclaimed", "contested"

# Cells with these claims give no record, so the audit searches their text for defects.
SET_ASIDE_NAMES = {
    "heading": Message("Heading"),
    "title": Message("Title"),
    "remark": Message("Signature or remark"),
    "legend": Message("Legend"),
    "total": Message("Total"),
    "serial": Message("Serial number"),
    "summary": Message("Separate table"),
    "cancelled": Message("Cancelled"),
    "not-done": Message("Not inspected"),
    "struck": Message("Struck through"),
    "skipped": Message("Left out as asked"),
    "ignore": FIELD_NAMES["ignore"],
}
CLAIM_NAMES = {
    UNCLAIMED: Message("Not understood"),
    CONTESTED: Message("Read in two ways"),
    "label": Message("Label"),
    **FIELD_NAMES,
    **WORD_NAMES,
    **SET_ASIDE_NAMES,
}
