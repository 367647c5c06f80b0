"""Closes many defects in one transaction, and undoes such a closing."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models.functions import Coalesce
from django.utils import timezone

from mining.fleet.defects.closing import Confirmation, objection, show_reopened, store_closures
from mining.fleet.defects.states import Defect, Key, look_up
from mining.fleet.models import Closure, CraneState, FleetState, changing_fleet
from mining.letters.models import ClosedDefect, Closing, Reply, ReplyRow
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.database.bulk import in_parts, insert_columns
from qizhongjixie.messages import Message, Refusal

# In one closing, one batch of letters or one reply.
MOST_DEFECTS = 20_000


class Entry(NamedTuple):
    defect: Defect
    word: Confirmation
    evidence: ReplyRow | None = None
    is_accepted: bool = False


class Objections(Refusal):
    def __init__(self, reasons: dict[Key, Message]) -> None:
        key, first = next(iter(reasons.items()))
        super().__init__(
            Message(
                "Nothing was closed, because %(count)s of the defects cannot be. The first is %(defect)s: %(reason)s",
                count=len(reasons),
                defect="/".join(map(str, key)),
                reason=first,
            )
        )
        self.reasons = reasons


def close_defects(keys: Collection[Key], word: Confirmation, user: User | None) -> Closing:
    if not keys:
        raise Refusal(Message("Tick at least one defect."))
    refuse_too_many(len(keys))
    with changing_fleet() as fleet:
        defects = look_up(keys).values()
        if reasons := {defect.key: reason for defect in defects if (reason := objection(defect, word))}:
            raise Objections(reasons)
        closing = store_closing(fleet, [Entry(defect, word) for defect in defects], user)
        summary = Message("Closed defects together (closing %(number)s)", number=closing.pk)
        audit.record(user, "closing.make", summary, after={"defects": closing.defect_count} | word._asdict())
    return closing


def store_closing(
    fleet: FleetState, entries: Sequence[Entry], user: User | None, reply: Reply | None = None
) -> Closing:
    """As `store_closures`. The caller audits it."""
    # A cross and the words that describe it are one defect.
    entries = list({(each.defect.identity, each.defect.phrase): each for each in entries}.values())
    closures = store_closures(fleet, [(each.defect, each.word) for each in entries], user)
    closing = Closing.objects.create(user=user, reply=reply, defect_count=len(entries))
    columns = {
        "closing": closing.pk,
        "inspection": [each.defect.key[0] for each in entries],
        "phrase": [closure.phrase_id for closure in closures],
        "closure": [closure.pk for closure in closures],
        "evidence": [each.evidence and each.evidence.pk for each in entries],
        "is_accepted": [each.is_accepted for each in entries],
    }
    insert_columns(ClosedDefect, columns)
    return closing


def undo_closing(closing: Closing, user: User | None) -> None:
    """Withdraws this closing's closures, except any that were withdrawn and then made again separately."""
    with changing_fleet() as fleet:
        closing.refresh_from_db()
        if closing.undone_at:
            raise Refusal(Message("This closing has been undone already."))
        crane_ids = _crane_ids(closing)
        closures = list(closing.defects.exclude(closure=None).values_list("closure", flat=True))
        for part in in_parts(closures):
            Closure.objects.filter(pk__in=part).delete()
        closing.undone_at = timezone.now()
        closing.save(update_fields=["undone_at"])
        summary = Message("Undid closing %(number)s", number=closing.pk)
        audit.record(user, "closing.undo", summary, before={"defects": len(closures)})
        show_reopened(fleet, crane_ids)


def failed_cranes(crane_ids: Collection[int | None]) -> list[CraneState]:
    """Those of these cranes that still need an inspection to pass them, whatever is closed."""
    parts = in_parts(sorted(filter(None, crane_ids)))
    return [crane for part in parts for crane in CraneState.objects.failed().filter(pk__in=part)]


def failed_cranes_of(closing: Closing) -> list[CraneState]:
    return failed_cranes(_crane_ids(closing))


def refuse_too_many(defects: int) -> None:
    if defects > MOST_DEFECTS:
        message = Message("That is more than %(most)s defects. Take a part of them at a time.", most=MOST_DEFECTS)
        raise Refusal(message)


def _crane_ids(closing: Closing) -> set[int | None]:
    crane = Coalesce("inspection__equipment__merged_into", "inspection__equipment")
    return set(closing.defects.exclude(closure=None).values_list(crane, flat=True))
