"""Sentences that say what was left out or assumed, for imports that show no preview."""

from collections.abc import Iterator

from inspections.reader.preview.summary import Preview
from inspections.tabular.questions import located
from qizhongjixie.messages import Message

MOST_NAMED = 20


def omissions(file: str, preview: Preview) -> Iterator[Message]:
    yield from preview.notes
    for row in preview.skipped[:MOST_NAMED]:
        yield Message("Not imported: %(row)s", row=located(row.place, row.reason))
    if preview.skipped_count > MOST_NAMED:
        yield Message("Rows not imported from %(file)s: %(count)s in all.", file=file, count=preview.skipped_count)
    columns = (column for table in preview.tables for column in table.columns)
    if ignored := sorted({column.key for column in columns if column.field == "ignore"}):
        yield Message("Ignored columns of %(file)s: %(headings)s", file=file, headings=ignored[:MOST_NAMED])
