"""Rules in plain words, in the reader's language."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import NamedTuple

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from inspections.groups.names import grouping_label
from inspections.items import FoundItem
from mining.associations.models import AssociationRule, AssociationRun, Mark
from mining.engine.trust.outcomes import Standing, Tally
from mining.preprocessing.options import Level
from qizhongjixie.pages.numbers import count, percent

DEFECTS = {
    "documents": _("a defect in the documents"),
    "environment": _("a defect of environment or appearance"),
    "cab": _("a cab defect"),
    "structure": _("a structural defect"),
    "track": _("a track defect"),
    "components": _("a defect in a main component"),
    "electrical": _("an electrical defect"),
    "hydraulic": _("a hydraulic defect"),
    "safety_devices": _("a defective safety device"),
    "operation_test": _("a failed operation test"),
}


class Described(NamedTuple):
    """`text` is the rule's sentence, and `html` the same with its items in bold."""

    rule: AssociationRule
    text: str
    html: SafeString
    mark: Mark | None

    @property
    def url(self) -> str:
        return self.rule.get_absolute_url()

    @property
    def linked(self) -> SafeString:
        """The sentence, with each item leading to its page."""
        return sentence_html(self.rule, self.rule.run.dataset.item_url)


def trusted_sentences(run: AssociationRun, limit: int | None = None) -> list[Described]:
    """The rules of a run that are trusted and not dismissed, the most telling first."""
    return described(run.rules.filter(standing=Standing.TRUSTED).undismissed().obvious_last()[:limit])


def described(rules: Iterable[AssociationRule]) -> list[Described]:
    rules = list(rules)
    marks = Mark.objects.select_related("user").in_bulk([rule.key for rule in rules], field_name="rule_key")
    return [Described(rule, sentence(rule), sentence_html(rule), marks.get(rule.key)) for rule in rules]


def sentence(rule: AssociationRule) -> str:
    return _worded(rule.run.level, rule.antecedent_items, rule.consequent_item, rule.tally, _bare, str)


def within_heading(grouping: str) -> str:
    return gettext("Within each “%(grouping)s”") % {"grouping": within_label(grouping)}


def within_label(grouping: str) -> str:
    return gettext("Year") if grouping == "year" else grouping_label(grouping)


def sentence_html(rule: AssociationRule, url_of: Callable[[FoundItem], str] | None = None) -> SafeString:
    def bold(words: str, item: FoundItem) -> str:
        if url := url_of and url_of(item):
            return format_html('<a class="rule-item" href="{}">{}</a>', url, words)
        return format_html("<strong>{}</strong>", words)

    return mark_safe(_worded(rule.run.level, rule.antecedent_items, rule.consequent_item, rule.tally, bold, escape))


def _bare(words: str, item: FoundItem) -> str:
    return words


def _worded(
    level: str,
    antecedents: Sequence[FoundItem],
    consequent: FoundItem,
    tally: Tally,
    stress: Callable[[str, FoundItem], str],
    plain: Callable[[str], str],
) -> str:
    def named(item: FoundItem) -> str:
        return stress(f"“{item.name}”" if level == Level.ITEM else str(DEFECTS[item.key]), item)

    parts = {
        "total": count(tally.antecedent),
        "left": _listed([named(item) for item in antecedents]),
        "both": count(tally.both),
        "share": plain(percent(tally.confidence)),
        "right": named(consequent),
        "base": plain(percent(tally.base_rate)),
    }
    if level == Level.ITEM:
        return (
            ngettext(
                "Of %(total)s inspection that cited %(left)s, %(both)s (%(share)s) also cited %(right)s; "
                "%(base)s do overall.",
                "Of %(total)s inspections that cited %(left)s, %(both)s (%(share)s) also cited %(right)s; "
                "%(base)s do overall.",
                tally.antecedent,
            )
            % parts
        )
    if consequent.key == "operation_test":
        parts["right"] = stress(gettext("failed the operation test"), consequent)
    else:
        parts["right"] = gettext("had %(defect)s") % {"defect": parts["right"]}
    return (
        ngettext(
            "Of %(total)s inspection with %(left)s, %(both)s (%(share)s) also %(right)s; %(base)s do overall.",
            "Of %(total)s inspections with %(left)s, %(both)s (%(share)s) also %(right)s; %(base)s do overall.",
            tally.antecedent,
        )
        % parts
    )


def _listed(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    some = reduce(lambda so_far, name: gettext("%(some)s, %(next)s") % {"some": so_far, "next": name}, names[:-1])
    return gettext("%(some)s and %(last)s") % {"some": some, "last": names[-1]}
