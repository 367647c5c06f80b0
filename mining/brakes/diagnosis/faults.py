"""The fault types of the paper's Table 5, and what to check for each."""

import re
from typing import NamedTuple

from inspections.tabular.text import alphanumeric
from qizhongjixie.messages import Message

NORMAL = "F7"
EITHER = "/"  # between the labels of faults that the measured channels cannot tell apart


class Fault(NamedTuple):
    code: str
    name: Message
    check: Message
    pattern: str  # the labels that mean it, in lower case and without spaces


FAULTS = (
    Fault(
        "F1",
        Message("Shoe clearance too small"),
        Message("Measure the clearance with the brake released and reset it. Look for a dragging shoe."),
        "(brake)?(shoe)?clearance(is)?(too)?small|(闸瓦)?间隙(过|太|偏)小",
    ),
    Fault(
        "F2",
        Message("Brake disc overheating"),
        Message("Take the disc's temperature. Look for uneven contact, glazing or oil on the lining."),
        "(brake)?(dis[ck])?overheat(ing|ed)?|(制动盘|闸盘)?过热",
    ),
    Fault(
        "F3",
        Message("Idle-motion time too long"),
        Message("Time the shoe's idle motion. Measure lining wear, reset the clearance and bleed the oil line."),
        "(idle(motion)?|cavity)time(is)?toolong|(空动|空行程)时间过长",
    ),
    Fault(
        "F4",
        Message("Emergency brake fault"),
        Message("Test safety braking and its deceleration. Check the solenoid valves and the pressure setting."),
        "emergencybrak(e|ing)(fault|failure)|(紧急|安全)制动故障",
    ),
    Fault(
        "F5",
        Message("Residual pressure too high"),
        Message("Read the gauge with the brake applied. Check the pressure regulator, the return line and the oil."),
        "residualpressure(is)?too(large|high)|残压过(大|高)",
    ),
    Fault(
        "F6",
        Message("Disc spring fault"),
        Message("Look for cracked or fatigued disc springs. Measure the braking force and the disc's runout."),
        "dis[ck]spring(fault|failure)|[碟蝶]形?弹?簧(故障|失效)",
    ),
    Fault(
        NORMAL,
        Message("Normal"),
        Message("Nothing beyond the routine checks."),
        "normal|ok|healthy|good|none|nofault|正常(状态|运行)?|无(故障)?|良好",
    ),
)


def fault_for(label: str) -> Fault | None:
    """The paper's fault that a label names by its code, its name or both."""
    text = alphanumeric(label)
    for fault in FAULTS:
        code = fault.code.lower()
        if re.fullmatch(f"{code}|({code})?({fault.pattern})", text):
            return fault
    return None


def usual_normal_labels(labels: list[str]) -> list[str]:
    return [label for label in labels if (fault := fault_for(label)) and fault.code == NORMAL]


def label_name(label: str) -> Message:
    """A bare code with its name, and any other label as it was typed."""
    fault = fault_for(label)
    if fault and label.upper() == fault.code:
        return Message("%(code)s %(name)s", code=fault.code, name=fault.name)
    first, _, others = label.partition(EITHER)
    if others and all(map(fault_for, label.split(EITHER))):
        return Message("%(first)s or %(second)s", first=label_name(first), second=label_name(others))
    return Message("%(name)s", name=label)
