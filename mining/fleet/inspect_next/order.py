"""The order of "Inspect next": one queue of cranes for each priority, each paged by key."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import chain
from typing import NamedTuple

from django.db import models
from django.db.models import Aggregate, Max, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from mining.fleet.lists.queries import ordered
from mining.fleet.models import Concern, CraneState, Standing, due_soon_period
from mining.reliability.models import CraneReliability, Watch
from mining.wear.models import NEAR_DAYS, State, WearLine
from qizhongjixie.database.bulk import MOST_PARAMETERS
from qizhongjixie.pages.paging import PAGE_ROWS, Page, chained_page

ORDER_SENTENCE = _(
    "What to see to, in order: open major hazards, failed cranes in service, parts over or near their limit, cranes in "
    "a precursor's window, then the likeliest defects among cranes that are late or falling due."
)


class Priority(models.TextChoices):
    HAZARD = "major_hazard", _("Major hazard")
    FAILED = "failed", _("Failed, and still in service")
    OVER_LIMIT = "over_limit", _("Over its limit")
    NEAR_LIMIT = "near_limit", _("Near its limit")
    PRECURSOR = "precursor", _("In a precursor's window")
    DUE = "due", _("Late or falling due")
    ATTENTION = "attention", _("Needs attention")
    NEVER_INSPECTED = "never_inspected", _("Never inspected")
    NO_DUE_DATE = "no_due_date", _("No due date")
    LATER = "later", _("Not due yet")


class Queue(NamedTuple):
    priority: Priority
    cranes: QuerySet[CraneState]
    order: str


def note_signs(cranes: QuerySet[CraneState]) -> None:
    """Copy wear dates, precursor windows and breakdown risk onto these cranes, so that an index can sort by them."""

    def of_each(rows: QuerySet, value: Aggregate) -> Subquery:
        own = rows.filter(crane_id=OuterRef("pk")).values("crane_id")
        return Subquery(own.annotate(found=value).values("found"))

    # The conditions stand in the aggregates, so that the database finds a crane's rows by its id.
    lines, watches = WearLine.objects.all(), Watch.objects.all()
    worn_on = of_each(lines, Min("alert_on", filter=Q(stored_state=State.WITHIN)))
    cranes.filter(pk__in=lines.values("crane_id")).update(worn_on=worn_on)
    cranes.filter(pk__in=watches.values("crane_id")).update(watched_until=of_each(watches, Max("until")))
    logged = CraneReliability.objects.all()
    cranes.filter(pk__in=logged.values("pk")).update(breakdown_risk=logged.filter(pk=OuterRef("pk")).values("risk"))
    for state, concern in ((State.OVER, Concern.OVER_LIMIT), (State.IN_DOUBT, Concern.ATTENTION)):
        marked = lines.filter(stored_state=state).values("crane_id")
        cranes.filter(pk__in=marked, concern__lt=concern).update(concern=concern)


def queues(cranes: QuerySet[CraneState]) -> list[Queue]:
    """Split the cranes into queues by priority. Each crane with a `concern` is in exactly one."""
    today = timezone.localdate()
    found = [
        Queue(Priority.HAZARD, cranes.filter(concern=Concern.HAZARD), "-open_hazards"),
        Queue(Priority.FAILED, cranes.filter(concern=Concern.FAILED), "-risk"),
        Queue(Priority.OVER_LIMIT, cranes.filter(concern=Concern.OVER_LIMIT), "-risk"),
    ]
    # Some conditions are negated to make the database use the index that matches the queue's order.
    others = Q(standing=Standing.IN_SERVICE) & ~Q(concern__gte=Concern.OVER_LIMIT)
    for priority, is_listed, order in (
        (Priority.NEAR_LIMIT, Q(worn_on__lte=today + timedelta(days=NEAR_DAYS)), "worn_on"),
        (Priority.PRECURSOR, Q(watched_until__gte=today), "watched_until"),
    ):
        found.append(Queue(priority, cranes.filter(others, is_listed), order))
        cranes = cranes.exclude(is_listed)
    is_not_due = Q(due_on__gt=due_soon_period()[1]) | Q(due_on=None)
    found.append(Queue(Priority.DUE, cranes.filter(others).exclude(is_not_due), "-risk"))
    for priority, concern, order in (
        (Priority.ATTENTION, Concern.ATTENTION, "-risk"),
        (Priority.NEVER_INSPECTED, Concern.NEVER_INSPECTED, "-breakdown_risk"),
        (Priority.NO_DUE_DATE, Concern.NO_DUE_DATE, "-risk"),
        (Priority.LATER, Concern.NONE, "-risk"),
    ):
        found.append(Queue(priority, cranes.filter(is_not_due, concern=concern), order))
    return found


def all_in_turn(cranes: QuerySet[CraneState]) -> Iterator[CraneState]:
    return chain.from_iterable(ordered(each.cranes, each.order).iterator(MOST_PARAMETERS) for each in queues(cranes))


def next_page(asked: str, cranes: QuerySet[CraneState], size: int = PAGE_ROWS, total: int | None = None) -> Page:
    return chained_page(asked, [(queue.cranes, queue.order) for queue in queues(cranes)], size, total)
