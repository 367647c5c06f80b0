"""Breakdowns, the register and measurements as the rows of a table, under headings that the reader knows."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import CharField, QuerySet
from django.db.models.functions import Cast
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from inspections.language.record_kinds import RECORD_KIND_NAMES, RecordKind
from inspections.measurements.models import Measurement
from inspections.measurements.wording import as_cell
from inspections.models import Inspection, Upload
from inspections.reader.blank_sheet_columns import TEMPLATES
from inspections.records.describing import FIELDS_OF, label_of
from inspections.records.downloads.group_columns import GroupColumns
from inspections.records.downloads.inspections import defects_of
from qizhongjixie.database.bulk import in_parts, read_batches
from qizhongjixie.translations import say

FILE_NAMES: dict[str, str] = {
    RecordKind.BREAKDOWN: "breakdowns",
    RecordKind.MEASUREMENT: "measurements",
    RecordKind.REGISTER: "register",
}
VALUE_FIELDS = ("name", "position", "value", "unit", "nominal", "limit", "is_replacement")
TEMPLATE_FIELDS = {
    "downtime_hours": "downtime",
    "name": "quantity",
    "value": "measurement",
    "is_replacement": "replacement",
}


def table_of(
    records: QuerySet[Inspection], kind: str, *, with_inspector: bool
) -> tuple[list[str], Iterator[list[Any]]]:
    groups = GroupColumns(kind, with_inspector=with_inspector)
    return [*_headings(kind), *groups.headings, _("Source")], _rows(records, kind, groups)


def _headings(kind: str) -> list[str]:
    """Those of the blank template, and for the rest the fields' labels."""
    is_english = not (get_language() or "").startswith("zh")
    columns = (*TEMPLATES[RecordKind.REGISTER][1], *TEMPLATES[kind][1])
    known = {column.field: column.headings[is_english] for column in columns}
    known["verdict_text"] = _("Result")  # a verdict would make it a table of inspections
    labels = [known.get(TEMPLATE_FIELDS.get(name, name)) or label_of(name, kind) for name in FIELDS_OF[kind]]
    if kind == RecordKind.BREAKDOWN:
        labels.append(_("Kind of record"))
    if kind == RecordKind.MEASUREMENT:
        labels += [*(known[TEMPLATE_FIELDS.get(name, name)] for name in VALUE_FIELDS), _("Remarks")]
    return labels


def _rows(records: QuerySet[Inspection], kind: str, groups: GroupColumns) -> Iterator[list[Any]]:
    names, kind_name, row_words = FIELDS_OF[kind], say(RECORD_KIND_NAMES[kind]), _("row %(row)s")
    # As text, which a spreadsheet shows as a time of day.
    fields = [Cast(name, CharField()) if name == "start_time" else name for name in names]
    for batch in read_batches(records, [*fields, "file", "upload", "sheet", "row", "group_ids"]):
        files = dict(Upload.objects.values_list("pk", "name"))
        ids = [row[0] for row in batch]
        wordings = _wordings(ids) if kind != RecordKind.REGISTER else {}
        values = _values(ids) if kind == RecordKind.MEASUREMENT else {}
        grouped = groups.cells([row[-1] for row in batch])
        for pk, *cells, member, upload, sheet, row, group_ids in batch:
            facts = dict(zip(names, cells, strict=True))
            # In one cell, as a column of row numbers would be read back as a measured quantity.
            source = " › ".join(filter(None, (member or files[upload], sheet, row_words % {"row": row})))
            if kind == RecordKind.BREAKDOWN:
                facts["start_time"] = (facts["start_time"] or "")[:8]
                if not (facts["part"] or facts["description"]):  # an older reader kept only findings
                    facts["description"] = wordings.get(pk, "")
                yield [*facts.values(), kind_name, *grouped[group_ids], source]
            elif kind == RecordKind.MEASUREMENT:
                for value in values[pk] or [[""] * len(VALUE_FIELDS)]:
                    yield [*cells, *value, wordings.get(pk, ""), *grouped[group_ids], source]
            else:
                yield [*cells, *grouped[group_ids], source]


def _wordings(ids: list[int]) -> dict[int, str]:
    return {pk: "; ".join(each.wording or each.name for each in found) for pk, found in defects_of(ids).items()}


def _values(ids: list[int]) -> dict[int, list[list[Any]]]:
    values, yes = defaultdict(list), _("Yes")
    for part in in_parts(ids):
        rows = Measurement.objects.filter(inspection__in=part).values_list(
            "inspection", "bound", "direction", *VALUE_FIELDS
        )
        for pk, bound, direction, name, position, value, unit, nominal, limit, is_replacement in rows:
            # A limit keeps its sign, which says which way is worse.
            cells = [as_cell(value, bound), unit, nominal, None if limit is None else as_cell(limit, -2 * direction)]
            values[pk].append([name, position, *cells, yes if is_replacement else ""])
    return values
