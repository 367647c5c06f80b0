import datetime
import io

import openpyxl
import pytest

from inspections.reader.blank_sheet_columns import TEMPLATES, choices_of
from inspections.reader.blank_sheets import blank_template
from tests.inspections.reader.making import fields_of, records, saved


@pytest.mark.parametrize("language", ["zh-hans", "en"])
def test_the_template_filled_from_its_own_lists_reads_back_without_a_question(language):
    workbook = openpyxl.load_workbook(io.BytesIO(blank_template(language)))
    sheet = workbook.active
    results, verdicts = (rule.formula1.strip('"').split(",") for rule in sheet.data_validations.dataValidation)
    identity = ["R1", "41705929420180000123", "Works", "1#", "Gantry", "5t", "Periodic", datetime.date(2020, 3, 14)]
    sheet.append([*identity, *(results * 3)[:10], "Hook worn", verdicts[1]])
    data = saved(workbook)
    assert sheet.column_dimensions["A"].number_format == "@"
    assert "ignore" not in fields_of(data).values()
    assert records(data).inspections["results"].tolist() == ["PFNTPFNTPF"]


FILLED = {
    "date": datetime.date(2024, 3, 14),
    "made_on": datetime.date(2010, 1, 1),
    "next_due": datetime.date(2026, 3, 14),
    "equipment_code": "41705929420180000123",
    "start_time": datetime.time(22),
    "end_time": datetime.time(1),
    **{"downtime": 30, "cost": 300, "measurement": 19.5, "nominal": 20, "limit": 19},
}


@pytest.mark.parametrize("language", ["zh-hans", "en"])
@pytest.mark.parametrize("kind", TEMPLATES)
@pytest.mark.parametrize("is_full", [True, False])
def test_the_template_of_each_kind_reads_back_column_for_column(language, kind, is_full):
    workbook, columns = openpyxl.load_workbook(io.BytesIO(blank_template(language, kind))), TEMPLATES[kind][1]
    needed = ("equipment_code", "date", "part", "quantity", "measurement")
    choices = [[*choices_of(each, language != "en"), f"Text {number}"][0] for number, each in enumerate(columns)]
    workbook.active.append(
        [
            FILLED.get(each.field, choice) if is_full or each.field in needed else None
            for each, choice in zip(columns, choices, strict=True)
        ]
    )
    data = saved(workbook)
    assert list(fields_of(data).values()) == [each.field for each in columns]
    assert records(data).inspections["record_kind"].tolist() == [kind]
