"""How many cranes and defects each list holds, kept by day so that "overdue" needs no count when a page is viewed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from mining.fleet.models import CraneQuerySet, DefectQuerySet, FleetState, due_soon_period
from mining.fleet.models.cranes import CRANES_THAT_ARE
from mining.fleet.models.defects import DEFECTS_THAT_ARE


def tally(cranes: CraneQuerySet, defects: DefectQuerySet) -> Counter[str]:
    """Count every list in one pass over each table, because no index selects a group's rows."""
    counts: Counter[str] = Counter()
    for row in _counted(cranes, CRANES_THAT_ARE, "due_on", "self_check_due"):
        days = {f"{field} {row.pop(field)}": row["in_service"] for field in ("due_on", "self_check_due")}
        counts.update(row | days)
    for row in _counted(defects, DEFECTS_THAT_ARE | {"open": Q()}, "deadline"):
        day = {f"deadline {row.pop('deadline')}": row["open"]}
        counts.update(row | day)
    return +counts


@contextmanager
def recounting(fleet: FleetState, cranes: CraneQuerySet, defects: DefectQuerySet) -> Iterator[None]:
    """Keep the fleet's counts right across a change to these rows."""
    others = Counter(fleet.counts) - tally(cranes, defects)
    yield
    fleet.counts = others + tally(cranes, defects)


def counts_today(tallied: Mapping[str, int], *, has_register: bool) -> Counter[str]:
    """The stored counts, plus those that depend on today's date: `overdue`, `late`, `due_soon`, and undated ones."""
    counts, today = Counter(tallied), timezone.localdate()
    past = (date.min, date.fromordinal(today.toordinal() - 1))

    def between(field: str, first: date, last: date) -> int:
        low, high = f"{field} {first}", f"{field} {last}"
        return sum(number for key, number in tallied.items() if low <= key <= high)

    counts.update(
        overdue=between("deadline", *past),
        late=between("due_on", *past),
        due_soon=between("due_on", *due_soon_period()),
        self_checks_stopped=between("self_check_due", *past),
        no_self_checks=counts["self_check_due None"],
        unregistered=counts["not_registered"] if has_register else 0,
        no_deadline=counts["deadline None"],
        no_due_date=counts["due_on None"],
    )
    return counts


def _counted(rows: QuerySet, lists: Mapping[str, Q], *days: str) -> QuerySet:
    return rows.values(*days).annotate(**{key: Count("pk", filter=each or None) for key, each in lists.items()})
