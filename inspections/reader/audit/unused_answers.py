"""Reports answers that name a column, sheet or cell that the file lacks, so that a typing slip is not ignored."""

from inspections.reader.candidates import Candidate
from inspections.reader.context import Context
from inspections.tabular.answers import split_row
from inspections.tabular.text import spaceless
from qizhongjixie.messages import Message

MOST_HEADINGS_NAMED = 40


def unmatched_answers(candidate: Candidate, context: Context) -> dict[tuple[str, str], Message]:
    answers, book = context.answers, context.book
    plans = [*candidate.plans, *(plan for plan, _ in candidate.unused)]
    columns = [each.column for plan in plans for each in (*plan.roles, *plan.side_labels)]
    known = {spaceless(name) for each in columns for name in (each.key, each.heading.text, f"[{each.heading.letter}]")}
    # A label that the user has called an item is now a row of its form.
    items = (cells for plan in plans if plan.region.is_form for cells in plan.cells("item_name", "section"))
    called_items = {spaceless(name) for name, field in answers.columns.items() if field == "item"}
    known |= called_items.intersection(spaceless(text) for cells in items for text in cells.texts)
    headings = list(dict.fromkeys(column.key for column in columns))[:MOST_HEADINGS_NAMED]
    unfitting = {}
    for name in answers.columns:
        # A heading on a sheet that is left out cannot be checked.
        if spaceless(name) not in known and "skip" not in answers.sheets.values():
            text = Message('There is no column "%(heading)s". The headings are: %(all)s.', heading=name, all=headings)
            unfitting["column", name] = text
    rows = (*answers.header_rows, *answers.skip_rows, *answers.read_rows)
    for name in (*answers.sheets, *(split_row(row)[0] for row in rows)):
        if not book.sheets_named(name):
            unfitting["sheet", name] = Message('There is no sheet "%(name)s".', name=name)
    for name, meaning in {**answers.cells, **answers.findings}.items():
        if not book.cells_named({name: meaning}):
            unfitting["cell", name] = Message('There is no cell "%(name)s".', name=name)
    return unfitting
