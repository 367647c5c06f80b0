"""Managers' marks on rules. A mark is never replaced by someone who has not seen it."""

from django.db import IntegrityError, transaction
from django.utils import timezone

from mining.associations.models import AssociationRule, Mark
from mining.fingerprints import fingerprint_of
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.stale import Shared
from qizhongjixie.messages import Message, Refusal

VERSION_LENGTH = 16


class MarkChanged(Refusal):
    """Someone else changed the mark. `mark` is the current one, or None if it was removed."""

    def __init__(self, mark: Mark | None) -> None:
        message = Message("Nothing was saved, as someone has meanwhile taken this rule's mark away.")
        if mark:
            message = Message(
                "Nothing was saved, as it would replace a mark by %(name)s that you may not have seen.",
                name=str(mark.user),
            )
        super().__init__(message)
        self.mark = mark


def version_of(mark: Mark | None) -> str:
    """A token for the mark as it is now. An API client sends it back to show that it has seen the mark."""
    return fingerprint_of(_said(mark))[:VERSION_LENGTH]


def shared_mark(rule: AssociationRule) -> Shared:
    marks = Mark.objects.filter(rule_key=rule.key)
    return Shared(f"mark:{rule.key}", lambda: _said(marks.first()) or {"status": ""}, marks.select_for_update().first)


def mark_rule(user: User, rule: AssociationRule, status: str, note: str = "", version: str = "") -> None:
    """An empty status takes the mark away. `version` is that of the mark which the user saw.

    Without one, anything may be replaced but another person's note.
    """
    try:
        _mark(user, rule, status, note, version)
    except IntegrityError:
        # There was no row to lock, and someone else's first mark came at the same moment.
        _mark(user, rule, status, note, version)


@transaction.atomic
def _mark(user: User, rule: AssociationRule, status: str, note: str, version: str) -> None:
    marks = Mark.objects.filter(rule_key=rule.key)
    mark = marks.select_for_update().first()
    before, after = _said(mark), {"status": status, "note": note} if status else None
    if after == before:
        return
    erases_anothers_note = mark and mark.user_id != user.pk and mark.note and not (status and note == mark.note)
    if (version != version_of(mark)) if version else erases_anothers_note:
        raise MarkChanged(mark)
    if not after:
        marks.delete()
    elif mark:
        marks.update(**after, user=user, marked_at=timezone.now())
    else:
        Mark.objects.create(rule_key=rule.key, user=user, **after)
    summary = Message("Changed the mark on the rule %(rule)s", rule=str(rule))
    audit.record(user, "rule.mark", summary, about=f"mark:{rule.key}", before=before, after=after)


def _said(mark: Mark | None) -> dict[str, str] | None:
    return {"status": mark.status, "note": mark.note} if mark else None
