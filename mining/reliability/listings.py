"""The lists that pages, downloads, the API and the command share."""

from django.db.models import Prefetch, QuerySet

from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection, RecordsState
from mining.reliability.models import Case, CraneReliability, Dimension, Group, Precursor

GROUPINGS = (Dimension.PART, Dimension.PLANT, Dimension.MECHANISM)
COSTLIEST = "-downtime_hours"


def whole_fleet() -> Group | None:
    return Group.objects.filter(dimension=Dimension.FLEET).first()


def stored_breakdowns() -> int:
    """The number of breakdowns stored now, even if the figures do not include them yet."""
    return RecordsState.now().kinds.get(RecordKind.BREAKDOWN, 0)


def first_order(whole: Group) -> str:
    """The default sort order: by downtime, or by breakdowns if the logs state no downtime."""
    return COSTLIEST if whole.with_downtime else "-breakdowns"


def groups_of(dimension: str) -> QuerySet[Group]:
    return Group.objects.filter(dimension=dimension).prefetch_related("phrase")


def cranes_at_risk() -> QuerySet[CraneReliability]:
    return CraneReliability.objects.filter(risk__isnull=False)


def precursors() -> QuerySet[Precursor]:
    return Precursor.objects.select_related("first", "then").order_by("rank")


def cases_of(precursor: Precursor | None, *, is_followed: bool = True) -> QuerySet[Case]:
    """A precursor's cases. With None, the repairs after which the same part soon failed again."""
    records = [Prefetch(name, Inspection.objects.with_defects()) for name in ("first", "then")]
    # On SQLite a plain `=False` becomes NOT, which no index serves.
    cases = Case.objects.filter(precursor=precursor, is_followed__in=[is_followed])
    return cases.prefetch_related(*records, "precursor__first", "precursor__then")
