"""Inspections as rows for download. It builds no model instances, which would take five times as long."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem, item_of
from inspections.language.attributes import ATTRIBUTE_NAMES, State
from inspections.language.record_kinds import RECORD_KIND_NAMES, STATUTORY, kinds_in_cell
from inspections.models import Checklist, Finding, Inspection, Upload
from inspections.records.describing import FACTS, STATE_NAMES, label_of, tested_states
from inspections.records.downloads.group_columns import GroupColumns
from inspections.records.downloads.measured_columns import MeasuredColumns
from qizhongjixie.database.bulk import in_parts, read_batches
from qizhongjixie.translations import say

# Without a column for each, an attribute that nobody tested would look like one that had no defect.
SKIPPED = (State.NOT_APPLICABLE, State.NOT_TESTED)
KIND = FACTS.index("kind")


class Defect(NamedTuple):
    item: FoundItem
    name: str
    wording: str
    # False for a note that something was not inspected, of which only the wording is given.
    is_defect: bool


def table_of(
    inspections: QuerySet[Inspection], *, with_inspector: bool = False
) -> tuple[list[Any], Iterator[list[Any]]]:
    measured, groups = MeasuredColumns(inspections), GroupColumns(with_inspector=with_inspector)
    return _headings(measured, groups), _rows(inspections, measured, groups)


def _headings(measured: MeasuredColumns, groups: GroupColumns) -> list[Any]:
    found = [*map(STATE_NAMES.get, SKIPPED), _("Defects"), _("Inspector's wording")]
    facts = [*map(label_of, FACTS), _("Kind of record"), *groups.headings]
    return [*facts, *found, *measured.headings, _("File"), _("Sheet"), _("Row")]


def _rows(inspections: QuerySet[Inspection], measured: MeasuredColumns, groups: GroupColumns) -> Iterator[list[Any]]:
    skipped_in = _skipped_attributes()
    kinds = {kind: say(name) for kind, name in RECORD_KIND_NAMES.items()}
    fields = [*FACTS, "record_kind", "results", "checklist", "item_results", "file", "upload", "sheet", "row"]
    for batch in read_batches(inspections, [*fields, "group_ids"]):
        # Not by a join, after which MySQL would sort the rest of the table for each batch.
        files = dict(Upload.objects.values_list("pk", "name"))
        ids = [row[0] for row in batch]
        defects, values = defects_of(ids), measured.cells(ids)
        grouped = groups.cells([row[-1] for row in batch])
        for pk, *facts, kind, results, checklist, item_results, member, upload, sheet, row, group_ids in batch:
            found = [each for each in defects[pk] if each.is_defect]
            facts[KIND] = _naming_its_kind(facts[KIND], kind, kinds[kind])
            skipped = skipped_in(results, checklist, item_results, frozenset(each.item.attribute for each in found))
            wording = "; ".join(each.wording for each in defects[pk] if each.wording)
            source = (member or files[upload], sheet, row)
            yield [*facts, kinds[kind], *grouped[group_ids], *skipped, _names(found), wording, *values[pk], *source]


def _naming_its_kind(text: str, kind: str, name: str) -> str:
    """Words the kind of inspection so that a self-check, if uploaded again, is not read as a statutory one."""
    named = kinds_in_cell(text)
    if (named or STATUTORY) == {kind}:
        return text
    return f"{text} ({name})" if text and len(named) != 1 else name


def _skipped_attributes() -> Callable[..., list[str]]:
    """A function that names an inspection's attributes in each `SKIPPED` state. Most rows are alike in these."""

    @cache
    def items_of(checklist: int) -> list[Phrase]:
        ids = Checklist.objects.get(pk=checklist).phrases
        return list(map(Phrase.objects.in_bulk(ids).__getitem__, ids))

    @lru_cache(maxsize=10_000)
    def states_of(results: str, checklist: int | None, item_results: str) -> dict[str, State]:
        items = items_of(checklist) if checklist else []
        return tested_states(results, list(zip(items, map(State, item_results), strict=True)))

    @lru_cache(maxsize=10_000)
    def skipped_in(results: str, checklist: int | None, item_results: str, failed: frozenset[str]) -> list[str]:
        # A failed item was tested, as a passed one was.
        states = states_of(results, checklist, item_results.replace(State.FAIL, State.PASS))
        names = {key: name for key, name in ATTRIBUTE_NAMES.items() if key not in failed}
        return ["; ".join(say(name) for key, name in names.items() if states[key] == state) for state in SKIPPED]

    return skipped_in


def defects_of(ids: list[int]) -> dict[int, list[Defect]]:
    """Defects by inspection id. Filtering again would miss those of an inspection corrected in the meantime."""
    findings = Finding.objects.values_list("pk", "inspection", "phrase", "status")
    found = sorted(finding for part in in_parts(ids) for finding in findings.filter(_at_least(part)))
    catalogue, described = current_catalogue(), {}
    for part in in_parts(list({phrase for _pk, _inspection, phrase, _status in found})):
        for phrase in Phrase.objects.filter(Q(is_defect=True) | Q(not_inspected=True), pk__in=part):
            item = item_of(phrase, catalogue)
            described[phrase.pk] = Defect(item, item.name, _wording(phrase), phrase.is_defect)
    defects: dict[int, list[Defect]] = defaultdict(list)
    for _pk, inspection, phrase_id, status in found:
        if defect := described.get(phrase_id):
            wording = f"{defect.wording or defect.name} [{status}]" if status else defect.wording
            defects[inspection].append(defect._replace(wording=wording))
    return defects


def _wording(phrase: Phrase) -> str:
    return " ".join(filter(None, (phrase.clause, phrase.text, phrase.note and f"({phrase.note})")))


def _names(defects: list[Defect]) -> str:
    """Each item once. A cross under an attribute is left out where an item of that attribute describes it."""
    described = {defect.item.attribute for defect in defects if defect.item.is_named}
    names = {each.item: each.name for each in defects if each.item.is_named or each.item.attribute not in described}
    return "; ".join(names.values())


def _at_least(ids: Sequence[int]) -> Q:
    """The findings of these ascending ids. Where they lie close together, a range is quicker than a list."""
    if ids[-1] - ids[0] < 3 * len(ids):
        return Q(inspection__gte=ids[0], inspection__lte=ids[-1])
    return Q(inspection__in=ids)
