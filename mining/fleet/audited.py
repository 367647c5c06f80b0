from django.utils.translation import gettext as _

from inspections.catalogue.audited import translations_of
from inspections.items import attribute_item
from inspections.language.attributes import ATTRIBUTE_NAMES
from qizhongjixie.accounts.trail import Detail, Details, Topic, among, describes, in_summary


@describes(Topic.FLEET, "crane", "defect")
def fleet() -> Details:
    # A defect with no description is named by its attribute.
    attributes = translations_of(map(attribute_item, ATTRIBUTE_NAMES))
    return in_summary("defect", among(attributes)) | {
        "retired_on": Detail(_("Out of service since")),
        "merged_into": Detail(_("Merged into")),
        "closed_on": Detail(_("Closed on")),
        "person": Detail(_("Closed by")),
        "months": Detail(_("Months between inspections")),
        "note": Detail(_("Note")),
    }
