"""Storing a batch of letters, and deleting one."""

from collections.abc import Iterator
from datetime import date
from typing import Any
from uuid import UUID

from django.utils import translation
from django.utils.translation import gettext as _

from mining.fleet.defects.states import Key
from mining.fleet.labels import with_items
from mining.fleet.models import OpenDefect, changing_fleet
from mining.fleet.rates.scope import Scope
from mining.fleet.refresh.freshness import current_fleet
from mining.letters import tasks
from mining.letters.choosing import Choice, choose_among
from mining.letters.crane_names import CraneNames
from mining.letters.models import Batch, Letter, Line, ReplyRow
from mining.letters.references import new_reference
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.database.bulk import MOST_PARAMETERS, in_parts, next_id
from qizhongjixie.files.storage import delete_on_commit
from qizhongjixie.jobs.models import Job, Queue
from qizhongjixie.messages import Message, Refusal

# A batch of up to this many defects is drawn in a few seconds, and so need not wait behind long jobs.
FEW_DEFECTS = 300


def make_batch(scope: Scope, show: str, user: User | None, *, token: UUID, stamp: str = "", **details: Any) -> Batch:
    """Store the letters, and ask for their files. `details` are fields of `Batch`, and `stamp` is the preview's."""
    current_fleet()  # before the lock, which a refresh takes itself
    with changing_fleet() as fleet:
        if made := Batch.objects.filter(token=token).first():
            return made
        choice = choose_among(fleet, scope, show)
        if not choice.defects:
            raise Refusal(Message("No open defect matches, so there is no letter to write."))
        if stamp and stamp != choice.stamp:
            raise Refusal(Message("The open defects have changed since the preview. Check it again."))
        counts = {"letter_count": choice.letters, "defect_count": choice.defects, "without_owner": choice.without_owner}
        batch = Batch.objects.create(
            token=token, user=user, parameters=scope.parameters(), show=show, **counts, **details
        )
        with translation.override(batch.language):
            _store_letters(batch, choice)
        summary = Message("Wrote rectification letters (batch %(number)s)", number=batch.pk)
        audit.record(user, "letters.make", summary, after=_audited(batch))
        ask_for_files(batch, user)
    return batch


def ask_for_files(batch: Batch, user: User | None) -> Job:
    if not batch.job or batch.job.is_finished:
        title = Message("Draw the letters of batch %(number)s", number=batch.pk)
        queue = Queue.SHORT if batch.defect_count <= FEW_DEFECTS else Queue.LONG
        batch.job = tasks.draw_letters.enqueue(user, title, queue=queue, batch_id=batch.pk)
        Batch.objects.filter(pk=batch.pk).update(job=batch.job)
    return batch.job


def delete_batch(batch: Batch, user: User | None) -> None:
    with changing_fleet():
        if not (stored := Batch.objects.select_for_update().filter(pk=batch.pk).first()):
            return
        if ReplyRow.objects.filter(line__letter__batch=stored).exists():
            raise Refusal(Message("Replies to this batch have been uploaded, so it is kept."))
        summary = Message("Deleted the rectification letters of batch %(number)s", number=stored.pk)
        audit.record(user, "letters.delete", summary, before=_audited(stored))
        delete_on_commit(str(file) for file in (stored.archive, stored.printable) if file)
        stored.delete()


def _audited(batch: Batch) -> dict[str, Any]:
    return {"letters": batch.letter_count, "defects": batch.defect_count, "issuer": batch.issuer}


def _store_letters(batch: Batch, choice: Choice) -> None:
    defects = dict(_described([(each.inspection, each.phrase) for own in choice.addressees for each in own.defects]))
    names = CraneNames(defects.values())
    letters: list[Letter] = []
    lines: list[Line] = []
    for pk, addressee in enumerate(choice.addressees, next_id(Letter)):
        number = f"{batch.prefix}{batch.issued_on.year}-{batch.pk}-{len(letters) + 1:03}"
        counts = {"defect_count": len(addressee.defects), "hazard_count": addressee.hazards}
        letters.append(Letter(pk=pk, batch=batch, number=number, owner=addressee.owner, **counts))
        own = [_line(defects[each.inspection, each.phrase], names) for each in addressee.defects]
        for line in sorted(own, key=_place_in_letter):
            line.letter_id, line.reference = pk, new_reference(batch.pk, len(lines) + 1)
            lines.append(line)
    Letter.objects.bulk_create(letters, batch_size=MOST_PARAMETERS)
    Line.objects.bulk_create(lines, batch_size=MOST_PARAMETERS)


def _described(keys: list[Key]) -> Iterator[tuple[Key, OpenDefect]]:
    for part in in_parts(sorted({key[0] for key in keys})):
        for defect in with_items(OpenDefect.objects.filter(inspection__in=part).described()):
            yield (defect.inspection_id, defect.phrase_id), defect


def _line(defect: OpenDefect, names: CraneNames) -> Line:
    crane, inspection = defect.crane, defect.inspection
    return Line(
        inspection_id=defect.inspection_id,
        phrase_id=defect.phrase_id,
        crane_code=crane.code if crane else "",
        crane_name=names.of(defect),
        crane_has_failed=bool(crane and crane.has_failed),
        report_no=inspection.report_no,
        found_on=inspection.date,
        wording=_wording(defect),
        clause=defect.phrase.clause,
        deadline=defect.deadline,
        is_major=defect.is_major,
    )


def _wording(defect: OpenDefect) -> str:
    """The inspector's own words. Where the report only marks an item, the letter says so."""
    phrase = defect.phrase
    if phrase.note or (phrase.text and not phrase.stated):
        return defect.wording
    return _("%(item)s (marked as defective; the report gives no description)") % {
        "item": phrase.text or defect.item.name
    }


def _place_in_letter(line: Line) -> tuple:
    return not line.is_major, line.crane_code, line.found_on or date.max, line.wording
