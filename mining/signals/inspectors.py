"""What each inspector found against what was expected. Only for those who may oversee."""

from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.groups.names import INSPECTOR
from inspections.items import FoundItem
from mining.engine.signals.results import FunnelLimit, FunnelPoint, Position
from mining.fleet.rates.scope import Scope
from mining.signals.funnels import funnel_of
from mining.signals.listing import signals_for
from mining.signals.models import oversees
from mining.signals.wording import item_name, recording_notes
from qizhongjixie.accounts.models import User
from qizhongjixie.pages.numbers import count

INTRODUCTION = gettext_lazy(
    "How often each inspector finds a defect, against what the type and age of their cranes lead one to expect. A "
    "difference is a reason to look, not a finding: their cranes may differ in ways that the records do not show."
)
LIMITS = gettext_lazy(
    "The limits for standing out are wider than chance alone: a difference must also be large enough to matter, and "
    "sure despite the many comparisons. An inspector within them may still differ from the others."
)
READINGS = {
    Position.BELOW: gettext_lazy("Finds fewer: a reason to look"),
    Position.ABOVE: gettext_lazy("Finds more: a reason to look"),
    Position.WITHIN: gettext_lazy("Does not stand out"),
    Position.TOO_FEW: gettext_lazy("Too few inspections to tell"),
}


class InspectorRow(FunnelPoint):
    """An inspector's point, with its words."""

    @property
    def stands_out(self) -> bool:
        return self.position in (Position.BELOW, Position.ABOVE)

    @property
    def reading(self) -> str:
        if self.has_signal and not self.stands_out:
            return _("Not here, but named in a signal")
        return str(READINGS[self.position])

    @property
    def query(self) -> str:
        return Scope(group={INSPECTOR: self.name}).query


@dataclass(frozen=True)
class Inspectors:
    """`rows` start with those who stand out, and are otherwise by name: it is no league table."""

    item: FoundItem | None
    rows: list[InspectorRow]
    limits: tuple[FunnelLimit, ...]
    unsigned: int
    recording_notes: list[str]

    @property
    def item_name(self) -> str:
        return item_name(self.item)

    @property
    def summary(self) -> str:
        if len(self.rows) < 2:
            return _("These records name only one inspector, so the comparison says little.")
        figures = {
            "inspectors": count(len(self.rows)),
            "outside": count(sum(row.stands_out for row in self.rows)),
            "too_few": count(sum(row.position == Position.TOO_FEW for row in self.rows)),
        }
        return _("Inspectors: %(inspectors)s. Standing out: %(outside)s. Too few inspections to tell: %(too_few)s.") % (
            figures
        )

    @property
    def notes(self) -> list[str]:
        notes = [_("An inspection that several people signed counts for each of them."), *self.recording_notes]
        if self.unsigned:
            notes.append(_("Inspections that name no inspector: %(count)s.") % {"count": count(self.unsigned)})
        return notes


def inspectors_for(user: User | None, item: str | None = None, scope: Scope | None = None) -> Inspectors:
    """From the fleet's stored figures, for an item's key or any defect. No rows if no record names an inspector.

    Only the inspections in `scope` are counted, against what the whole fleet leads one to expect.
    """
    if not oversees(user):
        raise PermissionDenied
    from mining.fleet.rates.comparable import recording_of
    from mining.fleet.rates.table import current_table

    causes = [signal.cause for signal in signals_for(user)]
    table = current_table()
    funnel = funnel_of(table, item, scope, causes)
    rows = sorted((InspectorRow(*point) for point in funnel.points), key=lambda row: (not row.stands_out, row.name))
    recording = recording_of(table)
    left_out = recording.left_out(table.in_scope(scope or Scope()))
    notes = (
        recording_notes(left_out, among_findings=recording.is_among_findings) if INSPECTOR in table.groupings else ()
    )
    return Inspectors(table.item(item) if item else None, rows, funnel.limits, funnel.unsigned, list(notes))
