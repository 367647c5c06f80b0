"""Suggested next steps, which follow from the report's figures, for its author to edit."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from mining.documents.content import Block, Points
from mining.documents.report.signals import StandingOut
from mining.documents.report.subject import Subject
from mining.documents.report.wording import cell, listed
from qizhongjixie.pages.numbers import count

MOST_SIGNALS = 5


def steps_section(subject: Subject, found: StandingOut) -> Iterator[Block]:
    counts = subject.fleet.counts
    of_lists = {
        "major": _("Have the open major hazards put right first (%(count)s)."),
        "failed": _("Find out whether the cranes that failed are still being used (%(count)s)."),
        "overdue": _("Write to the owners about the rectifications that are overdue (%(count)s)."),
        "late": _("Arrange the inspection of the cranes that are late for it (%(count)s)."),
        "never_inspected": _("Look into the cranes that have no statutory inspection on record (%(count)s)."),
        "ungraded": _("Judge the open defects that name no item of the catalogue (%(count)s)."),
    }
    steps = [step % {"count": count(counts[key])} for key, step in of_lists.items() if counts[key]]
    of_cranes = [each for each in found.signals if each.is_adverse and not each.names_an_inspector]
    of_inspections = [each for each in found.signals if each not in of_cranes]
    for signals, step in (
        (of_cranes, _("Consider a campaign of inspections for: %(signals)s.")),
        (of_inspections, _("Go over a sample of the inspections behind: %(signals)s.")),
    ):
        if signals:
            steps.append(step % {"signals": listed([cell(each.title) for each in signals[:MOST_SIGNALS]])})
    if steps:
        yield subject.of_today()
        yield Points(steps, numbered=True)
