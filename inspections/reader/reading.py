"""The reader's entry point: `read_records` gives a file's records, or the questions to answer first."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from inspections.language.matcher.matching import Matcher
from inspections.language.vocabulary import vocabulary_of
from inspections.reader.answers import SheetAnswers
from inspections.reader.audit.checks import audit
from inspections.reader.audit.conflicts import settle_conflicts
from inspections.reader.audit.rivals import choose
from inspections.reader.audit.unused_answers import unmatched_answers
from inspections.reader.book import Book
from inspections.reader.candidates import Candidate, rival_candidates
from inspections.reader.context import Context, Memory
from inspections.reader.executor.applying import Outcome, apply, voided
from inspections.reader.preview.describing import describe
from inspections.reader.preview.drawing import draw
from inspections.reader.preview.drawn_sheet import DrawnSheet
from inspections.reader.preview.summary import Preview
from inspections.reader.records import Records
from inspections.tabular.formats.files import open_file
from inspections.tabular.grid import Grid
from inspections.tabular.questions import Obstacles, Place
from inspections.tabular.text import spaceless
from qizhongjixie.management import reading_ahead
from qizhongjixie.messages import Message, Refusal


@dataclass(frozen=True)
class Reading:
    """`records` is None while the preview has a question or a problem."""

    records: Records | None
    preview: Preview
    # Messages for answers that name a column, sheet or cell which this file lacks, keyed by (option, name).
    unfitting: dict[tuple[str, str], Message]
    outcome: Outcome

    def require_records(self) -> Records:
        if self.records is None:
            raise Refusal(self.preview.obstacles.for_a_command())
        return self.records

    def drawn(self, most_cells: int, start: tuple[str, int] | None = None) -> list[DrawnSheet]:
        """About `most_cells` cells to draw: the questioned and first rows, or the rows from `start` (sheet, row)."""
        return draw(self.outcome, self.preview.obstacles, most_cells, start)


def read_records(
    name: str,
    data: bytes,
    answers: SheetAnswers | None = None,
    *,
    matcher: Matcher | None = None,
    remembered: Memory | None = None,
    progress: Callable[[float], None] | None = None,
    one_of_several: bool = False,
    screen: Callable[[Grid], None] = lambda grid: None,
) -> Reading:
    """Raises `Refusal` if the file cannot be opened.

    `matcher` is that of the site's catalogue. `remembered` gives the answers kept for a table's signature.
    `progress` gets 0 to 1. With `one_of_several`, an answer that fits nothing here may be about another file.
    `screen` sees each sheet first, and may refuse the file.
    """
    report, answers = progress or (lambda share: None), answers or SheetAnswers()
    book, passed_over = _open(name, data, answers, report)
    for grid in book.grids:
        screen(grid)
    context = Context(book, answers, vocabulary_of(matcher), remembered or (lambda signature: None))

    obstacles, chosen = Obstacles(SheetAnswers), Candidate()
    for rivals in rival_candidates(context):
        chosen.extend(choose(rivals, context, obstacles))
    report(0.75)
    outcome = apply(chosen, context)
    report(0.85)
    unfitting = unmatched_answers(chosen, context)
    for text in [] if one_of_several else unfitting.values():
        obstacles.object(Place(name), text)
    audit(outcome, context, obstacles)

    preview = describe(outcome, context, obstacles, passed_over)
    records = settle_conflicts(outcome, context, preview)
    records = replace(records, voided=voided(chosen, records, context))
    preview.inspections = len(records.inspections)
    report(1.0)
    return Reading(records if preview.ready else None, preview, unfitting, outcome)


def _open(name: str, data: bytes, answers: SheetAnswers, report: Callable[[float], None]) -> tuple[Book, list[str]]:
    """The file's sheets, and the names of any files in a zip that are not tables."""
    left_out = {spaceless(sheet) for sheet, choice in answers.sheets.items() if choice == "skip"}

    def is_left_out(member: str) -> bool:
        return not left_out.isdisjoint(map(spaceless, (member, member.removeprefix(f"{name}/"))))

    def on_grid(count: int) -> None:
        report(0.6 * count / (count + 1))  # how many are to come is not known

    report(0.0)
    ahead = None if answers.encoding or left_out else reading_ahead.opened(name, data)
    grids, passed_over = ahead or open_file(name, data, on_grid, encoding=answers.encoding, skipped=is_left_out)
    return Book(name, grids), passed_over
