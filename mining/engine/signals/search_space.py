"""Everything that a search could find, and the share of the error rate that each claim gets."""

import math
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mining.engine.signals import p_values
from mining.engine.signals.baseline import Baseline
from mining.engine.signals.fleet import Fleet, Members, Outcome
from mining.engine.signals.groups import Family, Groups, Key
from mining.engine.signals.model import Layout, Model
from mining.engine.signals.periods import NO_MONTH, month_number
from mining.engine.signals.results import Cause, Group

# Below the usual level: at 0.05, a hundred searches of nothing would often show a signal in more than five.
SIGNIFICANCE = 0.03
# An outcome needs this many inspections that found it, and as many that did not.
LEAST_FOUND = 10
ANY_DEFECT_SHARE = 0.3
# Of the error rate, by the number of groupings: the whole fleet, single ones, and pairs.
SHARES = (0.1, 0.6, 0.3)


class Term(NamedTuple):
    """A group's inspections from the month `since` on, or with None all of them. NO_MONTH stands for the undated."""

    key: Key
    since: int | None = None


def steps_of(key: Key, terms: Iterable[Hashable]) -> list[Term]:
    """The group's changes among these, the latest first."""
    steps = (each for each in terms if isinstance(each, Term) and each.since not in (None, NO_MONTH))
    return sorted((step for step in steps if step.key == key), reverse=True)


class Space:
    def __init__(self, fleet: Fleet, members: Members) -> None:
        self.fleet, self.groups = fleet, Groups(fleet, members)
        self.items = [outcome for outcome in fleet.items.values() if is_searchable(outcome)]
        self.has_any_defect = is_searchable(fleet.any_defect)
        self.cuts = fleet.period_starts[1:]

    def mask(self, term: Term) -> np.ndarray:
        mask = self.groups.mask(term.key)
        if term.since is None:
            return mask
        return mask & (self.fleet.month == NO_MONTH if term.since == NO_MONTH else self.fleet.month >= term.since)

    def levels(self, term: Term) -> list[Term]:
        """The terms that a change is measured against: the group's own level, and one for its undated inspections."""
        if term.since is None or not term.key:
            return []
        return [Term(term.key), *([Term(term.key, NO_MONTH)] if self._has_undated else [])]

    def sets(self, terms: Iterable[Term]) -> dict[Hashable, np.ndarray]:
        """The rows that a model sets apart to allow for these terms."""
        return {each: self.mask(each) for each in self._with_levels(terms)}

    def refit(self, model: Model, terms: Iterable[Term]) -> Model:
        """With these terms instead of its own."""
        wanted, present = self._with_levels(terms), model.layout.names
        layout = model.layout.dropping([name for name in present if name not in wanted])
        layout = layout.adding({term: self.mask(term) for term in wanted if term not in present})
        return model if layout.names == present else Model(layout, model.outcome, model)

    def _with_levels(self, terms: Iterable[Term]) -> list[Term]:
        return list(dict.fromkeys(each for term in terms for each in (*self.levels(term), term)))

    def layout(self, item: str | None, terms: Iterable[Term] = ()) -> Layout:
        return Layout.of(self._any_baseline if item is None else self._item_baseline).adding(self.sets(terms))

    def model(self, outcome: Outcome, terms: Iterable[Term] = ()) -> Model:
        return Model(self.layout(outcome.item, terms), outcome)

    def term(self, group: Group, since: str | None = None) -> Term:
        place = {name: number for number, name in enumerate(self.groups.groupings)}
        key = tuple(sorted(group.items(), key=lambda part: place.get(part[0], -1)))
        return Term(key, month_number(since) if since else None)

    def terms(self, item: str | None, signals: Iterable[Cause]) -> list[Term]:
        """The terms of the signals that affect an item: its own and any-defect ones. With `item` None, all."""
        bearing = (each for each in signals if item is None or each.item in (item, None))
        return list(dict.fromkeys(self.term(each.group, each.since) for each in bearing))

    def cost(self, item: str | None, term: Term) -> float:
        """The log of the factor by which this term's p is corrected for multiple testing."""
        cost = self.family_cost(item, tuple(name for name, _ in term.key), is_change=term.since is not None)
        if term.since is not None and term.since not in self.cuts:
            cost += math.log(self._months / len(self.cuts))
        return cost

    def needed(self, item: str | None, term: Term) -> float:
        return needed_evidence(self.cost(item, term))

    def family_cost(self, item: str | None, names: tuple[str, ...], *, is_change: bool) -> float:
        """Families share equally, so that 50,000 owners do not drown six districts."""
        share = ANY_DEFECT_SHARE if item is None else (1 - ANY_DEFECT_SHARE) / max(len(self.items), 1)
        return self._costs.get((names, is_change), math.inf) - math.log(share)

    @cached_property
    def claims(self) -> dict[tuple[tuple[str, ...], bool], int]:
        """The number of possible claims about one outcome, by (family, whether it is a change)."""
        counts = {}
        for family in self.groups.families:
            counts[names_of(family), False] = 0 if family.is_baseline else len(family)
            counts[names_of(family), True] = family.changing * len(self.cuts)
        return {kind: count for kind, count in counts.items() if count}

    @cached_property
    def _costs(self) -> dict[tuple[tuple[str, ...], bool], float]:
        depths = [len(names) for names, _ in self.claims]
        whole = sum(SHARES[depth] for depth in set(depths))
        return {
            kind: math.log(count * depths.count(depth) * whole / SHARES[depth])
            for (kind, count), depth in zip(self.claims.items(), depths, strict=True)
        }

    @cached_property
    def _item_baseline(self) -> Baseline:
        return Baseline(self.fleet)

    @cached_property
    def _any_baseline(self) -> Baseline:
        return Baseline(self.fleet, by_exposure=True)

    @cached_property
    def _has_undated(self) -> bool:
        return bool(np.any(self.fleet.month == NO_MONTH))

    @cached_property
    def _months(self) -> int:
        return len(np.unique(self.fleet.month))


def needed_evidence(cost: float) -> float:
    return p_values.evidence_for(math.log(SIGNIFICANCE) - cost)


def names_of(family: Family) -> tuple[str, ...]:
    return tuple(grouping.name for grouping in family.groupings)


def is_searchable(outcome: Outcome) -> bool:
    found = np.count_nonzero(outcome.found)
    return bool(LEAST_FOUND <= found <= np.count_nonzero(outcome.tested) - LEAST_FOUND)
