from django.utils.translation import gettext as _

from inspections.catalogue.audited import item_namer
from inspections.groups.names import grouping_label
from inspections.models import Upload
from mining.preprocessing.forms import OptionsForm
from qizhongjixie.accounts.trail import Detail, Details, Topic, describes, each, of_form


@describes(Topic.ANALYSIS, "dataset")
def datasets() -> Details:
    item = item_namer()
    return of_form(OptionsForm.base_fields) | {
        "uploads": Detail(_("Uploads"), lambda ids: list(Upload.objects.filter(pk__in=ids).order_by("pk"))),
        "groups": Detail(_("Group"), _groups),
        "merged_items": Detail(_("Items merged"), each(lambda keys: " + ".join(map(item, keys)))),
        "ignored_items": Detail(_("Items ignored"), each(item)),
    }


def _groups(chosen: dict[str, list[str]]) -> list[str]:
    return [f"{grouping_label(grouping)}: {name}" for grouping, names in chosen.items() for name in names]
