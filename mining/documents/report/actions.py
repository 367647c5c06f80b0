"""The appendix's action lists: open defects, inspections that are due, and the cranes to inspect next."""

from collections.abc import Callable, Iterator

from django.db.models import Count, Min
from django.utils.translation import gettext as _

from inspections.models import Inspection
from mining.documents.content import Block, Column, Heading, Paragraph, Table, Text
from mining.documents.report.subject import Subject
from mining.documents.report.wording import cell, crane_cell, joined, known, labelled, left_out, listed
from mining.fleet.inspect_next.order import ORDER_SENTENCE, next_page
from mining.fleet.inspect_next.reasons import with_reasons
from mining.fleet.lists.queries import ListingHead, crane_head, defect_head
from mining.fleet.models import CraneState, OpenDefect
from mining.forecast import wording
from qizhongjixie.pages.numbers import count, percent
from qizhongjixie.translations import say

MOST_HAZARDS, MOST_FAILED, MOST_ROWS, MOST_CAUSES = 30, 20, 10, 3
LONGEST_CAUSE = 100


def action_lists(subject: Subject) -> Iterator[Block]:
    fleet = subject.fleet
    if not (fleet.has_cranes or fleet.counts["major"]):
        return
    yield subject.of_today()
    hazards = defect_head(fleet, "major", MOST_HAZARDS)
    yield from _defects(hazards)
    if (hazards.total or 0) > MOST_HAZARDS:
        yield from _hazards_by_owner(subject)
    if not fleet.has_cranes:
        return
    yield from _cranes(crane_head(fleet, "failed", MOST_FAILED), _("Verdict"), _alert)
    for key in ("overdue", "repeated"):
        yield from _defects(defect_head(fleet, key, MOST_ROWS))
    for key in ("late", "due_soon"):
        yield from _cranes(crane_head(fleet, key, MOST_ROWS), _("Next due"), lambda crane: crane.due_text)
    rarer: dict[str, tuple[str, Callable[[CraneState], Text]]] = {
        "attention": (_("Verdict"), _alert),
        "never_inspected": (_("Next due"), lambda crane: crane.due_text),
        "unregistered": (_("Latest inspection"), lambda crane: crane.last_date),
        "self_checks_stopped": (_("Latest self-check"), lambda crane: crane.last_self_check),
    }
    for key, (label, value) in rarer.items():
        if fleet.counts[key]:
            yield from _cranes(crane_head(fleet, key, MOST_ROWS), label, value)
    yield from _inspect_next(subject)


def _defects(head: ListingHead) -> Iterator[Block]:
    about = [Column(_("Crane"), 21, "code"), Column(_("Owner or plant"), 28), Column(_("Defective item"), 26)]
    progress = [Column(name, 9, "number") for name in (_("Open since"), _("Times found"), _("Deadline"))]
    yield from _listing(head, Table(about + progress, list(map(_cells, head.rows))), _("Open defects"))


def _cells(defect: OpenDefect) -> list[Text]:
    crane = crane_cell(defect.crane) if defect.crane else f"{_('No crane named')}\n{cell(defect.inspection)}"
    owner = _place(defect.crane or defect.inspection)
    return [crane, owner, cell(defect.item.name), defect.since or "—", defect.times, defect.deadline or "—"]


def _hazards_by_owner(subject: Subject) -> Iterator[Block]:
    """Counts of major hazards by owner, for when the list has no room for them all."""
    hazards = OpenDefect.objects.in_group(subject.scope.group).major().values_list("crane__owner")
    owners = list(hazards.annotate(number=Count("pk"), cranes=Count("crane", distinct=True), first=Min("since")))
    if len(owners) < 2:
        return
    owners.sort(key=lambda row: (-row[1], row[0] or ""))
    numbers = (_("Open major hazards"), _("Cranes"), _("Open since"))
    yield Heading(_("Owners with the most open major hazards"), 2)
    yield Table(
        [Column(_("Owner"), 3), *(Column(name, 1.2, "number") for name in numbers)],
        [
            [cell(owner or _("Not stated")), count(number), count(cranes or None), first or "—"]
            for owner, number, cranes, first in owners[:MOST_ROWS]
        ],
    )
    yield from left_out(MOST_ROWS, len(owners), _("Open defects"))


def _cranes(head: ListingHead, label: str, value: Callable[[CraneState], Text]) -> Iterator[Block]:
    columns = [Column(_("Crane"), 21, "code"), Column(_("Owner or plant"), 32), Column(_("Crane type"), 22)]
    rows = [[crane_cell(each), _place(each), cell(each.equipment_type), value(each) or "—"] for each in head.rows]
    yield from _listing(head, Table([*columns, Column(label, 20, "number")], rows), _("Cranes"))


def _listing(head: ListingHead, table: Table, page: str) -> Iterator[Block]:
    yield Heading(labelled(head.title, known(head.total)), 2)
    if table.rows:
        yield table
    notes = [note.text for note in left_out(len(table.rows), head.total, page)]
    if said := joined(*notes, head.blind_spot) or ("" if table.rows else _("The records show none.")):
        yield Paragraph(said, "note")


def _inspect_next(subject: Subject) -> Iterator[Block]:
    fleet = subject.fleet
    if not (cranes := with_reasons(next_page("", CraneState.objects.in_group(subject.scope.group), MOST_ROWS))):
        return

    def first(texts: list) -> str:
        return listed(
            [*(cell(text, LONGEST_CAUSE) for text in texts[:MOST_CAUSES]), *(["…"] if len(texts) > MOST_CAUSES else [])]
        )

    yield Heading(_("Inspect next"), 2)
    yield Paragraph(ORDER_SENTENCE)
    columns = [Column(_("Crane"), 21, "code"), Column(_("Why it is here"), 44), Column(_("Check first"), 30)]
    yield Table(
        [*columns, Column(_("Chance of a defect"), 11, "number")],
        [
            [crane_cell(each), first(each.causes), first([one.item.name for one in each.checks]), percent(each.risk)]
            for each in cranes
        ],
    )
    notes = [note.text for note in left_out(len(cranes), fleet.to_see_to, _("Inspect next"))]
    if said := joined(*notes, *(map(say, wording.notes(fleet.state.backtest)) if fleet.has_inspections else ())):
        yield Paragraph(said, "note")


def _place(of: CraneState | Inspection) -> str:
    return cell(" · ".join(filter(None, (of.owner, of.location))))


def _alert(crane: CraneState) -> str:
    return f"{crane.alert_date or ''} {cell(crane.alert_verdict_name)}"
