"""Simulated logs, registers and measurements, under varied headings, in any order of columns, with clutter."""

import datetime
import random

import pandas as pd
import pytest

from tests.inspections.reader.making import FORMATS, read

SEEDS = 60
# The headings of each column, in Chinese and in English.
HEADINGS = {
    "crane": ("设备编号|设备代码|行车|天车号|设备名称|起重机", "Crane|Crane No|Equipment ID|Asset|crane_id"),
    "code": ("设备编号|设备代码|资产编号", "Crane No|Equipment code|Asset ID"),
    "name": ("设备名称|常用名|俗称", "Name|Crane name|Known as"),
    "place": ("车间|所属车间|分厂|区域", "Plant|Workshop|Area|Department"),
    "day": ("日期|故障日期|发生日期|报修日期", "Date|Failure date|Date of breakdown"),
    "start": ("开始时间|故障开始时间|发生时间|停机开始", "Start|Start time|Stopped at|From"),
    "end": ("结束时间|恢复时间|修复完成时间", "End|End time|Restored|Back in service"),
    "hours": ("停机时长(h)|停机时间(小时)|故障时长/h", "Downtime (h)|Downtime hours|Hours lost"),
    "minutes": ("停机时长(min)|停机分钟|影响时间（分钟）", "Downtime (min)|downtime_minutes|Stoppage time, min"),
    "part": ("故障部位|故障部件|损坏部件", "Failed part|Component|Part"),
    "symptom": ("故障现象|故障描述|问题描述", "Fault description|Problem|Symptom|Description"),
    "action": ("处理措施|维修内容|处理情况", "Action taken|Work done|Remedy"),
    "person": ("维修人|记录人|负责人", "Technician|Recorded by|Name of fitter"),
    "shift": ("班次|班组", "Shift|Crew"),
    "note": ("备注", "Remarks|Notes"),
    "capacity": ("额定起重量|吨位", "SWL|Capacity (t)"),
    "status": ("状态|使用状态|设备状态", "Status|Use status"),
    "last": ("上次检验日期|最近检验日期", "Last inspected|Last inspection date"),
    "measured on": ("日期|测量日期|检测日期|检查日期", "Date|Measured on|Measurement date"),
    "rope": ("钢丝绳直径(mm)|钢丝绳实测直径|绳径/mm", "Rope diameter (mm)|Wire rope dia, mm|rope_diameter_mm"),
    "nominal": ("公称直径(mm)|钢丝绳公称直径|原始尺寸", "Nominal (mm)|Nominal rope diameter|Original diameter"),
    "quantity": ("测量项目|项目|参数", "Quantity|Parameter|Item|Measurement"),
    "value": ("实测值|测量值|数值", "Value|Reading|Measured value"),
    "unit": ("单位|计量单位", "Unit|Units"),
    "result": ("结论|判定|结果", "Result|Status"),
}
TITLES = {
    "breakdown": ("2024年起重机故障记录|炼钢厂行车停机统计表", "Crane breakdown log|Crane faults, 2024"),
    "register": ("起重机械设备台账|起重设备一览表", "Crane register|Asset list"),
    "measurement": ("钢丝绳测量记录|钢丝绳检查记录", "Wire rope measurements|Rope log"),
}


class Clerk:
    def __init__(self, seed):
        self.random, self.side = random.Random(seed), seed % 2

    def say(self, *wordings):
        return self.random.choice(wordings[self.side].split("|"))

    def some(self, *names):
        return [name for name in names if self.random.random() < 0.6]

    def file(self, kind, rows, names):
        if self.random.random() < 0.3:
            self.random.shuffle(names)
        table = [[self.say(*HEADINGS[name]) for name in names], *([row[name] for name in names] for row in rows)]
        if self.some("serial"):
            table = [[number or self.say("序号", "No."), *row] for number, row in enumerate(table)]
        above = [[self.say(*TITLES[kind])], []] if self.some("title") else []
        below = [[], [self.say("制表人：张三", "Prepared by: J. Smith")]] if self.some("signature") else []
        return FORMATS[self.random.choice(["csv", "csv", "xlsx", "html"])](above + table + below)

    def row(self, number):
        return {
            "crane": f"QZ-{self.random.randrange(4) + 11}",
            "code": f"QZ-{number + 11}",
            "place": self.say("炼钢车间|轧钢车间", "Melt shop|Plant 2"),
            "person": self.say("张三|李四", "Bob|Alice"),
            "shift": self.say("甲|乙", "Day|Night"),
            "note": self.say("|||夜班", "|||Night shift"),
        }

    def rows(self):
        return map(self.row, range(self.random.choice([1, 3, 25])))


def read_back(data, **answers):
    reading = read(data, **answers)
    assert reading.records, reading.preview.obstacles.for_a_command()
    return reading.records


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_log(seed):
    clerk, rows = Clerk(seed), []
    timing = clerk.random.choice(["day start end", "start end", "day hours", "day start end minutes", "start minutes"])
    day = clerk.random.choice(["%Y-%m-%d", "%Y/%m/%d", clerk.say("%Y年%m月%d日", "%d %b %Y")])
    clock = "%H:%M" if "day" in timing else f"{day} %H:%M"
    for row in clerk.rows():
        start = datetime.datetime(2024, 1, 1) + datetime.timedelta(minutes=clerk.random.randrange(20_000))
        minutes = 15 * clerk.random.randrange(1, 90)
        end = start + datetime.timedelta(minutes=minutes)
        row |= {"day": start.strftime(day), "start": start.strftime(clock), "end": end.strftime(clock), "at": start}
        row |= {"hours": minutes / 60, "minutes": minutes, "action": clerk.say("更换|调整", "Replaced|Reset")}
        row["part"] = clerk.say("接触器|轨道|司机室|制动器", "Brake|Rail|Structure|Electrical equipment")
        rows.append(row | {"symptom": clerk.say("不动作|制动器失效|异响", "No motion|Brake failed|Noisy")})
    names = ["crane", *timing.split(), "part", *clerk.some("place", "symptom", "action", "person", "shift", "note")]
    # Only clocks show that these lasted into the next day, which is a question.
    is_long = timing == "day start end" and any(row["hours"] > 16 and row["end"] < row["start"] for row in rows)
    found = read_back(clerk.file("breakdown", rows, names), odd_stops="keep" if is_long else "").inspections
    assert found[["record_kind", "equipment_code", "date", "part", "downtime_hours"]].round(
        {"downtime_hours": 6}
    ).to_numpy().tolist() == [
        ["breakdown", row["crane"], pd.Timestamp(row["at"].date()), row["part"], row["hours"]] for row in rows
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_register(seed):
    clerk, rows = Clerk(seed), []
    for number, row in enumerate(clerk.rows(), 1):
        row |= {"name": clerk.say(f"炼钢{number}#", f"Ladle {number}"), "capacity": "5", "last": "2024-01-05"}
        rows.append(row | {"status": clerk.say("在用|正常|报废", "Active|OK|Scrapped")})
    names = ["code", "name", "place", "status", *clerk.some("capacity", "last", "person", "note")]
    found = read_back(clerk.file("register", rows, names)).inspections
    assert found[["record_kind", "equipment_code", "crane_name", "location", "is_out_of_use"]].to_numpy().tolist() == [
        ["register", row["code"], row["name"], row["place"], row["status"] in ("报废", "Scrapped")] for row in rows
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(SEEDS))
def test_measurements(seed):
    clerk, rows = Clerk(seed), []
    for number, row in enumerate(clerk.rows(), 1):
        value = clerk.random.randrange(185, 201) / 10
        row |= {"measured on": f"2024-03-{number:02}", "rope": value, "value": value, "nominal": 20, "unit": "mm"}
        rows.append(row | {"quantity": clerk.say("钢丝绳直径", "Rope diameter"), "result": clerk.say("合格|√", "OK")})
    values = clerk.random.choice([["rope"], ["quantity", "value", "unit"]])
    names = ["crane", "measured on", *values, "nominal", *clerk.some("result", "person", "shift", "note")]
    found = read_back(clerk.file("measurement", rows, names))
    both = found.measurements.join(found.inspections.drop(columns="row"), on="inspection")
    assert both[["record_kind", "equipment_code", "date", "quantity", "value", "nominal"]].to_numpy().tolist() == [
        ["measurement", row["crane"], pd.Timestamp(row["measured on"]), "rope_diameter", row["value"], 20]
        for row in rows
    ]
