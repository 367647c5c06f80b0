from collections.abc import Callable

from django.utils.translation import gettext as _

from inspections.catalogue.forms import ItemForm
from inspections.catalogue.store import current_catalogue
from inspections.items import OWN_PREFIX, in_language
from inspections.language.attributes import ATTRIBUTE_NAMES
from inspections.language.contents import EDITIONS
from inspections.models import verdict_name
from inspections.records.vocabulary import known_items
from qizhongjixie.accounts.trail import Detail, Details, Topic, describes, of_form
from qizhongjixie.translations import say


def item_namer() -> Callable[[str], str]:
    """Words the key of an item or an attribute."""
    catalogue = current_catalogue()

    def name(key: str) -> str:
        if key.startswith(OWN_PREFIX):
            return next((item.name for item in known_items() if item.key == key), _("An item that is gone"))
        if item := catalogue.find(key):
            return in_language(item)
        return say(ATTRIBUTE_NAMES.get(key)) or key

    return name


@describes(Topic.CATALOGUE, "catalogue", "finding")
def catalogue_and_answers() -> Details:
    return of_form(ItemForm.base_fields) | {
        "clauses": Detail(_("Clauses"), _clauses),
        "retired": Detail(_("Retired")),
        "item": Detail(_("Item"), item_namer()),
        "is_defect": Detail(_("Defect")),
        "rectified": Detail(_("Put right")),
        "not_inspected": Detail(_("Not inspected")),
        "is_waiting": Detail(_("Waiting for an answer")),
        "parted": Detail(_("Findings now split into several")),
        "verdict": Detail(_("Counts as"), verdict_name),
        "phrases": Detail(_("Wordings now read differently")),
        "verdicts": Detail(_("Verdicts now read differently")),
    }


def _clauses(by_edition: dict[str, list[str]]) -> str:
    return "; ".join(f"{EDITIONS[edition]} {', '.join(numbers)}" for edition, numbers in sorted(by_edition.items()))
