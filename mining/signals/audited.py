from django.utils.translation import gettext as _

from inspections.catalogue.audited import item_namer
from inspections.groups.names import parse_group
from mining.fleet.rates.scope import group_name
from qizhongjixie.accounts.trail import Detail, Details, Topic, describes, in_summary


@describes(Topic.FLEET, "campaign")
def campaigns() -> Details:
    item_name = item_namer()

    def title(keys: list[str]) -> str:
        item, group = keys
        return f"{item_name(item) or _('Any defect')} · {group_name(parse_group(group))}"

    return in_summary("subject", title) | {
        "started_on": Detail(_("Started on")),
        "counts_from": Detail(_("Inspections count from")),
        "ended_on": Detail(_("Ended on")),
    }
