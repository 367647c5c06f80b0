"""The report's sections, in order."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from mining.documents.content import Block, Document, Heading, PageBreak, Part
from mining.documents.report.actions import action_lists
from mining.documents.report.basis import basis_section
from mining.documents.report.groups import groups_section
from mining.documents.report.inspectors import inspectors_section
from mining.documents.report.items import further_items, items_section
from mining.documents.report.reliability import reliability_section
from mining.documents.report.rules import rules_section
from mining.documents.report.signals import signals_section, standing_out
from mining.documents.report.steps import steps_section
from mining.documents.report.subject import Subject
from mining.documents.report.summary import summary
from mining.documents.report.trend import periods_table
from mining.documents.report.wording import in_chinese
from mining.fleet.rates.scope import Scope
from mining.fleet.rates.table import current_table
from mining.fleet.refresh.freshness import Fleet
from qizhongjixie.accounts.models import User


def describe_report(fleet: Fleet, scope: Scope, user: User | None) -> Document:
    """In the active language. A section with nothing to say is left out."""
    subject = Subject(fleet.within(scope.group), current_table(), scope, user)
    title, found, inspected = _("Crane inspection analysis"), standing_out(subject), fleet.has_inspections
    body: dict[str, Iterable[Block]] = {
        _("What stands out"): signals_section(subject, found) if inspected else (),
        _("Inspectors"): inspectors_section(subject) if found.is_current else (),
        _("Verdicts and defects"): items_section(subject),
        _("Groups of cranes"): groups_section(subject),
        _("Defects that go together"): rules_section(subject) if inspected else (),
        _("Reliability and wear"): reliability_section(subject),
        _("Suggested next steps"): steps_section(subject, found),
    }
    appendices: dict[str, Iterable[Block]] = {
        _("Open and due today"): action_lists(subject),
        _("Further tables"): [*periods_table(subject), *further_items(subject)],
        _("Data, settings and limits"): basis_section(subject),
    }
    numbers = [f"{n}、" for n in "一二三四五六七八九十"] if in_chinese() else [f"{n}. " for n in range(1, 11)]
    letters = [_("Appendix %(letter)s:") % {"letter": letter} + " " for letter in "ABCDEF"]
    blocks = summary(subject, title, found)
    for sections, marks in ((body, numbers), (appendices, letters)):
        if written := list(_numbered(sections, marks)):
            blocks += [PageBreak(), *written]
    return Document(f"{title} · {subject.period_name} · {subject.group_name}", [Part(blocks)])


def _numbered(sections: dict[str, Iterable[Block]], marks: list[str]) -> Iterator[Block]:
    filled = [(name, blocks) for name, section in sections.items() if (blocks := list(section))]
    for mark, (name, blocks) in zip(marks[: len(filled)], filled, strict=True):
        yield Heading(mark + name)
        yield from blocks
