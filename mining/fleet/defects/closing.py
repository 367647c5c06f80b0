"""The rules for closing a defect, and the storing of closures. They are the same for one defect and for thousands."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import NamedTuple

from django.utils import timezone

from mining.fleet.defects.states import Defect, State
from mining.fleet.lists.counts import recounting
from mining.fleet.models import Closure, CraneState, FleetState, OpenDefect
from qizhongjixie.accounts.models import User
from qizhongjixie.database.bulk import MOST_PARAMETERS, in_parts, next_id
from qizhongjixie.messages import Message


class Confirmation(NamedTuple):
    """A person's confirmation that a defect was put right."""

    closed_on: date
    person: str
    note: str = ""


def default_confirmation(user: User) -> Confirmation:
    """The initial values of a form that closes defects: today, and this user."""
    return Confirmation(timezone.localdate(), str(user))


def not_yet(day: date) -> Message | None:
    return Message("%(date)s has not come yet.", date=day) if day > timezone.localdate() else None


def objection(defect: Defect, word: Confirmation, *, only_open: bool = True) -> Message | None:
    """The reason why this confirmation cannot close the defect, or None if it can.

    Without `only_open`, a repair may also be noted of a finding that a later record has cleared or found again.
    """
    if reason := not_yet(word.closed_on):
        return reason
    if defect.found_on and word.closed_on < defect.found_on <= timezone.localdate():
        return Message("The defect was found on %(date)s, so it cannot be closed earlier.", date=defect.found_on)
    if not word.person.strip():
        return Message("Say who confirmed that the defect was put right.")
    if only_open:
        return why_not_open(defect)
    if defect.closure:
        return Message("This defect is closed already.")
    return None if defect.phrase else why_not_open(defect)


def why_not_open(defect: Defect) -> Message | None:
    match defect.state:
        case State.NOT_FOUND:
            return Message("This inspection did not find that defect.")
        case State.CHANGED:
            return Message("This inspection has since been corrected or withdrawn. Open the crane's page again.")
        case State.SEVERAL:
            return Message("This mark is described by several findings. Close those one by one.")
        case State.FOUND_AGAIN:
            return Message("It was found again on %(date)s, so it is open under that report.", date=defect.settled_on)
        case State.CLOSED:
            return Message("This defect is closed already.")
    return None


def store_closures(fleet: FleetState, words: Sequence[tuple[Defect, Confirmation]], user: User | None) -> list[Closure]:
    """Store closures. Call it in the same `changing_fleet` that looked the defects up and checked `objection`."""
    from mining.fleet.refresh.some_cranes import show_cranes

    closures = [
        Closure(
            pk=pk,
            identity=defect.identity,
            phrase=defect.phrase,
            user=user,
            was_alone=defect.is_alone,
            **word._replace(person=word.person.strip())._asdict(),
        )
        for pk, (defect, word) in enumerate(words, next_id(Closure))
    ]
    Closure.objects.bulk_create(closures, batch_size=MOST_PARAMETERS)
    show_cranes(fleet, {defect.crane_id for defect, _ in words if defect.crane_id})
    _drop_rows(fleet, [defect for defect, _ in words if not defect.crane_id])
    return closures


def show_reopened(fleet: FleetState, crane_ids: Collection[int | None]) -> None:
    """Update these cranes after closures were deleted. None stands for an inspection that names no crane."""
    from mining.fleet.refresh.some_cranes import show_cranes

    show_cranes(fleet, set(filter(None, crane_ids)))
    if None in crane_ids:
        fleet.version = 0  # there is no crane to derive again, so all must be


def _drop_rows(fleet: FleetState, defects: Sequence[Defect]) -> None:
    """Delete the `OpenDefect` rows of closed defects that have no crane."""
    for part in in_parts(defects):
        closed = {(defect.key[0], defect.phrase.pk) for defect in part if defect.phrase}
        rows = OpenDefect.objects.filter(crane=None, inspection__in=[pk for pk, _ in closed])
        doomed = [row[0] for row in rows.values_list("pk", "inspection", "phrase") if row[1:] in closed]
        with recounting(fleet, CraneState.objects.none(), rows):
            OpenDefect.objects.filter(pk__in=doomed).delete()
