import re

from django.utils.translation import gettext as _

from inspections.catalogue.audited import item_namer, translations_of
from inspections.catalogue.store import current_catalogue
from inspections.items import attribute_item
from inspections.language.attributes import ATTRIBUTE_NAMES
from mining.associations.models import Comparison, Mark
from mining.associations.options import as_percent
from mining.preprocessing.options import Level
from qizhongjixie.accounts.trail import Detail, Details, Topic, among, describes, each, in_summary


@describes(Topic.ANALYSIS, "association_run", "thresholds")
def settings() -> Details:
    items = each(item_namer())
    return {
        "level": Detail(_("Look for rules"), among(Level.choices)),
        "min_support": Detail(_("Minimum support (%)"), _percent),
        "min_confidence": Detail(_("Minimum confidence (%)"), _percent),
        "max_len": Detail(_("Most items in a rule")),
        "antecedents": Detail(_("Only these on the “if” side"), items),
        "consequents": Detail(_("Only these on the “then” side"), items),
    }


@describes(Topic.ANALYSIS, "comparison")
def comparisons() -> Details:
    return {
        "by": Detail(_("Compared"), Comparison.label_of),
        "second": Detail(_("Look at"), _side),
        "first": Detail(_("Compare it with"), _side),
    }


@describes(Topic.ANALYSIS, "rule")
def marks() -> Details:
    catalogue = current_catalogue()
    names = translations_of(
        [*catalogue.retired.values(), *catalogue.items.values(), *map(attribute_item, ATTRIBUTE_NAMES)]
    )

    def rule(text: str) -> str:
        """Such as "Rails + Cab → Hook"."""
        return "".join(names.get(part, part) for part in re.split("( [+→] )", text))

    details = {"status": Detail(_("Manager's mark"), among(Mark.Status.choices)), "note": Detail(_("Note"))}
    return details | in_summary("rule", rule)


def _percent(share: float) -> str:
    # MySQL's JSON may have changed the last digit.
    return f"{as_percent(float(f'{share:.15g}')):f}"


def _side(name_or_period: str | list[str]) -> str:
    return name_or_period if isinstance(name_or_period, str) else " – ".join(name_or_period)
