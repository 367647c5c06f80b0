"""Groups stored phrases by wording for the review queue, the commonest first."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from django.db.models import Case, F, QuerySet, When, prefetch_related_objects

from inspections.catalogue.models import Phrase, Settlement
from inspections.catalogue.review.answer_keys import Keys
from inspections.catalogue.review.answers import Answers, phrases_like
from inspections.catalogue.store import current_matcher
from inspections.language.catalogue import Item
from inspections.language.matcher.qualifiers import ABOUT_NO_PART, ABOUT_WORDS, Doubt
from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection, RecordsState
from qizhongjixie.version_cache import remembered

# The lists that are kept. One takes 32 bytes for each wording.
MOST_REMEMBERED = 6


class Among(Enum):
    """Which kinds of record to count findings in. Breakdowns are not open defects, so they need no review."""

    ALL = tuple(RecordKind)
    BREAKDOWNS = (RecordKind.BREAKDOWN,)
    INSPECTIONS = tuple(kind for kind in RecordKind if kind != RecordKind.BREAKDOWN)


class Tally(NamedTuple):
    """A wording's count in current inspections, its commonest phrase, and the last inspection with that phrase."""

    findings: int
    phrases: int
    phrase_id: int
    inspection_id: int


@dataclass(frozen=True)
class Tallies(Sequence[Tally]):
    """A sequence of `Tally`, held in an array because there can be nearly as many as findings."""

    rows: Any

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, at: Any) -> Any:
        return Tallies(self.rows[at]) if isinstance(at, slice) else Tally(*self.rows[at].tolist())

    @property
    def findings(self) -> int:
        return int(self.rows[:, 0].sum())


@dataclass(frozen=True)
class Group:
    phrase: Phrase
    findings: int
    other_spellings: int
    inspection: Inspection | None
    settlement: Settlement | None
    suggestions: list[Item]
    unknown_words: list[str]

    @property
    def is_of_a_breakdown(self) -> bool:
        return self.inspection is not None and self.inspection.record_kind == RecordKind.BREAKDOWN


def waiting_phrases() -> QuerySet[Phrase]:
    return Phrase.objects.exclude(doubt=Doubt.NONE.value)


def phrases_without_an_item() -> QuerySet[Phrase]:
    """Defect phrases with no item and no review answer. Breakdowns with one are counted under its own text."""
    unplaced = Phrase.objects.filter(item="", is_defect=True).exclude(text="")
    return unplaced.exclude(wording__in=Settlement.objects.values("wording"))


def tallies(phrases: QuerySet[Phrase], *, by: str = "", among: Among = Among.ALL) -> Tallies:
    """A tally for each value of `by`, or else for the phrases that are read alike and would take one answer.

    Phrases that no current inspection has are left out.
    """
    import numpy as np

    from inspections.catalogue.review.phrase_counts import tallied

    together = When(doubt__in=[Doubt.NONE.value, Doubt.UNPLACED.value], is_defect=True, rectified=False, then="wording")
    chosen = phrases.values_list("pk", F(by) if by else Case(together, default="statement"))

    def count() -> np.ndarray:
        ids, groups = np.array(list(chosen), dtype=np.int64).reshape(-1, 2).T
        return tallied(ids, groups, among.value)

    key = (phrases.query.is_empty() or chosen.query.sql_with_params(), among.name)
    return Tallies(remembered("tallies of phrases", RecordsState.now().version, key, count, MOST_REMEMBERED))


def settled_tallies(settlements: Sequence[Settlement]) -> list[Tally]:
    """In the order given. An answer stays listed when its findings are withdrawn, as it holds for future ones."""
    import numpy as np

    from inspections.catalogue.review.phrase_counts import uses_of

    answers, examples = Answers(), [settlement.example for settlement in settlements]
    alike = phrases_like(examples)
    keys = {pk: Keys(*fields) for pk, *fields in alike.values_list("pk", *Keys._fields)}
    findings, last = uses_of(np.array(list(keys), dtype=np.int64), Among.ALL.value)
    uses = dict(zip(keys, zip(findings.tolist(), last.tolist(), strict=True), strict=True))
    held: dict[int, list[int]] = {}
    for pk in (pk for pk in keys if uses[pk][0]):
        for answer in {answers.placing(keys[pk]), answers.deciding(keys[pk])}:
            held.setdefault(answer.pk if answer else 0, []).append(pk)
    return [
        Tally(sum(uses[pk][0] for pk in ids), max(len(ids), 1), example.pk, uses[example.pk][1])
        for ids, example in zip((held.get(answer.pk, []) for answer in settlements), examples, strict=True)
    ]


def described(page: Sequence[Tally], *, suggest: bool = False, answered: Sequence[Settlement] = ()) -> list[Group]:
    """`answered` has the answer to show beside each, in place of the one that decides it."""
    by_id = Phrase.objects.in_bulk([tally.phrase_id for tally in page])
    phrases = [by_id[tally.phrase_id] for tally in page]
    inspections = Inspection.objects.in_bulk([tally.inspection_id for tally in page])
    answers, matcher = Answers(), current_matcher()
    settlements: Sequence[Settlement | None] = answered or [answers.deciding(phrase.keys) for phrase in phrases]
    prefetch_related_objects(list(filter(None, settlements)), "user")
    return [
        Group(
            phrase,
            tally.findings,
            tally.phrases - 1,
            inspections.get(tally.inspection_id),
            settlement,
            matcher.suggest(f"{phrase.text} {phrase.note}") if suggest and phrase.doubt not in ABOUT_NO_PART else [],
            matcher.unknown_words(f"{phrase.text} {phrase.note}") if phrase.doubt in ABOUT_WORDS else [],
        )
        for tally, phrase, settlement in zip(page, phrases, settlements, strict=True)
    ]
