"""Saves and undoes review answers, which give a finding's item or its outcome."""

from typing import Any

from inspections.catalogue.models import Outcome, Phrase, Settlement
from inspections.catalogue.phrases import changed_matches, store_matches
from inspections.catalogue.review.answers import Answers, phrases_like
from inspections.catalogue.store import current_catalogue, current_matcher
from inspections.language.attributes import ATTRIBUTES
from inspections.language.catalogue import Catalogue
from inspections.language.matcher.matching import Match
from inspections.measurements.models import Measurement
from inspections.models import Checklist, Finding, Touched, changing_records
from inspections.models.changes import MOST_TOUCHED
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.database.bulk import MOST_PARAMETERS
from qizhongjixie.messages import Message, Refusal

NO_DEFECT = Outcome.NO_DEFECT.value
OWN_NAME = "own_name"
QUOTED_LENGTH = 120


def choice_of(phrase: Phrase) -> str:
    """The review choice that matches the phrase's current place."""
    return phrase.item or phrase.attribute or OWN_NAME


def settle(phrase: Phrase, choice: str, user: User | None) -> None:
    """`choice` is an item's or attribute's key, `OWN_NAME` or an `Outcome`."""
    with changing_records(saying_what=True) as state:
        answer, before = _answer(phrase, choice, current_catalogue()), _reading_now(phrase)
        Settlement.objects.filter(wording=answer.wording).delete()
        if not answer.outcome:  # placing it overrides an earlier "no defect" answer
            Settlement.objects.filter(wording=phrase.statement, outcome=Outcome.NO_DEFECT).delete()
        answer.example, answer.user = phrase, user
        answer.save()
        _read_again(state.touched, phrase)
        summary = Message("Settled the finding “%(text)s”", text=str(phrase)[:QUOTED_LENGTH])
        audit.record(user, "finding.settle", summary, about=phrase.audit_key, before=before, after=_reading_now(phrase))


def unsettle(phrase: Phrase, user: User | None, *, only_place: bool = False) -> None:
    """Take back the answer that decides this phrase, or with `only_place` the one that places it."""
    with changing_records(saying_what=True) as state:
        answers, before = Answers(), _reading_now(phrase)
        if answer := answers.placing(phrase.keys) if only_place else answers.deciding(phrase.keys):
            answer.delete()
            _read_again(state.touched, phrase, answer.example)
            summary = Message("Undid the answer for “%(text)s”", text=str(phrase)[:QUOTED_LENGTH])
            audit.record(
                user, "finding.unsettle", summary, about=phrase.audit_key, before=before, after=_reading_now(phrase)
            )


def _answer(phrase: Phrase, choice: str, catalogue: Catalogue) -> Settlement:
    if choice in Outcome.values:
        return Settlement(
            wording=phrase.statement, outcome=choice, is_defect=choice in (Outcome.OPEN, Outcome.PUT_RIGHT)
        )
    if item := catalogue.items.get(choice):
        return Settlement(wording=phrase.wording, attribute=item.attribute, item=item.key, is_defect=True)
    if choice in (*ATTRIBUTES, OWN_NAME):
        return Settlement(wording=phrase.wording, attribute="" if choice == OWN_NAME else choice, is_defect=True)
    raise Refusal(Message("Choose an item that is in use, an attribute, no defect, or its own name."))


def _read_again(touched: Touched, *examples: Phrase) -> None:
    readings = changed_matches(phrases_like(examples), current_matcher(), Answers())
    _note_touched(touched, list(readings))
    store_matches(readings)


def _note_touched(touched: Touched, phrase_ids: list[int]) -> None:
    """The records that have these phrases. A form's item, or one that was skipped, also decides others' rates."""
    touched.everything |= (
        len(phrase_ids) > MOST_PARAMETERS
        or Phrase.objects.filter(pk__in=phrase_ids, not_inspected=True).exists()
        or any(map(set(phrase_ids).intersection, Checklist.objects.values_list("phrases", flat=True)))
    )
    for model in () if touched.everything else (Finding, Measurement):
        rows = model.objects.filter(phrase__in=phrase_ids).values_list("inspection", flat=True)
        touched.add(rows[: MOST_TOUCHED + 1])


def _reading_now(phrase: Phrase) -> dict[str, Any]:
    return dict(Phrase.objects.values(*Match._fields).get(pk=phrase.pk))
