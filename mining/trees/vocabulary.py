"""The wording of a tree's names, conditions and outcomes. Each kind of tree overrides what it needs."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext, ngettext, pgettext

from mining.trees.models import TreeRun
from qizhongjixie.pages.numbers import count

Condition = dict[str, Any]

# No green, amber or red: those are for outcomes whose meaning is known.
NEUTRAL_COLOURS = ("#1d5aa8", "#a2508a", "#56b4e9", "#566273", "#8a7f00", "#5b3fa8", "#00838f", "#8c5a3c")
GOOD, WARNING, BAD, WORST = "#2e9160", "#e69f00", "#d0452b", "#6b1410"


class Outcome(NamedTuple):
    name: str
    colour: str


class Share(NamedTuple):
    outcome: Outcome
    cases: float
    share: float


class Vocabulary:
    def __init__(self, run: TreeRun) -> None:
        self.run = run

    def name(self, column: str) -> str:
        return column

    def unit(self, column: str) -> str:
        return ""

    def category_name(self, category: str) -> str:
        return category

    def outcome_name(self, label: str) -> str:
        return label

    def colour(self, label: str) -> str:
        return NEUTRAL_COLOURS[self.run.outcomes.index(label) % len(NEUTRAL_COLOURS)]

    def counted(self, cases: float) -> str:
        return ngettext("%(count)s case", "%(count)s cases", round(cases)) % {"count": count(cases)}

    def leaf_url(self, leaf: int) -> str:
        """The page of a leaf's records, if there is one."""
        return ""

    def condition_url(self, condition: Condition) -> str:
        """The page of what it names, if there is one."""
        return ""

    def is_ordinary(self, condition: Condition) -> bool:
        """Whether it only says that nothing was wrong. Such branches are drawn as the trunk, and worded together."""
        return False

    def ordinary_phrase(self, conditions: Sequence[Condition], *, in_full: bool) -> str:
        """The ordinary conditions as one phrase. A subclass may just count them, unless `in_full`."""
        return all_of(map(self.phrase, conditions))

    def answer(self, condition: Condition) -> str:
        """What a branch is labelled, beneath the name of its column."""
        if "category" in condition:
            return self.category_name(condition["category"])
        unit = self.unit(condition["attribute"])
        above, at_most = (_amount(condition.get(bound), unit) for bound in ("above", "at_most"))
        if above and at_most:
            return gettext("> %(above)s and ≤ %(at_most)s") % {"above": above, "at_most": at_most}
        return f"> {above}" if above else f"≤ {at_most}"

    def phrase(self, condition: Condition) -> str:
        """A condition as it follows "with" in a sentence."""
        sign = " = " if "category" in condition else " "
        return f"{self.name(condition['attribute'])}{sign}{self.answer(condition)}"

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        return {label: Outcome(self.outcome_name(label), self.colour(label)) for label in self.run.outcomes}

    def shares(self, counts: Sequence[float]) -> list[Share]:
        """Counts in the order of the run's outcomes, without the zeros."""
        total = sum(counts)
        pairs = zip(self.outcomes.values(), counts, strict=True)
        return [Share(outcome, cases, cases / total) for outcome, cases in pairs if cases]


def all_of(phrases: Iterable[str]) -> str:
    return pgettext("between conditions", " and ").join(phrases)


def _amount(number: float | None, unit: str) -> str:
    if number is None:
        return ""
    digits = f"{float(f'{number:.7g}'):.15g}"
    return digits + unit if unit in {"", "%"} else f"{digits} {unit}"
