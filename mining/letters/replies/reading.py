"""Reading a reply's files into its stored rows."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from inspections.catalogue.store import current_matcher
from inspections.language.vocabulary import vocabulary_of
from inspections.tabular.formats.files import read_grids
from inspections.tabular.grid import Grid
from inspections.tabular.text import shortened
from mining.letters import sheet
from mining.letters.closings import refuse_too_many
from mining.letters.models import Letter, Line, Reply, ReplyFile, ReplyRow
from mining.letters.references import reference_in
from mining.letters.replies.judging import Judge
from mining.letters.replies.notes import Notes
from mining.letters.replies.rows import Contents
from qizhongjixie.bulk import MOST_PARAMETERS
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.storage import read_file

# Each one makes its zip be read again from the start.
MOST_UNREADABLE = 10
MOST_GRID_ROWS = 100_000
TYPED = {
    "reference": sheet.REFERENCE,
    "status": sheet.STATUS,
    "date": sheet.DATE,
    "work": sheet.WORK,
    "person": sheet.PERSON,
}


def store_rows(reply_id: int, progress: Progress) -> Reply:
    reply = _stored(reply_id)
    if reply.is_read:
        return reply
    files = list(reply.files.order_by("pk"))
    rows: list[ReplyRow] = []
    problems: list[Message] = []
    for number, file in enumerate(files):
        part = progress.part(
            number / len(files), (number + 1) / len(files), Message("Reading %(file)s", file=file.name)
        )
        for source, found in _sheets(file, problems, part).items():
            if not found.has_headings:
                problems.append(Message("%(file)s holds no reply sheet with its headings.", file=source))
            rows += _rows(file, source, found)
            # A zip may hold each row twice: in the letter and in the workbook.
            refuse_too_many(len(rows) // 2)
    with progress.publishing():
        reply = _stored(reply_id, lock=True)
        if not reply.is_read:
            ReplyRow.objects.bulk_create(rows, batch_size=MOST_PARAMETERS)
            reply.is_read, reply.problems = True, [problem.to_json() for problem in problems]
            reply.save(update_fields=["is_read", "problems"])
    return reply


def _stored(reply_id: int, *, lock: bool = False) -> Reply:
    replies = Reply.objects.select_for_update() if lock else Reply.objects.all()
    if reply := replies.filter(pk=reply_id).first():
        return reply
    raise Refusal(Message("This reply has been discarded."))


def _sheets(file: ReplyFile, problems: list[Message], progress: Progress) -> dict[str, Contents]:
    """By the file that they are in. A file of a zip that cannot be read is named, and the others are still read."""
    content = read_file(str(file.file))
    unreadable: dict[str, Message] = {}
    while len(unreadable) < MOST_UNREADABLE:
        unread: list[str] = []
        found: dict[str, Contents] = {}
        try:
            for grid in _grids(file.name, content, unreadable, unread):
                progress()
                if len(grid) > MOST_GRID_ROWS:
                    raise Refusal(Message("%(file)s is too long to be a reply.", file=grid.file))
                found.setdefault(grid.file, Contents()).add(grid)
        except Refusal as refusal:
            culprit = refusal.message.values.get("file", file.name)
            is_fatal = culprit == file.name or culprit in unreadable
            unreadable[culprit] = refusal.message
            if is_fatal:
                break
        else:
            problems += unreadable.values()
            if unread:
                problems.append(
                    Message(
                        "Pictures and PDF files in a zip are kept, but not read: %(count)s, such as %(file)s.",
                        count=len(unread),
                        file=unread[0],
                    )
                )
            return found
    problems += unreadable.values()
    if file.name not in unreadable:
        problems.append(Message("Nothing was read from %(file)s.", file=file.name))
    return {}


def _grids(name: str, content: bytes, unreadable: dict[str, Message], unread: list[str]) -> Iterator[Grid]:
    """A PDF beside a sheet is the letter itself, or a scan of the stamped page."""

    def is_left_out(member: str) -> bool:
        return member in unreadable or (member != name and PurePosixPath(member).suffix.lower() == ".pdf")

    for grid in read_grids(name, content, passed_over=unread.append, skipped=is_left_out):
        if not is_left_out(grid.file):
            yield grid
        elif grid.file not in unreadable:
            unread.append(grid.file)


def _rows(file: ReplyFile, source: str, found: Contents) -> Iterator[ReplyRow]:
    if not found.rows:
        return
    references = [reference_in(row[sheet.REFERENCE]) for row in found.rows]
    lines = Line.objects.in_bulk(set(references), field_name="reference")
    letters = Letter.objects.select_related("batch").in_bulk({line.letter_id for line in lines.values()})
    notes = Notes(letters.values(), holds_letters=found.holds_letters)
    judge = Judge(found, notes, vocabulary_of(current_matcher()))
    for row, reference in zip(found.rows, references, strict=True):
        reading = judge.read(row, line := lines.get(reference))
        yield ReplyRow(
            file=file,
            source=source[-255:],
            number=row.number,
            line=line,
            answer=reading.answer,
            closed_on=reading.closed_on,
            reason=reading.reason and reading.reason.to_json(),
            **{name: shortened(row[column], _longest(name)) for name, column in TYPED.items()},
        )


def _longest(field: str) -> int:
    return ReplyRow._meta.get_field(field).max_length  # type: ignore[union-attr,return-value]
