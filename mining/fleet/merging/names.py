"""Joining two names of one group (two spellings of an owner, say), or keeping them apart. Audited and undoable."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _

from inspections.groups.joins import Joins
from inspections.groups.models import DistinctNames, GroupValue, JoinedName, NameOffer, waiting_offers
from inspections.groups.names import INSPECTOR
from inspections.models import changing_records
from inspections.tabular.text import spaceless
from mining.fleet.cranes.intervals import Intervals
from mining.fleet.models import changing_fleet
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say

TYPE = "equipment_type"
# A crane cannot change these, as it can its owner or its maintainer.
LIFELONG = (TYPE, "maker")


class Proposal(NamedTuple):
    """An offer to join `name` into `into`. One with a `doubt` is left out of "Join all"."""

    offer: NameOffer
    name: str
    into: str
    doubt: str


def proposals() -> list[Proposal]:
    """The offers that wait, those with most cranes first."""
    offers, intervals = list(waiting_offers().order_by("-shared_cranes", "key")), Intervals()
    times = Counter((offer.grouping, name) for offer in offers for name in (offer.name, offer.into))

    def proposal(offer: NameOffer) -> Proposal:
        name, into, doubt = offer.name, offer.into, ""
        if offer.grouping == TYPE and intervals.of_type(name) and not intervals.of_type(into):
            name, into = into, name
        if conflict := _interval_conflict(offer.grouping, name, into, intervals):
            doubt = say(conflict)
        elif offer.grouping == INSPECTOR:
            doubt = _("They may be two people.")
        elif not offer.are_alike and offer.grouping not in LIFELONG:
            doubt = _("The cranes may really have changed hands or moved.")
        elif max(times[offer.grouping, name], times[offer.grouping, into]) > 1:
            doubt = _("One of these names is in another pair too.")
        return Proposal(offer, name, into, doubt)

    return list(map(proposal, offers))


def join_names(pairs: Iterable[tuple[str, str, str]], user: User | None) -> None:
    """Join each (grouping, name, name to count it under). If one is refused, none is joined."""
    with changing_records():
        intervals = Intervals()
        for grouping, name, wanted in pairs:
            joins = Joins.of(grouping)
            if (present := joins.present(name)) != name:
                raise Refusal(Message("“%(name)s” is already joined to “%(into)s”.", name=name, into=present))
            if spaceless(into := joins.present(wanted)) == spaceless(name):
                raise Refusal(Message("These two names are one group already."))
            if conflict := _interval_conflict(grouping, name, into, intervals):
                raise Refusal(conflict)
            key = NameOffer.key_for(grouping, name, into)
            for model in (NameOffer, DistinctNames):
                model.objects.filter(key=key).delete()
            JoinedName.objects.create(key=GroupValue.key_for(grouping, name), grouping=grouping, name=name, into=into)
            audit.record(user, "grouping.join", Message("Joined “%(name)s” to “%(into)s”", name=name, into=into))


def separate_names(key: int, user: User | None) -> None:
    with changing_records():
        if not (joined := JoinedName.objects.filter(key=key).first()):
            raise Refusal(Message("These names have been separated already."))
        joined.delete()
        summary = Message("Separated “%(name)s” from “%(into)s”", name=joined.name, into=joined.into)
        audit.record(user, "grouping.separate", summary)


def tell_names_apart(offer: NameOffer, user: User | None) -> None:
    names = {"name": offer.name, "into": offer.into}
    # No figure depends on it, so the records keep their version.
    with changing_fleet():
        if DistinctNames.objects.get_or_create(key=offer.key, defaults=names | {"grouping": offer.grouping})[1]:
            audit.record(user, "grouping.distinct", Message("Said that “%(name)s” is not “%(into)s”", **names))


def offer_names_again(key: int, user: User | None) -> None:
    with changing_fleet():
        if pair := DistinctNames.objects.filter(key=key).first():
            pair.delete()
            summary = Message("Took back that “%(name)s” is not “%(into)s”", name=pair.name, into=pair.into)
            audit.record(user, "grouping.offer", summary)


def _interval_conflict(grouping: str, name: str, into: str, intervals: Intervals) -> Message | None:
    """Why two crane types cannot be joined: their inspection intervals differ, so due dates would move."""
    if grouping != TYPE or not (months := intervals.of_type(name)) or months == intervals.of_type(into):
        return None
    return Message(
        "“%(name)s” is inspected every %(months)s months, and “%(into)s” is not. If they are one type, first give both "
        "the same interval under Inspection intervals.",
        name=name,
        months=months,
        into=into,
    )
