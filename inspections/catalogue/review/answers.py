"""Applies the answers from the review queue on top of the matcher's reading."""

from collections.abc import Iterable

from django.db.models import F, Q, QuerySet

from inspections.catalogue.models import Outcome, Phrase, Settlement
from inspections.catalogue.review.answer_keys import NO_SUBJECT, Keys
from inspections.language.matcher.matching import Match, Reading
from inspections.language.matcher.qualifiers import ABOUT_A_REPAIR, Doubt


class Answers:
    """A snapshot of all the review answers.

    One that places a finding holds for its wording and, unless that has an answer of its own, under any section. One
    that gives an outcome holds only for the same statement: 3Ω may be no defect where 300Ω is one.
    """

    def __init__(self) -> None:
        self.all = list(Settlement.objects.annotate(subject=F("example__subject")).order_by("pk"))
        self._by_key = {answer.wording: answer for answer in self.all}
        self._by_subject = {answer.subject: answer for answer in self.all if answer.attribute and not answer.outcome}
        self._by_subject.pop(NO_SUBJECT, None)

    def placing(self, keys: Keys) -> Settlement | None:
        return self._by_key.get(keys.wording) or self._by_subject.get(keys.subject)

    def deciding(self, keys: Keys) -> Settlement | None:
        """The answer that takes priority: one about this exact statement, or else the one that places it."""
        return self._by_key.get(keys.statement) or self.placing(keys)

    def over(self, reading: Reading, keys: Keys) -> Reading:
        """Applies the answers to `reading`. No answer can turn "not inspected" into evidence of an inspection."""
        (attribute, item, is_defect, rectified, not_inspected), doubt = reading
        if placing := self.placing(keys):
            attribute, item, is_defect = placing.attribute, placing.item, True
            doubt = doubt if doubt in ABOUT_A_REPAIR else Doubt.NONE
        if answer := self._by_key.get(keys.statement):
            if answer.outcome == Outcome.NOT_INSPECTED or (answer.outcome == Outcome.NO_DEFECT and not_inspected):
                return Reading(Match(attribute, item, is_defect=False, rectified=False, not_inspected=True), Doubt.NONE)
            if answer.outcome == Outcome.NO_DEFECT:
                return Reading(Match("", "", is_defect=False, rectified=False), Doubt.NONE)
            is_defect, rectified = True, answer.outcome == Outcome.PUT_RIGHT
            doubt = Doubt.NONE if attribute or placing else Doubt.UNPLACED
        return Reading(Match(attribute, item, is_defect, rectified, not_inspected), doubt)

    def differing_from(self, other: "Answers") -> list[Phrase]:
        """An example of each answer that only one of the two has."""
        mine, theirs = ({(answer.pk, answer.example_id) for answer in each.all} for each in (self, other))
        return list(Phrase.objects.filter(pk__in=[example for _, example in mine ^ theirs]))


def phrases_like(examples: Iterable[Phrase]) -> QuerySet[Phrase]:
    """The phrases that an answer about one of these examples could apply to."""
    keys = [example.keys for example in examples]
    subjects = {each.subject for each in keys} - {NO_SUBJECT}
    return Phrase.objects.filter(
        Q(statement__in=[each.statement for each in keys])
        | Q(wording__in=[each.wording for each in keys])
        | Q(subject__in=subjects)
    )
