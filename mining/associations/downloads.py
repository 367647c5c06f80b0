"""Rules, comparisons and the inspections behind a rule, as whole tables: headings and rows."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from inspections.models import Inspection
from mining.associations.models import KEPT, WITHIN_NAMES, AssociationRule, AssociationRun, Comparison, Mark
from mining.associations.sentences import sentence, within_heading
from qizhongjixie.database.bulk import in_parts

if TYPE_CHECKING:
    from mining.associations.evidence import Rows


class DownloadTable(NamedTuple):
    headings: Sequence[str]
    rows: Iterator[Sequence[Any]]


def rule_table(run: AssociationRun, rules: QuerySet[AssociationRule]) -> DownloadTable:
    from mining.associations.evidence import load_evidence

    kinds = load_evidence(run.evidence.name).names
    groupings = [kind.removeprefix(KEPT) for kind in kinds if kind.startswith(KEPT)]
    # Release 1.0.0 tested neither.
    groupings += ["age", "year"] if "age" in kinds else []
    marks = {mark.rule_key: (mark.get_status_display(), mark.note) for mark in Mark.objects.all()}
    columns: dict[str, Callable[[AssociationRule], Any]] = {
        _("If this is found"): lambda rule: rule.antecedent_name,
        _("Then also this"): lambda rule: rule.consequent_item.name,
        _("In words"): sentence,
        _("Standing"): lambda rule: rule.get_standing_display(),
        _("Inspections with both sides"): lambda rule: rule.count,
        _("Tested inspections with the “if” side"): lambda rule: rule.tested_antecedent,
        _("Tested inspections with the “then” side"): lambda rule: rule.tested_consequent,
        _("Tested inspections"): lambda rule: rule.tested,
        _("Confidence, of tested inspections"): lambda rule: rule.tested_confidence,
        _("Lift, of tested inspections"): lambda rule: rule.tested_lift,
        _("Support, of all inspections"): lambda rule: rule.support,
        _("Confidence, of all inspections"): lambda rule: rule.confidence,
        _("Lift, of all inspections"): lambda rule: rule.lift,
        _("Corrected p"): lambda rule: rule.p_value,
        _("Within crane types"): lambda rule: rule.get_within_type_display(),
        _("Within owners"): lambda rule: rule.get_within_owner_display(),
        _("Manager's mark"): lambda rule: marks.get(rule.key, ("", ""))[0],
        _("Note"): lambda rule: marks.get(rule.key, ("", ""))[1],
        **{within_heading(grouping): partial(_within, grouping) for grouping in groupings},
    }
    return DownloadTable(list(columns), ([cell(rule) for cell in columns.values()] for rule in rules.iterator()))


def _within(grouping: str, rule: AssociationRule) -> str:
    return str(WITHIN_NAMES.get(rule.within_groups.get(grouping), ""))


def inspection_table(ids: "Rows") -> DownloadTable:
    """Each row begins with the inspection's id, which has no heading."""
    fields = ("report_no", "date", "equipment_code", "equipment_type", "owner", "maker", "verdict_text")
    headings = [str(Inspection._meta.get_field(name).verbose_name).capitalize() for name in fields]  # type: ignore[union-attr]

    def rows() -> Iterator[Sequence[Any]]:
        for part in in_parts(ids[0 : len(ids)]):
            found = Inspection.objects.filter(pk__in=part).values_list(
                "pk", *fields, "upload__name", "file", "sheet", "row"
            )
            by_id = {
                pk: (pk, *rest, f"{upload}/{file}" if file else upload, sheet, row)
                for pk, *rest, upload, file, sheet, row in found
            }
            yield from map(by_id.__getitem__, part)

    return DownloadTable([*headings, _("File"), _("Sheet"), _("Row")], rows())


def comparison_table(comparison: Comparison) -> DownloadTable:
    figures = [
        _("Inspections with both sides"),
        _("Tested inspections with the “if” side"),
        _("Tested inspections with the “then” side"),
        _("Tested inspections"),
    ]
    sides = [f"{side}: {figure}" for side in (comparison.first_name, comparison.second_name) for figure in figures]
    rows = ([row.name, str(row.change_name), *row.tallies[0], *row.tallies[1]] for row in comparison.rows())
    return DownloadTable([_("Rule"), _("What changed"), *sides], rows)
