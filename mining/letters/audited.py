from django.utils.translation import gettext as _

from mining.fleet.audited import fleet
from qizhongjixie.accounts.trail import Detail, Details, Topic, describes


@describes(Topic.FLEET, "letters", "reply", "closing")
def letters() -> Details:
    return {
        "letters": Detail(_("Letters")),
        "defects": Detail(_("Defects")),
        "issuer": Detail(_("Issued by")),
        "accepted": Detail(_("Held rows accepted")),
        "files": Detail(_("Files")),
    } | fleet()
