"""Storing each distinct finding once, with its place in the catalogue."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from django.db.models import QuerySet

from inspections.catalogue.models import Phrase
from inspections.catalogue.releases import note_this_release
from inspections.catalogue.review.answer_keys import Keys, keys_of
from inspections.catalogue.review.answers import Answers
from inspections.catalogue.store import current_matcher
from inspections.catalogue.typed import FindingReader, Typed
from inspections.language.matcher.matching import Match, Matcher, Reading
from qizhongjixie.database.bulk import in_parts, insert_columns, next_id, read_batches
from qizhongjixie.jobs.progress import SILENT, Progress

_READING_FIELDS = (*Match._fields, "doubt")


class Wordings(FindingReader):
    """Matches findings using the site's catalogue and review answers. An import uses it before taking the lock."""

    def __init__(self) -> None:
        super().__init__(current_matcher())

    def answered(self, finding: Typed) -> Reading:
        """As it would be stored now, with people's answers."""
        reading = self.read(finding)
        return self._answers.over(reading, keys_of(*finding)) if self._answers.all else reading

    @cached_property
    def _answers(self) -> Answers:
        return Answers()

    def if_current(self) -> "Wordings":
        """Returns self, or a new `Wordings` if the catalogue has been edited since."""
        return self if self.matcher is current_matcher() else Wordings()


def stored_ids(findings: Iterable[Typed]) -> dict[Typed, int]:
    """The phrase of each finding that has one."""
    by_key = {finding.key: finding for finding in findings}
    rows = (Phrase.objects.filter(key__in=part).values_list("key", "pk") for part in in_parts(list(by_key)))
    return {by_key[key]: pk for part in rows for key, pk in part}


def phrase_ids(findings: Sequence[Typed], wordings: Wordings, progress: Progress = SILENT) -> list[int]:
    """The phrase of each finding; new ones are matched and stored. Call it inside `changing_records`."""
    note_this_release()
    distinct = dict.fromkeys(findings)
    ids = stored_ids(distinct)
    if new := [finding for finding in distinct if finding not in ids]:
        ids |= _store(new, wordings.if_current(), progress)
    return [ids[finding] for finding in findings]


def changed_matches(
    phrases: QuerySet[Phrase], matcher: Matcher, answers: Answers, progress: Progress = SILENT
) -> dict[int, Reading]:
    """The phrases, by id, whose reading by `matcher` and `answers` differs from the stored one."""
    changed, total, done = {}, phrases.count(), 0
    for batch in read_batches(phrases, [*Typed._fields, *Keys._fields, *_READING_FIELDS]):
        for pk, text, note, clause, section, stated, statement, wording, subject, *stored in batch:
            progress(min(done := done + 1, total) / total)
            reading = Typed(text, note, clause, section, stated).read(matcher)
            reading = answers.over(reading, Keys(statement, wording, subject))
            if _fields_of(reading) != tuple(stored):
                changed[pk] = reading
    return changed


def store_matches(readings: Mapping[int, Reading]) -> None:
    alike = defaultdict(list)
    for pk, reading in readings.items():
        alike[reading].append(pk)
    for reading, ids in alike.items():
        for part in in_parts(ids):
            Phrase.objects.filter(pk__in=part).update(**dict(zip(_READING_FIELDS, _fields_of(reading), strict=True)))


def _fields_of(reading: Reading) -> tuple[str | bool, ...]:
    return (*reading.match, reading.doubt.value)


def _store(new: list[Typed], wordings: Wordings, progress: Progress) -> dict[Typed, int]:
    first_id, answers, rows = next_id(Phrase), Answers(), []
    for number, typed in enumerate(new):
        progress(number / len(new))
        keys = keys_of(*typed)
        rows.append(
            (first_id + number, typed.key, *keys, *typed, *_fields_of(answers.over(wordings.read(typed), keys)))
        )
    fields = ("id", "key", *Keys._fields, *Typed._fields, *_READING_FIELDS)
    insert_columns(Phrase, dict(zip(fields, zip(*rows, strict=True), strict=True)))
    return {typed: pk for pk, typed in enumerate(new, first_id)}
