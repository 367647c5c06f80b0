"""Chooses the open defects for a batch of letters, and groups them by owner."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models.functions import Coalesce

from inspections.groups.joins import Joins
from inspections.keys import digest
from inspections.language.matcher.tokens import is_blank
from inspections.models import RecordsState
from inspections.tabular.text import spaceless
from mining.fleet.lists.queries import DEFECT_LISTINGS
from mining.fleet.models import MAJOR_RANK, RANK_STEP, DefectQuerySet, FleetState, OpenDefect
from mining.fleet.rates.scope import Scope
from mining.fleet.refresh.freshness import current_fleet
from mining.letters.closings import MOST_DEFECTS, refuse_too_many
from qizhongjixie.messages import Message, Refusal

MOST_LETTERS = 3_000
# What people write in the owner's column for want of one.
NO_OWNER = frozenset({"无", "不详", "未知", "待定", "none", "unknown", "n/a", "na", "tbc", "?"})


class Chosen(NamedTuple):
    inspection: int
    phrase: int
    is_major: bool
    has_deadline: bool


class Addressee(NamedTuple):
    """`owner` is "" for the defects that have none."""

    owner: str
    defects: list[Chosen]

    @property
    def hazards(self) -> int:
        return sum(defect.is_major for defect in self.defects)


@dataclass(frozen=True)
class Choice:
    """`addressees` have those with major hazards first, and the defects without an owner last."""

    scope: Scope
    show: str
    addressees: list[Addressee]
    # Defects that the period leaves out only because their inspection has no date.
    undated: int

    @property
    def listing_name(self) -> str:
        return str(DEFECT_LISTINGS[self.show].title)

    @property
    def letters(self) -> int:
        return sum(bool(each.owner) for each in self.addressees)

    @property
    def defects(self) -> int:
        return sum(len(each.defects) for each in self.addressees)

    @property
    def hazards(self) -> int:
        return sum(each.hazards for each in self.addressees)

    @property
    def without_owner(self) -> int:
        return sum(len(each.defects) for each in self.addressees if not each.owner)

    @property
    def without_deadline(self) -> int:
        return sum(not defect.has_deadline for each in self.addressees for defect in each.defects)

    @cached_property
    def stamp(self) -> str:
        """A digest that changes if the letters would differ from the preview."""
        return digest(repr([(each.owner, sorted(each.defects)) for each in self.addressees])).hex()


def choose(scope: Scope, show: str) -> Choice:
    return choose_among(current_fleet().state, scope, show)


def choose_among(fleet: FleetState, scope: Scope, show: str) -> Choice:
    """A defect belongs to the period of the latest inspection that found it, and to its crane's present owner."""
    if fleet.version < RecordsState.now().version:
        raise Refusal(Message("The list of open defects is not up to date. Write the letters when it is."))
    in_group = DEFECT_LISTINGS[show].narrow(OpenDefect.objects.in_group(scope.group))
    owner = Coalesce("crane__owner", "inspection__owner")
    fields = ("inspection", "phrase", "urgency", "deadline", owner)
    rows = list(_in_period(in_group, scope).values_list(*fields)[: MOST_DEFECTS + 1])  # type: ignore[arg-type]
    refuse_too_many(len(rows))

    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    defects, joins = defaultdict(list), Joins.of("owner")
    for inspection, phrase, urgency, deadline, written in rows:
        name = joins.present(written)
        key = "" if is_blank(name) or spaceless(name) in NO_OWNER else spaceless(name)
        spellings[key][key and name] += 1
        defects[key].append(Chosen(inspection, phrase, urgency >= MAJOR_RANK * RANK_STEP, deadline is not None))
    addressees = [
        Addressee(max(sorted(names), key=names.__getitem__), defects[key]) for key, names in spellings.items()
    ]
    addressees.sort(key=lambda each: (not each.owner, not each.hazards, each.owner))

    choice = Choice(scope, show, addressees, in_group.filter(inspection__date=None).count() if scope.has_period else 0)
    if choice.letters > MOST_LETTERS:
        raise Refusal(Message("That is more than %(most)s letters. Choose a period or a group.", most=MOST_LETTERS))
    return choice


def _in_period(defects: DefectQuerySet, scope: Scope) -> DefectQuerySet:
    bounds = {"inspection__date__gte": scope.date_from, "inspection__date__lte": scope.date_to}
    return defects.filter(**{name: day for name, day in bounds.items() if day})
