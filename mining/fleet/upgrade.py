"""Where today's figures differ from those that release 1.0.0 showed for the same records."""

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from inspections.language.record_kinds import RECORD_KIND_NAMES, RecordKind
from inspections.models import Inspection
from mining.fleet.models import CraneState, FleetState, FormerCrane, FormerDefect, OpenDefect
from qizhongjixie.messages import Message


def reopened_defects(fleet: FleetState) -> QuerySet[OpenDefect]:
    """Open now, found before the upgrade, and not listed then."""
    listed = FormerDefect.objects.filter(inspection=OuterRef("inspection"), phrase=OuterRef("phrase"))
    return OpenDefect.objects.described().filter(~Exists(listed), inspection__lte=fleet.upgraded_after)


def unlisted_defects(fleet: FleetState) -> QuerySet[FormerDefect]:
    """Defects listed at the upgrade but not now, where no later upload explains the change."""
    listed = OpenDefect.objects.filter(
        crane=OuterRef("crane"), inspection=OuterRef("inspection"), phrase=OuterRef("phrase")
    )
    defects = FormerDefect.objects.annotate(
        crane=Coalesce("inspection__equipment__merged_into", "inspection__equipment")
    )
    unchanged = defects.filter(inspection__is_current=True, crane__in=_unchanged_cranes(fleet).values("pk"))
    return unchanged.filter(~Exists(listed)).prefetch_related("inspection__equipment", "phrase")


def moved_due_dates(fleet: FleetState) -> QuerySet[CraneState]:
    """Cranes whose due date the upgrade changed, each annotated with `former_due_on`."""
    former = FormerCrane.objects.filter(pk=OuterRef("pk"))
    cranes = _unchanged_cranes(fleet).filter(Exists(former)).exclude(Exists(former.filter(due_on=OuterRef("due_on"))))
    return cranes.annotate(former_due_on=Subquery(former.values("due_on"))).exclude(
        due_on=None, pk__in=FormerCrane.objects.filter(due_on=None).values("pk")
    )


def other_kinds(fleet: FleetState) -> list[tuple[Message, int]]:
    """Counts, by kind, of the records that release 1.0.0 wrongly took for statutory inspections."""
    records = (
        Inspection.objects.current().filter(pk__lte=fleet.upgraded_after).exclude(record_kind=RecordKind.STATUTORY)
    )
    counts = records.values_list("record_kind").annotate(Count("pk")).order_by("record_kind")
    return [(RECORD_KIND_NAMES[kind], number) for kind, number in counts]


def _unchanged_cranes(fleet: FleetState) -> QuerySet[CraneState]:
    """In service, and with no record stored since the upgrade."""
    later = Inspection.objects.current().filter(pk__gt=fleet.upgraded_after).exclude(equipment=None)
    cranes = later.values(crane=Coalesce("equipment__merged_into", "equipment"))
    return CraneState.objects.in_service().exclude(pk__in=cranes)
