"""Chooses among the ways to read a sheet. If two pass the audit with different records, the user is asked."""

from inspections.reader.answers import SheetAnswers
from inspections.reader.audit.checks import audit
from inspections.reader.candidates import Candidate
from inspections.reader.context import Context
from inspections.reader.executor.applying import apply
from inspections.reader.records import Records
from inspections.tabular.questions import Obstacles
from qizhongjixie.messages import Message


def choose(rivals: list[Candidate], context: Context, obstacles: Obstacles[SheetAnswers]) -> Candidate:
    """The likeliest candidate that passes the audit or, if none does, the likeliest of all."""
    rivals = [each for each in rivals if each.plans] or rivals[:1]
    if len(rivals) == 1:
        return rivals[0]
    outcomes = [apply(candidate, context) for candidate in rivals]
    first, *others = [
        outcome for outcome in outcomes if not audit(outcome, context, Obstacles(SheetAnswers))
    ] or outcomes[:1]
    if differing := [other for other in others if not _are_equal(first.records, other.records)]:
        layouts = dict.fromkeys(plan.layout.value for each in (first, *differing) for plan in each.candidate.plans)
        text = Message(
            "This sheet can be read in two ways, which give %(first)s or %(second)s inspections. Which is its layout?",
            first=len(first.records.inspections),
            second=len(differing[0].records.inspections),
        )
        obstacles.ask_one_of("layout", text, [context.book.sheet_place(first.candidate.sheets[0])], among=layouts)
    return first.candidate


def _are_equal(one: Records, other: Records) -> bool:
    return one.inspections.equals(other.inspections) and one.findings.equals(other.findings)
