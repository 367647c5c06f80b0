"""The vocabulary of a tree of inspection verdicts."""

from collections.abc import Sequence
from functools import cached_property

from django.urls import reverse
from django.utils.translation import gettext, ngettext, pgettext

from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTE_NAMES
from inspections.models import verdict_name
from mining.preprocessing.faults import NO_FAULT, NOT_APPLICABLE
from mining.preprocessing.models import fault_value_name
from mining.preprocessing.options import Level
from mining.trees.cautions import Step
from mining.trees.models import CLEAN, FOUND, NOT_FOUND
from mining.trees.prediction import OTHER_FAULT, item_key, known_items
from mining.trees.vocabulary import BAD, GOOD, WARNING, WORST, Condition, Vocabulary
from qizhongjixie.pages.numbers import count
from qizhongjixie.translations import say

COLOURS = {"pass": GOOD, "P1": WARNING, "P2": BAD, "fail": WORST}


class VerdictVocabulary(Vocabulary):
    @cached_property
    def by_item(self) -> bool:
        return self.run.level == Level.ITEM

    @cached_property
    def items(self) -> dict[str, FoundItem]:
        return known_items(self.run)

    def name(self, column: str) -> str:
        if column == OTHER_FAULT:
            return gettext("Another fault")
        if column in ATTRIBUTE_NAMES and not self.by_item:
            return say(ATTRIBUTE_NAMES[column])
        if column in ATTRIBUTE_NAMES:
            return gettext("%(attribute)s: a defect that is not named") % {"attribute": self.run.items[column].name}
        return self.items[column].name

    def category_name(self, category: str) -> str:
        if category == OTHER_FAULT:
            return gettext("Another fault")
        if category in {FOUND, NOT_FOUND}:
            return pgettext("a fault", "Found") if category == FOUND else pgettext("a fault", "Not found")
        if category in ATTRIBUTE_NAMES and category not in self._without_named_faults:
            return gettext("A defect that is not named")
        return fault_value_name(category, self._item_names)

    def outcome_name(self, label: str) -> str:
        return verdict_name(label)

    def colour(self, label: str) -> str:
        return COLOURS.get(label) or super().colour(label)

    def counted(self, cases: float) -> str:
        return ngettext("%(count)s inspection", "%(count)s inspections", round(cases)) % {"count": count(cases)}

    def leaf_url(self, leaf: int) -> str:
        return reverse("trees:leaf", args=[self.run.pk, leaf])

    def condition_url(self, condition: Condition) -> str:
        item = self.run.items.get(item_key(Step(condition["attribute"], condition["category"])))
        return self.run.dataset.item_url(item) if item and self.run.dataset else ""

    def is_ordinary(self, condition: Condition) -> bool:
        return condition["category"] in {NO_FAULT, NOT_FOUND}

    def ordinary_phrase(self, conditions: Sequence[Condition], *, in_full: bool) -> str:
        if not self.by_item and len(conditions) == len(ATTRIBUTE_NAMES):
            return gettext("all ten attributes tested and no defect")
        if in_full:
            template = gettext("no finding of %(names)s") if self.by_item else gettext("no defect in %(names)s")
            names = [gettext("“%(name)s”") % {"name": self.name(each["attribute"])} for each in conditions]
            return template % {"names": pgettext("between things that were not found", " or ").join(names)}
        if self.by_item:
            return gettext("none of %(count)s particular faults") % {"count": len(conditions)}
        return gettext("no defect in %(count)s particular attributes") % {"count": len(conditions)}

    def phrase(self, condition: Condition) -> str:
        name, value = self.name(condition["attribute"]), condition["category"]
        if self.by_item:
            return pgettext("an item that was found", "“%(name)s”") % {"name": name}
        if value == NOT_APPLICABLE:
            return gettext("“%(name)s” not applicable") % {"name": name}
        if value in self._without_named_faults:
            return gettext("a defect in “%(name)s”") % {"name": name}
        if value in ATTRIBUTE_NAMES:
            return gettext("an unnamed defect in “%(name)s”") % {"name": name}
        # An attribute's value is its most severe fault, so the rule does not count every inspection with this one.
        return gettext("“%(fault)s” as the worst in “%(name)s”") % {"fault": self.category_name(value), "name": name}

    @cached_property
    def _without_named_faults(self) -> set[str]:
        return {column for column, values in self.run.inputs["columns"] if set(values) <= {column, *CLEAN}}

    @cached_property
    def _item_names(self) -> dict[str, str]:
        return {key: item.name for key, item in self.items.items()}
