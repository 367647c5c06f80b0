import numpy as np
import pytest

from inspections.brakelogs.reader.headings import read_heading
from inspections.tabular.units import unit_named

KNOWN = """
clearance | clearance |
Brake shoe clearance (mm) | clearance | mm
Brake shoe clearance8 | clearance_8 |
shoe 3 gap [µm] | clearance_3 | μm
clearance_2_um | clearance_2 | μm
X1-brake shoe clearance | clearance |
闸瓦间隙（ｍｍ） | clearance | mm
3号闸瓦间隙/mm | clearance_3 | mm
5#闸间隙mm | clearance_5 | mm
闸瓦间隙 Clearance (单位：微米) | clearance | μm
Hydraulic station residual pressure | residual_pressure |
residual_bar | residual_pressure | bar
液 压 站 残 压 (kPa) | residual_pressure | kPa
Percentage of contact area between brake disc and brake shoe | contact_area |
the contact area between disc and brake shoe | contact_area |
contact% | contact_area | %
contact_area_pct | contact_area | %
闸瓦与制动盘接触面积(%) | contact_area | %
Brake disc swing offset 2 | runout_2 |
run-out in mm | runout | mm
制动盘偏摆量 | runout |
Brake force 1 (kN) | force_1 | kN
闸瓦温度4(℃) | shoe_temperature_4 | °C
Hydraulic station oil pressure | oil_pressure |
Pine gate oil pressure | release_pressure |
Hydraulic brake pressure | brake_pressure |
液压站油温 | oil_temperature |
Lifting velocity (m/s) | speed | m/s
speed_m_s | speed | m/s
提升加速度 m/s² | acceleration | m/s²
idle time (ms) | idle_time | ms
Timestamp | time |
采集时间 | time |
故障类型 | label |
F | label |
Fault Type | label |
Shoe no. | shoe |
cycle | ignore |
Unnamed: 0 | ignore |
序号 | ignore |
Measured residual pressure (mbar) | residual_pressure | mbar
contact_area_avg | contact_area |
闸瓦间隙实测值(丝) | clearance | 0.01 mm
闸瓦间隙3 Clearance 3 (thou) | clearance_3 | mil
Idle stroke time (seconds) | idle_time | s
cycle_count | ignore |
一号闸间隙 | clearance_1 |
十二号闸瓦温度 | shoe_temperature_12 |
运行时间 | ignore |
Contactor current | |
制动力(kgf) | |
序号 No. | ignore |
PS1_mean | |
TS1 | |
"""


@pytest.mark.parametrize("line", KNOWN.strip().splitlines())
def test_a_heading_gives_its_meaning_and_unit(line):
    heading, meaning, unit = (part.strip() for part in line.split("|"))
    found = read_heading(heading)
    assert (found.key, found.unit.symbol if found.unit else "", found.doubtful) == (meaning, unit, False)


@pytest.mark.parametrize("heading", ["X1", "x4 (mm)", "Ｘ２", "clearance limit", "clearance (furlongs)", "左侧间隙"])
def test_an_x_number_or_a_near_miss_is_never_guessed(heading):
    found = read_heading(heading)
    assert (found.key, found.doubtful) == ("", True)


@pytest.mark.parametrize(
    ("value", "unit", "stored"), [(5.1, "bar", 0.51), (320, "kPa", 0.32), (1070, "um", 1.07), (212, "℉", 100)]
)
def test_a_converted_value_is_exactly_the_one_that_a_rule_names(value, unit, stored):
    assert unit_named(unit).convert(np.array([value], float))[0] == stored


@pytest.mark.parametrize(
    "heading",
    ["Gap left", "idle_time_max", "Dead time", "贴合度", "空动时间A", "间隙×10", "残压(torr)", "Clearance 上限"],
)
def test_what_may_have_a_limit_never_passes_for_another_channel_or_unit(heading):
    found = read_heading(heading)
    assert (found.key, found.doubtful) == ("", True)
