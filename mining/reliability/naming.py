"""Names and sentences for stored rows, which keep only ids."""

from collections.abc import Iterable, Sequence
from typing import Any

from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem, item_of
from mining.fleet.labels import Check, Reason, cranes_by_id, items_of, with_cranes
from mining.forecast.breakdown_wording import reason_sentence
from mining.reliability.models import Case, CraneReliability, Group, Precursor
from qizhongjixie.translations import say


def described(rows: Iterable[CraneReliability]) -> Sequence[CraneReliability]:
    """Each is given its `crane`, `why` its risk is what it is, and its `likeliest` parts."""
    rows = list(rows)
    cranes = cranes_by_id(row.pk for row in rows)
    items = items_of(phrase for row in rows for phrase, _ in row.parts)
    for row in rows:
        row.crane = cranes[row.pk]
        row.why = [Reason(say(reason_sentence(reason)), reason[1]) for reason in row.reasons]
        row.likeliest = [Check(items[phrase], times) for phrase, times in row.parts]
    return rows


def with_parts(groups: Iterable[Group]) -> Sequence[Group]:
    """Each given its `item`, from one reading of the catalogue."""
    groups, catalogue = list(groups), current_catalogue()
    for group in groups:
        group.item = group.phrase and item_of(group.phrase, catalogue)
    return groups


def with_items(rules: Iterable[Precursor]) -> Sequence[Precursor]:
    """Each given its two items, from one reading of the catalogue."""
    rules, catalogue = list(rules), current_catalogue()
    for rule in rules:
        rule.first_item, rule.then_item = item_of(rule.first, catalogue), item_of(rule.then, catalogue)
    return rules


def with_texts(cases: Iterable[Case]) -> Sequence[Case]:
    """Cases from `listings.cases_of`, each given its `crane`, and what its two records say."""
    cases, catalogue = with_cranes(cases), current_catalogue()

    def as_written(record: Any, item: FoundItem | None) -> str:
        """A record's text: all of a breakdown's, or an inspection's findings of this item."""
        if record.part or record.description:
            return " · ".join(filter(None, (record.part, record.description, record.action)))
        phrases = (finding.phrase for finding in record.defects)
        return "; ".join(str(phrase) for phrase in phrases if not item or item_of(phrase, catalogue).key == item.key)

    for case in cases:
        case.first_text = as_written(case.first, case.precursor and case.precursor.first_item)
        case.then_text = as_written(case.then, case.precursor and case.precursor.then_item) if case.then else ""
    return cases
