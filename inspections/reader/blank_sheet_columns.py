"""The columns of the blank breakdown log, register and sheet of measurements, in Chinese and in English."""

from typing import NamedTuple

from inspections.language.measurements.quantities import known_quantities
from inspections.language.record_kinds import RecordKind

TEXT, DAY, CLOCK, NUMBER = "@", "yyyy-mm-dd", "hh:mm", "General"


class BlankColumn(NamedTuple):
    """A column of a blank sheet. Its words are not translated by gettext, as the reader must recognise each."""

    field: str
    headings: tuple[str, str]
    number_format: str = TEXT  # or Excel would cut a 20-digit code to 15 digits
    choices: tuple[str, str] = ("", "")


_CODE = BlankColumn("equipment_code", ("设备代码", "Equipment code"))
_LOCATION = BlankColumn("location", ("厂区或车间", "Plant or workshop"))

# By kind of record, the sheet's name and its columns.
TEMPLATES: dict[str, tuple[tuple[str, str], list[BlankColumn]]] = {
    RecordKind.BREAKDOWN.value: (
        ("故障记录", "Breakdown log"),
        [
            _CODE,
            _LOCATION,
            BlankColumn("date", ("故障日期", "Breakdown date"), DAY),
            BlankColumn("start_time", ("开始时间", "Start time"), CLOCK),
            BlankColumn("end_time", ("结束时间", "End time"), CLOCK),
            BlankColumn("downtime", ("停机时长(小时)", "Downtime (hours)"), NUMBER),
            BlankColumn("mechanism", ("机构", "Mechanism")),
            BlankColumn("part", ("故障部件", "Failed part")),
            BlankColumn("description", ("故障现象", "Fault description")),
            BlankColumn("action", ("处理措施", "Action taken")),
            BlankColumn("cost", ("维修费用", "Cost"), NUMBER),
            BlankColumn("report_no", ("工单号", "Work order")),
        ],
    ),
    RecordKind.REGISTER.value: (
        ("设备台账", "Crane register"),
        [
            _CODE,
            BlankColumn("crane_name", ("常用名称", "Everyday name")),
            _LOCATION,
            BlankColumn("owner", ("使用单位", "Owner")),
            BlankColumn("internal_no", ("单位内编号", "Internal number")),
            BlankColumn("registration_code", ("注册代码", "Registration code")),
            BlankColumn("equipment_type", ("设备品种", "Crane type")),
            BlankColumn("maker", ("制造单位", "Maker")),
            BlankColumn("capacity", ("额定起重量", "Rated capacity")),
            BlankColumn("span", ("跨度", "Span")),
            BlankColumn("made_on", ("制造日期", "Date of manufacture"), DAY),
            BlankColumn("next_due", ("下次检验日期", "Next inspection date"), DAY),
            BlankColumn(
                "use_status",
                ("使用状态", "Status"),
                choices=("在用,备用,停用,报废", "In use,Standby,Out of use,Scrapped"),
            ),
        ],
    ),
    RecordKind.MEASUREMENT.value: (
        ("测量记录", "Measurements"),
        [
            _CODE,
            BlankColumn("date", ("测量日期", "Measurement date"), DAY),
            BlankColumn("quantity", ("测量项目", "Quantity")),
            BlankColumn("position", ("测量位置", "Position")),
            BlankColumn("measurement", ("实测值", "Measured value"), NUMBER),
            BlankColumn("unit", ("单位", "Unit"), choices=("mm,Ω,MΩ,%,根", "mm,in,Ω,MΩ,%,wires")),
            BlankColumn("nominal", ("公称值", "Nominal value"), NUMBER),
            BlankColumn("limit", ("限值", "Limit"), NUMBER),
            BlankColumn("replacement", ("是否新件", "New part"), choices=("是,否", "Yes,No")),
        ],
    ),
}
LONGEST_LIST = 255  # characters that Excel takes in a list of choices


def choices_of(column: BlankColumn, is_chinese: bool) -> list[str]:
    if column.field != "quantity":
        return list(filter(None, column.choices[not is_chinese].split(",")))
    names = (each.name_zh if is_chinese else each.name_en for each in known_quantities().values() if not each.loss_of)
    chosen = list(names)
    while len(",".join(chosen)) > LONGEST_LIST:
        chosen.pop()
    return chosen
