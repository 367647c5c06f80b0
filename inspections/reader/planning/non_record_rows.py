"""Sets aside rows that are not inspections or items. This can be done only once the columns' roles are known."""

import re
from collections.abc import Callable

import numpy as np

from inspections.language.headings.groupings import is_spare_heading, usual_grouping
from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.patterns import UNUSED_MEANINGS
from inspections.language.marks import whole_number
from inspections.language.vocabulary import Vocabulary
from inspections.reader.context import Context
from inspections.reader.fields import NAMING_FIELDS
from inspections.reader.plan import IDENTITY_FIELDS, RESULT_FIELDS, Plan, Role
from inspections.reader.planning.cancelled_rows import CANCELLED, NOT_DONE, cancelled, not_done
from inspections.reader.planning.section_rows import owner_and_date_rows, section_rows
from inspections.reader.region import Region
from inspections.tabular.dates import readings
from inspections.tabular.grid import Column, combined_codes
from inspections.tabular.tables import TOTAL
from qizhongjixie.messages import Message

NO_CONTENT = Message("holds no inspection")

_LABELS_OF_NO_USE = UNUSED_MEANINGS - {"ignore"} | {"note"}
_SENTENCE = re.compile(r"[:：。，]|(\w+ ){4}")
_FIGURE = re.compile(r"[\d.,]*%?")


def set_spare_rows_aside(plan: Plan, context: Context) -> None:
    """Sets aside subtitles, totals, and empty or cancelled rows. Subtitles may become a new column."""
    region, vocabulary = plan.region, context.vocabulary
    telling = filled_counts(plan.of(*RESULT_FIELDS, "finding", "defects", "result", "verdict"), len(region)) > 0
    identity = filled_counts(plan.of(*IDENTITY_FIELDS), len(region))
    items = filled_counts(plan.of("item_name", "clause"), len(region))
    alone = filled_counts(plan.roles, len(region)) == 1
    needs_more = plan.of(*RESULT_FIELDS) or (identity.any() and np.percentile(identity[identity > 0], 75) > 2)
    empty = ~telling & (items == 0) & (identity <= bool(needs_more))
    empty &= ~(filled_counts(plan.of("section"), len(region)) > 0) | alone
    empty |= _sentences(plan, alone & ~telling & (items == 0))
    if region.is_form:
        empty |= _unused_labels(plan, vocabulary) | _signatures(plan, alone) | _closing_remarks(plan, alone, telling)
    subtitles = owner_and_date_rows(plan, alone & ~telling)
    if plan.of("result", "finding"):
        subtitles |= section_rows(plan, alone & ~telling)
    forms = combined_codes([region.form_of])
    if region.is_form:  # a form without findings is still an inspection
        has_rows = np.bincount(forms, ~(empty | subtitles))[forms] > 0
        is_first = ~has_rows & (np.diff(forms, prepend=-1) != 0)
        empty, subtitles = empty & ~is_first, subtitles & ~is_first
    empty |= _unfilled_forms(plan, forms, telling)
    empty[0] |= numbers_columns(region)
    totals = _statistics(plan, identity)
    totals[-1] |= _ends_with_total(plan)
    wanted = np.isin(region.lines, context.read_lines)
    spare = np.zeros(len(region), bool)
    for rows, claim, reason in (
        (subtitles, "title", None),
        (totals, "total", TOTAL),
        (cancelled(plan, ~telling), "cancelled", CANCELLED),
        (empty, "remark", NO_CONTENT),
        (not_done(plan, vocabulary), "not-done", NOT_DONE),
    ):
        plan.set_aside(rows & ~spare & ~wanted, claim, reason)
        if claim == "cancelled" and (void := rows & ~spare & ~wanted).any():
            plan.voided = plan.only(void)
        spare |= rows & ~wanted
    if spare.any():
        plan.keep(~spare)


def _sentences(plan: Plan, alone: np.ndarray) -> np.ndarray:
    """Marks rows that are only a sentence, such as small print in the column of report numbers."""
    return lone_texts(plan, alone, _SENTENCE.search)


def lone_texts(plan: Plan, alone: np.ndarray, test: Callable[[str], object]) -> np.ndarray:
    """Marks the rows with one filled cell (`alone`) whose text passes `test`."""
    rows = alone.copy()
    if alone.any():
        columns = [each.column.cells.take(alone).compact() for each in plan.roles if not each.column.is_label]
        rows[alone] = Column.first_filled(columns).each(test)
    return rows


def _signatures(plan: Plan, alone: np.ndarray) -> np.ndarray:
    """Marks rows that are only a signature, such as 点检人: 王."""
    return lone_texts(plan, alone, lambda text: ":" in text and is_spare_heading(text.split(":")[0]))


def _closing_remarks(plan: Plan, alone: np.ndarray, telling: np.ndarray) -> np.ndarray:
    """Marks sentences below a form's last result. They are remarks, and not untested items."""
    forms, rows = combined_codes([plan.region.form_of]), np.arange(len(alone))
    last_result = np.full(forms.max() + 1, -1)
    np.maximum.at(last_result, forms[telling], rows[telling])
    is_below = (last_result[forms] >= 0) & (rows > last_result[forms])
    return lone_texts(plan, alone & is_below, lambda text: text.endswith((".", "。", "!", "！")))


def _unused_labels(plan: Plan, vocabulary: Vocabulary) -> np.ndarray:
    """Marks label rows among a form's items, such as 有效期至 | 2026-03-08."""
    columns = [each.column.cells for each in plan.roles if not each.column.is_label]
    if not columns:
        return np.zeros(len(plan.region), bool)
    labels = Column.first_filled(columns)
    meanings = labels.mapped(lambda text: "note" if text.endswith((":", "：")) else heading_meaning(text).name)
    has_result = np.any([cells.each(vocabulary.is_state) for cells in columns], axis=0)
    is_kept = labels.each(usual_grouping) & (filled_counts(plan.roles, len(plan.region)) > 1)  # 检验员 | 张三
    return meanings.holds(["action"]) | ((meanings.holds(_LABELS_OF_NO_USE) | is_kept) & ~has_result)


def _unfilled_forms(plan: Plan, forms: np.ndarray, telling: np.ndarray) -> np.ndarray:
    """The rows of a template kept among the filled forms: no result, and no report, crane or date."""
    used = np.any([telling, *(cells.filled for cells in plan.cells(*NAMING_FIELDS, "date"))], axis=0)
    return np.bincount(forms, used)[forms] == 0


def numbers_columns(region: Region) -> bool:
    """Whether the first row only numbers the columns, as in official tables: 甲, 1, 2, 3 ..."""
    numbers = list(map(int, re.findall(r"\b\d{1,4}\b", region.row_text(0))))
    return len(numbers) >= max(4, len(region.columns) - 4) and numbers == list(range(1, len(numbers) + 1))


def filled_counts(columns: list[Role], length: int) -> np.ndarray:
    counts = np.zeros(length, np.int16)
    for each in columns:
        if not each.column.is_label:
            counts += each.column.cells.filled
    return counts


def _statistics(plan: Plan, identity: np.ndarray) -> np.ndarray:
    """Marks rows of totals or percentages: numbers under the results, and at most one identifying cell."""
    rows = identity <= 1
    columns = [cells.take(rows).compact() for cells in plan.cells(*RESULT_FIELDS)]
    if len(columns) < 2 or np.median(identity) < 3:
        return np.zeros_like(rows)
    numeric = np.all([cells.each(_FIGURE.fullmatch) for cells in columns], axis=0)
    beyond_flags = np.any(
        [cells.filled & cells.each(lambda text: whole_number(text) not in (0, 1)) for cells in columns], axis=0
    )
    has_flags = any(each.contents.small_numbers and each.contents.counts for each in plan.of(*RESULT_FIELDS))
    rows[np.flatnonzero(rows)] = numeric & (
        beyond_flags if has_flags else np.all([cells.filled for cells in columns], axis=0) | beyond_flags
    )
    return rows


def _ends_with_total(plan: Plan) -> bool:
    columns, date = plan.cells(*RESULT_FIELDS), plan.one("date")
    last = [whole_number(cells[-1]) for cells in columns]
    if len(columns) < 2 or None in last or max(filter(None, last), default=0) < 2:
        return False
    sums = [cells.each(lambda text: whole_number(text) or 0, float)[:-1].sum() for cells in columns]
    return sums == last and not (date and readings(date.cells[-1]))
