from django.utils.translation import gettext as _

from inspections.groups.models import Grouping
from inspections.models import Upload
from inspections.records.describing import DETAILS, label_of
from inspections.uploads.entry.form import EntryForm
from inspections.uploads.entry.groups import field_name
from qizhongjixie.accounts.trail import Detail, Details, Topic, among, describes, of_form


@describes(Topic.RECORDS, "upload")
def uploads() -> Details:
    return {
        "status": Detail(_("State"), among(Upload.Status.choices)),
        "new": Detail(_("New records")),
        "changed": Detail(_("Records changed")),
        "same": Detail(_("Records already stored")),
        "duplicates": Detail(_("Duplicate rows")),
    }


@describes(Topic.RECORDS, "inspection")
def corrections() -> Details:
    details = {name: Detail(label_of(name)) for name in (*DETAILS, "is_out_of_use")}
    details |= of_form(EntryForm(None, None).fields)
    # Those that are no longer kept too, as the trail still has their changes.
    for grouping in Grouping.objects.all():
        label = str(grouping) if grouping.is_inspector else _("Group: %(heading)s") % {"heading": grouping}
        details[field_name(grouping)] = Detail(label)
    return details
