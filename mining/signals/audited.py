from django.utils.translation import gettext as _

from qizhongjixie.accounts.trail import Detail, Details, Topic, describes


@describes(Topic.FLEET, "campaign")
def campaigns() -> Details:
    return {
        "started_on": Detail(_("Started on")),
        "counts_from": Detail(_("Inspections count from")),
        "ended_on": Detail(_("Ended on")),
    }
