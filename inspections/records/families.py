"""Families group the kinds of record for lists and counts: statutory inspections and self-checks are one family."""

from collections import Counter
from collections.abc import Mapping

from django.utils.translation import ngettext

from inspections.language.record_kinds import RecordKind
from qizhongjixie.pages.numbers import count

INSPECTION, MIXED = "inspection", "mixed"
INSPECTION_KINDS = (RecordKind.STATUTORY.value, RecordKind.SELF_CHECK.value)
FAMILIES = (INSPECTION, RecordKind.BREAKDOWN.value, RecordKind.MEASUREMENT.value, RecordKind.REGISTER.value)


def family_of(kind: str) -> str:
    return INSPECTION if kind in INSPECTION_KINDS else kind


def kinds_of(family: str) -> tuple[str, ...]:
    return INSPECTION_KINDS if family == INSPECTION else (family,)


def by_family(kinds: Mapping[str, int]) -> dict[str, int]:
    """Counts by kind as counts by family, in their usual order and without those of 0."""
    totals: Counter[str] = Counter()
    for kind, number in kinds.items():
        totals[family_of(kind)] += number
    return {family: totals[family] for family in FAMILIES if totals[family]}


def one_family(kinds: Mapping[str, int]) -> str:
    families = by_family(kinds)
    return MIXED if len(families) > 1 else next(iter(families), INSPECTION)


def counted(number: int, family: str) -> str:
    words = {
        INSPECTION: ngettext("%(total)s inspection", "%(total)s inspections", number),
        RecordKind.BREAKDOWN: ngettext("%(total)s breakdown", "%(total)s breakdowns", number),
        RecordKind.MEASUREMENT: ngettext("%(total)s measurement", "%(total)s measurements", number),
        RecordKind.REGISTER: ngettext("%(total)s crane", "%(total)s cranes", number),
        MIXED: ngettext("%(total)s record", "%(total)s records", number),
    }
    return words[family] % {"total": count(number)}


def counted_as_stored(number: int, family: str) -> str:
    words = {
        INSPECTION: ngettext("%(total)s stored inspection", "%(total)s stored inspections", number),
        RecordKind.BREAKDOWN: ngettext("%(total)s stored breakdown", "%(total)s stored breakdowns", number),
        RecordKind.MEASUREMENT: ngettext("%(total)s stored measurement", "%(total)s stored measurements", number),
        RecordKind.REGISTER: ngettext("%(total)s row of the register", "%(total)s rows of the register", number),
        MIXED: ngettext("%(total)s stored record", "%(total)s stored records", number),
    }
    return words[family] % {"total": count(number)}


def all_counted(kinds: Mapping[str, int]) -> str:
    return ", ".join(counted(number, family) for family, number in by_family(kinds).items())
