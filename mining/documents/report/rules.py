"""The trusted rules of the whole fleet's own analysis, each counted again in the period and group."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from mining.analysis.current import current_analysis
from mining.associations.models import AssociationRule
from mining.associations.sentences import Described, trusted_sentences
from mining.documents.content import Block, Column, Paragraph, Points, Table
from mining.documents.report.subject import Subject, of_all_records
from mining.documents.report.wording import cell, found_of, joined
from mining.fleet.rates.comparable import recording_of
from mining.preprocessing.options import Level
from qizhongjixie.pages.numbers import count, percent
from qizhongjixie.translations import say

MOST_RULES = 8


def rules_section(subject: Subject) -> Iterator[Block]:
    analysis = current_analysis(hurry=True)
    if not analysis.is_current:
        waiting = _(
            "The latest records have not been mined for rules yet, so none are shown. Make the report again when the "
            "fleet's analysis has finished."
        )
        yield Paragraph(waiting, "warning")
        return
    if not (run := analysis.rules):
        refusal = analysis.refusals.get("rules")
        yield Paragraph(joined(_("The records could not be mined for rules."), say(refusal) if refusal else ""))
        return
    yield of_all_records()
    rules = trusted_sentences(run, MOST_RULES)
    if not rules:
        yield Paragraph(_("The latest mining found no rule that can be trusted."))
    elif subject.scope.is_everything:
        yield Points([_worded(subject, rule) for rule in rules])
    else:
        columns = [Column(_("Rule, in the whole fleet"), 4), Column(_("In this period and group"), 1.3, "number")]
        yield Table(columns, [[_worded(subject, rule), _in_scope(subject, rule.rule)] for rule in rules])
    support, confidence = run.settings.thresholds.percents
    basis = _(
        "From the whole fleet's own analysis of %(inspections)s inspections, with support of at least %(support)s%% "
        "and confidence of at least %(confidence)s%%."
    ) % {"inspections": count(run.dataset.inspections), "support": support, "confidence": confidence}
    shown = _(
        "Shown: %(shown)s of its %(rules)s rules, the most telling of those that are significant after correction and "
        "were not dismissed. All are under “Association rules”."
    ) % {"shown": len(rules), "rules": count(run.rule_count)}
    yield Paragraph(joined(basis, shown if rules else ""), "note")


def _worded(subject: Subject, rule: Described) -> str:
    if not rule.mark:
        return rule.text
    # A group's report leaves out the manager's note, which could name another owner.
    note = "" if subject.scope.group else cell(rule.mark.note)
    return f"{rule.text} ({f'{rule.mark} {note}'.rstrip()})"


def _in_scope(subject: Subject, rule: AssociationRule) -> str:
    """Of the inspections that found its first items and tested its last, how many found that too."""
    table, items = subject.table, [*rule.antecedent_items, rule.consequent_item]
    if rule.run.level == Level.ITEM and not all(item.is_named for item in items):
        return "—"
    rows = subject.rows
    for item in items[:-1]:
        rows = rows & table.outcome(item.key).found
    found, tested = recording_of(table).by_form(items[-1].key).among(rows).counts
    return f"{found_of(found, tested)} ({percent(found / tested)})" if tested else "—"
