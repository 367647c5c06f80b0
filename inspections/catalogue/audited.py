from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any

from django.utils.translation import gettext as _

from inspections.catalogue.forms import ItemForm
from inspections.catalogue.store import current_catalogue
from inspections.items import OWN_PREFIX, in_language
from inspections.language.attributes import ATTRIBUTE_NAMES
from inspections.language.catalogue import EDITIONS
from inspections.models import verdict_name
from inspections.records.choices import known_items
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.accounts.trail import Detail, Details, Topic, describes, in_summary, of_form
from qizhongjixie.translations import say


def item_namer() -> Callable[[str], str]:
    """Returns a function from the key of an item or attribute to its name."""
    catalogue = current_catalogue()

    def name(key: str) -> str:
        if key.startswith(OWN_PREFIX):
            return next((item.name for item in known_items() if item.key == key), _("An item that is gone"))
        if item := catalogue.find(key):
            return in_language(item)
        return say(ATTRIBUTE_NAMES.get(key)) or key

    return name


def translations_of(named: Iterable[Any]) -> dict[str, str]:
    """Maps English and Chinese names to the viewer's language. An audit event stores them in its author's."""
    return {name: in_language(each) for each in named for name in (each.name_en, each.name_zh)}


@describes(Topic.CATALOGUE, "catalogue", "finding")
def catalogue_and_answers() -> Details:
    item, deleted = item_namer(), _deleted_items()
    summaries = in_summary("item", lambda key: deleted.get(name := item(key), name))
    details = {
        "clauses": Detail(_("Clauses"), _clauses),
        "retired": Detail(_("Retired")),
        "item": Detail(_("Item"), item),
        "is_defect": Detail(_("Defect")),
        "rectified": Detail(_("Put right")),
        "not_inspected": Detail(_("Not inspected")),
        "is_waiting": Detail(_("Waiting for an answer")),
        "parted": Detail(_("Findings now split into several")),
        "verdict": Detail(_("Counts as"), verdict_name),
        "phrases": Detail(_("Wordings now read differently")),
        "verdicts": Detail(_("Verdicts now read differently")),
    }
    return of_form(ItemForm.base_fields) | details | summaries


def _deleted_items() -> dict[str, str]:
    """{key: name} of deleted items. Only the audit trail still has their names."""
    events = AuditEvent.objects.filter(action="catalogue.delete").order_by("pk").values_list("summary", "before")
    return {summary["values"]["item"]: in_language(SimpleNamespace(**fields or {})) for summary, fields in events}


def _clauses(by_edition: dict[str, list[str]]) -> str:
    return "; ".join(f"{EDITIONS[edition]} {', '.join(numbers)}" for edition, numbers in sorted(by_edition.items()))
