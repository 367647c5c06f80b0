"""Taking in a reply, closing what it confirms, and discarding it."""

from collections.abc import Collection, Sequence
from hashlib import sha256

from django.core.files.base import File
from django.db import transaction

from inspections.tabular.limits import MEGABYTE, check_file_size
from mining.fleet.models import changing_fleet
from mining.letters import tasks
from mining.letters.closings import store_closing
from mining.letters.models import Closing, Reply, ReplyFile, ReplyRow
from mining.letters.references import reference_in
from mining.letters.replies.preview import preview_of
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import delete_on_commit, save_file, storable_name
from qizhongjixie.jobs.models import Queue
from qizhongjixie.messages import Message, Refusal

LARGEST_FILE = 100 * MEGABYTE
# Up to here the files are read in a few seconds, and so need not wait behind long jobs.
FEW_BYTES = 2 * MEGABYTE
MOST_NAMED = 10


def receive(files: Sequence[File], user: User | None) -> Reply:
    """Store the files and ask for them to be read. The same files again give the same reply."""
    if not files:
        raise Refusal(Message("Choose at least one file."))
    for file in files:
        check_file_size(storable_name(file.name or ""), file.size, LARGEST_FILE)
    checksum = sha256(b"".join(sorted(map(_checksum, files)))).hexdigest()
    with transaction.atomic():
        if not (reply := Reply.objects.filter(checksum=checksum).first()):
            reply = Reply.objects.create(user=user, checksum=checksum)
            for file in files:
                name = storable_name(file.name or "")
                ReplyFile.objects.create(reply=reply, name=name, file=save_file("replies", file))
            summary = Message("Uploaded reply %(number)s", number=reply.pk)
            audit.record(user, "reply.upload", summary, after={"files": _names(reply)})
        if not reply.is_read and (not reply.job or reply.job.is_finished):
            queue = Queue.SHORT if sum(file.size for file in files) <= FEW_BYTES else Queue.LONG
            title = Message("Read reply %(number)s", number=reply.pk)
            reply.job = tasks.read_reply.enqueue(user, title, queue=queue, reply_id=reply.pk)
            reply.save(update_fields=["job"])
    return reply


def close_confirmed(reply: Reply, user: User | None, stamp: str = "", accepted: Collection[str] = ()) -> Closing:
    """Close what the preview says will close, and the held rows whose references the person has `accepted`.

    `stamp` is that of the preview that they saw.
    """
    with changing_fleet() as fleet:
        preview = preview_of(reply)
        accepted = sorted({reference_in(each) or each for each in accepted})
        if not preview.entries and not accepted:
            nothing = Message("This reply has nothing left to close.")
            raise Refusal(Message("Tick at least one defect.") if preview.held else nothing)
        if (stamp and stamp != preview.stamp) or not set(accepted) <= set(preview.held):
            raise Refusal(Message("The open defects have changed since the preview. Check it again."))
        closing = store_closing(fleet, [*preview.entries, *(preview.held[each] for each in accepted)], user, reply)
        summary = Message("Closed defects by reply %(reply)s (closing %(number)s)", reply=reply.pk, number=closing.pk)
        after = {"defects": closing.defect_count, "files": _names(reply)} | ({"accepted": accepted} if accepted else {})
        audit.record(user, "closing.make", summary, after=after)
    return closing


def discard(reply: Reply, user: User | None) -> None:
    with changing_fleet():
        if not (stored := Reply.objects.select_for_update().filter(pk=reply.pk).first()):
            return
        if stored.closings.exists():
            raise Refusal(Message("This reply has closed defects, so it is kept as their evidence."))
        summary = Message("Discarded reply %(number)s", number=stored.pk)
        audit.record(user, "reply.discard", summary, before={"files": _names(stored)})
        delete_on_commit(stored.files.values_list("file", flat=True))
        ReplyRow.objects.filter(file__reply=stored).delete()
        stored.delete()


def _checksum(file: File) -> bytes:
    hashed = sha256()
    for chunk in file.chunks():
        hashed.update(chunk)
    return hashed.digest()


def _names(reply: Reply) -> list[str]:
    return list(reply.files.order_by("pk").values_list("name", flat=True)[:MOST_NAMED])
