"""Reading a reply's files into its stored rows."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from inspections.catalogue.store import current_matcher
from inspections.language.vocabulary import vocabulary_of
from inspections.tabular.formats.files import read_grids
from inspections.tabular.grid import Grid
from inspections.tabular.text import shortened
from mining.letters import sheet
from mining.letters.closings import refuse_too_many
from mining.letters.models import Letter, Line, Reply, ReplyFile, ReplyRow
from mining.letters.references import reference_in
from mining.letters.replies.judging import Judge, Surroundings
from mining.letters.replies.other_text import Notes
from mining.letters.replies.rows import Contents
from qizhongjixie.database.bulk import MOST_PARAMETERS
from qizhongjixie.files.storage import read_file
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message, Refusal

# Each unreadable member makes its zip be read again from the start.
MOST_UNREADABLE = 10
MOST_GRID_ROWS = 100_000
MOST_NOTES = 100  # of one file; more than a row's reason can quote
TYPED = {
    "reference": sheet.REFERENCE,
    "status": sheet.STATUS,
    "date": sheet.DATE,
    "work": sheet.WORK,
    "person": sheet.PERSON,
}


class Returned(NamedTuple):
    """One file of a reply, with the line of a letter that each of its rows answers."""

    file: ReplyFile
    source: str
    found: Contents
    lines: list[Line | None]
    letters: list[Letter]
    notes: Notes


def store_rows(reply_id: int, progress: Progress) -> Reply:
    reply = _stored(reply_id)
    if reply.is_read:
        return reply
    files = list(reply.files.order_by("pk"))
    returned: list[Returned] = []
    problems: list[Message] = []
    row_count = 0
    for number, file in enumerate(files):
        part = progress.part(
            number / len(files), (number + 1) / len(files), Message("Reading %(file)s", file=file.name)
        )
        for source, found in _sheets(file, problems, part).items():
            # A zip may hold each row twice: in the letter and in the workbook.
            refuse_too_many((row_count := row_count + len(found.rows)) // 2)
            returned.append(_returned(file, source, found))
    around = _surroundings(returned, has_unread_files=bool(problems))
    rows = [row for each in returned for row in _rows(each, around)]
    problems += [
        Message("%(file)s holds no reply sheet with its headings.", file=each.source)
        for each in returned
        if not each.found.has_headings
    ]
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
        found: dict[str, Contents] = defaultdict(Contents)
        try:
            for grid in _grids(file.name, content, unreadable, unread, found):
                progress()
                if len(grid) > MOST_GRID_ROWS:
                    raise Refusal(Message("%(file)s is too long to be a reply.", file=grid.file))
                found[grid.file].add(grid)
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


def _grids(
    name: str, content: bytes, unreadable: dict[str, Message], unread: list[str], found: dict[str, Contents]
) -> Iterator[Grid]:
    """A PDF beside a sheet is the letter itself, or a scan of the stamped page."""

    def is_left_out(member: str) -> bool:
        return member in unreadable or (member != name and PurePosixPath(member).suffix.lower() == ".pdf")

    def opened(member: str, data: bytes) -> None:
        found[member].add_surroundings(data)

    for grid in read_grids(name, content, passed_over=unread.append, skipped=is_left_out, opened=opened):
        if not is_left_out(grid.file):
            yield grid
        elif grid.file not in unreadable:
            unread.append(grid.file)


def _returned(file: ReplyFile, source: str, found: Contents) -> Returned:
    references = [reference_in(row[sheet.REFERENCE]) for row in found.rows]
    lines = Line.objects.in_bulk(set(references), field_name="reference")
    letters = [*Letter.objects.select_related("batch").in_bulk({line.letter_id for line in lines.values()}).values()]
    notes = Notes(letters, holds_letters=found.holds_letters)
    return Returned(file, source, found, [lines.get(each) for each in references], letters, notes)


def _surroundings(returned: list[Returned], *, has_unread_files: bool) -> Surroundings:
    """A file with no rows, such as a covering letter, concerns the owners that it names, or else all of them."""
    answered = list({letter.pk: letter for each in returned for letter in each.letters}.values())
    notes: dict[int, list[str]] = defaultdict(list)
    pictured = {}
    for _, source, found, _, letters, own_words in returned:
        if not letters:
            text = " ".join([source, *map(" ".join, found.outside)])
            letters = [each for each in answered if each.owner and each.owner in text] or answered
            own_words = Notes(letters, holds_letters=False)
        said = list(filter(None, map(own_words.unexplained, found.outside)))[:MOST_NOTES]
        for letter in letters:
            notes[letter.pk] += said
            if found.has_pictures:
                pictured[letter.pk] = source
    return Surroundings(notes, pictured, has_unread_files)


def _rows(returned: Returned, around: Surroundings) -> Iterator[ReplyRow]:
    judge = Judge(returned.notes, around, vocabulary_of(current_matcher()))
    for row, line in zip(returned.found.rows, returned.lines, strict=True):
        reading = judge.read(row, line)
        yield ReplyRow(
            file=returned.file,
            source=returned.source[-255:],
            number=row.number,
            line=line,
            answer=reading.answer,
            closed_on=reading.closed_on,
            reason=reading.reason and reading.reason.to_json(),
            **{name: shortened(row[column], _longest(name)) for name, column in TYPED.items()},
        )


def _longest(field: str) -> int:
    return ReplyRow._meta.get_field(field).max_length  # type: ignore[union-attr,return-value]
