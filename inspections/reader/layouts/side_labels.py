"""Finds labels such as 检验员：张三, which do not identify the inspection but may be kept for grouping."""

import re
from collections.abc import Iterator

import numpy as np

from inspections.language.headings.groupings import is_contact_heading, usual_grouping
from inspections.language.headings.meanings import heading_meaning
from inspections.reader.book import Sheet
from inspections.reader.layouts.forms import Forms
from inspections.reader.layouts.labels import LABEL_MEANINGS, LONGEST_LABEL, LabelReader, split_label
from inspections.reader.region import Region, SideLabel
from inspections.tabular.text import alphanumeric, simplified

LAST_ROWS = 4
_SIGNS = re.compile(
    "(审核|校核|复核|批准|审批|签发|编制|填表|记录|负责|见证|陪同|陪检)(人员?|员)?(签字|签名)?|签字|签名|盖章|日期|年月日|备注"
    "|(review|approv|check|sign|witness|prepar)(ed|er)?(by)?|signature|date|remarks?|notes?"
)
_SPACED_SIGN = re.compile(r"(?:[审校复]\s*核|批\s*准|日\s*期|[主辅]\s*检|检\s*验\s*(?:人\s*)?员)\s*[:：]")
_WIDE_GAP = re.compile(r"[ \u3000]+(?=[\u4e00-\u9fff][\u4e00-\u9fff \u3000]* [\u4e00-\u9fff]{2,8}[:：])")
_BARE_INSPECTED = re.compile(r"(?<!\S)检\s*[验测]\s*[:：]")
_REVIEWED = re.compile(r"(?:[审校]\s*核|批\s*准)\s*[:：]")
_NUMBERED = re.compile(r"(?:^|\s)([^\s:：]+ ?\d ?[:：])")


def side_labels(sheet: Sheet, regions: list[Region], forms: Forms, reader: LabelReader) -> tuple[SideLabel, ...]:
    """All labels outside the tables, and well-known ones inside a form or in a ledger's last rows."""
    grid = sheet.grid
    is_header = np.isin(sheet.lines, [region.header_line for region in regions])
    is_outside = ~np.isin(sheet.lines, np.concatenate([region.lines for region in regions]))
    is_form = any(region.is_form for region in regions)
    tried = np.arange(len(grid))[0 if is_form else -LAST_ROWS :]
    has_usual = np.zeros(len(grid), bool)
    for column in grid.columns:
        has_usual[tried] |= column.take(tried).compact().each(lambda text: _has_usual_label(text, reader))
    found = [
        (text, value, int(grid.rows[position]), column)
        for position in np.flatnonzero((is_outside | has_usual) & ~is_header).tolist()
        for text, value, column, has_colon in _pairs_in(_spelt_out(grid.row(position), is_form=is_form), reader)
        if (is_outside[position] or usual_grouping(text)) and (is_form or has_colon)
    ]
    if not found:
        return ()
    texts, values, rows, columns = zip(*found, strict=True)
    addresses = sheet.addresses(np.array(rows), np.array(columns))
    keys = forms.keys_of_labels(list(map(alphanumeric, texts)), np.array(rows))
    places = addresses.lines.tolist(), np.asarray(addresses.columns).tolist()
    return tuple(map(SideLabel, keys.tolist(), texts, values, *places))


def _spelt_out(row: list[str], *, is_form: bool) -> list[str]:
    """Rewrites 检验： as 检验员： in a form's signature row (检验：张三  审核：李四). Elsewhere it is too vague."""
    if is_form and any(map(_REVIEWED.search, row)):
        return [_BARE_INSPECTED.sub("检验员：", cell) for cell in row]
    return row


def _has_usual_label(text: str, reader: LabelReader) -> bool:
    if _BARE_INSPECTED.search(text):
        return True
    return any(usual_grouping(label) for label, _, _ in _parts(text, reader) if len(label) <= LONGEST_LABEL)


def _parts(cell: str, reader: LabelReader) -> list[tuple[str, str, bool]]:
    """Splits a cell into (label, value, has a colon) tuples, as `split_label` does."""
    if ":" not in cell and "：" not in cell:
        return [(cell, "", False)]
    # Elsewhere a label has no digits, but 检验员1 is one.
    pieces = _NUMBERED.split(cell)
    if len(pieces) > 1 and all(map(usual_grouping, pieces[1::2])):
        named = (map(str.strip, pair) for pair in zip(pieces[1::2], pieces[2::2], strict=True))
        return [(label[:-1], _parts(f"_: {value}", reader)[0][1], True) for label, value in named]
    # In 检验员：张三  李四 审 核：王五, the wide gap separates two names and does not start a label.
    cell = _WIDE_GAP.sub(" ", _SPACED_SIGN.sub(lambda sign: "".join(sign[0].split()), cell))
    return list(map(split_label, reader.parts(cell)))


def _pairs_in(row: list[str], reader: LabelReader) -> Iterator[tuple[str, str, int, bool]]:
    """Yields (label, value, the value's column, whether the label has a colon)."""
    parts = [(index, *part) for index, cell in enumerate(row) if cell for part in _parts(cell, reader)]
    while parts:
        index, text, value, has_colon = parts.pop(0)
        is_word = any(map(str.isalpha, text)) and (usual_grouping(text) or not any(map(str.isdigit, text)))
        if not is_word or len(text) > LONGEST_LABEL or reader.vocabulary.is_state(text):
            continue
        if not value and parts and not parts[0][3] and not _is_label(parts[0][1]):
            index, value, *_ = parts.pop(0)
        if (value := value.strip("_ ")) and reader.meaning_of(text).name not in LABEL_MEANINGS:
            yield " ".join(text.split()), value, index, has_colon


def _is_label(text: str) -> bool:
    """Whether the text is a known label. Stricter than for headings, where 一号车间 would match."""
    if any(map(str.isdigit, text)):
        return bool(usual_grouping(text))
    is_known = usual_grouping(text) or is_contact_heading(text) or heading_meaning(text).name in LABEL_MEANINGS
    return bool(is_known or _SIGNS.fullmatch(alphanumeric(simplified(text))))
