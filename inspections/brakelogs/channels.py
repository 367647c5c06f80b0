"""What a brake log can measure: the quantities of the paper's Table 1, and any other number."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from qizhongjixie.messages import Message

OTHER = "other:"
MOST_SHOES = 64
# These tell whether the brake is applied; the pressures are in order of trust.
PRESSURES = ("brake_pressure", "release_pressure", "oil_pressure")
PHASE_CHANNELS = (*PRESSURES, "speed")


@dataclass(frozen=True, eq=False)
class BrakeQuantity:
    key: str
    name: Message
    unit: str
    part: Literal["shoe", "disc", ""]  # what the 3 of `clearance_3` numbers
    ceiling: float  # a column typically above this is in some other unit
    pattern: str  # its headings, in lower case and without spaces or numbers


_SHOE = "(brake)?(shoe|pad|lining)?"
_DISC = "(brake)?(dis[ck])?"
_STATION = "(hydraulic|hyd|hpu)?(station|system|unit)?"
_PRESSURE = "press?(ure)?"
_ZH_SHOE = "(制动器?|盘形闸)?(闸瓦|闸块|闸|瓦)?"
_ZH_DISC = "(制动盘|闸盘|盘)?"
_ZH_STATION = "(液压站|液压系统|液压|系统)?"

QUANTITIES = {
    quantity.key: quantity
    for quantity in (
        BrakeQuantity(
            "clearance", Message("Shoe clearance"), "mm", "shoe", 20,
            f"{_SHOE}(clearance|(air)?gap){_SHOE}|{_ZH_SHOE}间隙",
        ),
        BrakeQuantity(
            "residual_pressure", Message("Residual pressure"), "MPa", "", 35,
            f"{_STATION}(residual(oil)?({_PRESSURE})?|res{_PRESSURE})|{_ZH_STATION}(残压|残余(油压|压力))",
        ),
        BrakeQuantity(
            "contact_area", Message("Contact area"), "%", "shoe", 100,
            f"(percentageof|the)?{_SHOE}contact(area)?(ratio|percentage|rate)?(between{_DISC}and{_SHOE}|{_SHOE})"
            f"|({_ZH_DISC}[与和]{_ZH_SHOE}|{_ZH_SHOE}[与和]{_ZH_DISC}|{_ZH_SHOE})(之?间)?的?(接触面积|接触率|贴合率|贴合面积)(百分比|比例?|率|占比)?",
        ),
        BrakeQuantity(
            "runout", Message("Disc runout"), "mm", "disc", 20,
            f"{_DISC}((axial|lateral)?runout|swing(offset)?|deflection|wobble){_DISC}|{_ZH_DISC}(端面)?(偏摆|跳动|摆动)(偏移)?[量度]?",
        ),
        BrakeQuantity(
            "force", Message("Brake force"), "N", "shoe", 1e8,
            f"({_SHOE}|braking)force{_SHOE}|{_ZH_SHOE}(制动力|正压力)",
        ),
        BrakeQuantity(
            "shoe_temperature", Message("Shoe temperature"), "°C", "shoe", 1500,
            "(brake)?(shoe|pad|lining)temp(erature)?|(制动器?)?(闸瓦|闸块|瓦)温度?",
        ),
        BrakeQuantity(
            "disc_temperature", Message("Disc temperature"), "°C", "disc", 1500,
            "(brake)?dis[ck]temp(erature)?|(制动盘|闸盘|盘)(面|表面)?温度?",
        ),
        BrakeQuantity(
            "oil_pressure", Message("Station oil pressure"), "MPa", "", 35,
            f"{_STATION}(working)?(oil)?{_PRESSURE}|(提升机)?{_ZH_STATION}(工作)?(油压力?|压力)",
        ),
        BrakeQuantity(
            "release_pressure", Message("Release oil pressure"), "MPa", "", 35,
            f"((brake)?release|pinegate|opening)(oil)?{_PRESSURE}|(松闸|开闸|敞闸)(油压|压力)",
        ),
        BrakeQuantity(
            "brake_pressure", Message("Brake oil pressure"), "MPa", "", 35,
            f"(hydraulic)?(brak(e|ing)|brk)(control|system|hydraulic)?(oil|line)?{_PRESSURE}"
            "|((液压)?制动(器|系统|闸)?|闸控(系统)?|盘形闸|工作闸|闸)(油压|压力)|闸压",
        ),
        BrakeQuantity(
            "oil_temperature", Message("Oil temperature"), "°C", "", 200,
            f"{_STATION}oiltemp(erature)?|{_ZH_STATION}(油温度?|油液温度)",
        ),
        BrakeQuantity(
            "speed", Message("Hoisting speed"), "m/s", "", 40,
            "(lifting|hoist(ing)?|wind(er|ing)|rope|cage|skip|conveyance)?(speed|velocity)"
            "|(提升机?|罐笼|箕斗|(提升)?容器|钢丝绳|绞车)?(运行|提升|实际)?速度|绳速|罐速",
        ),
        BrakeQuantity(
            "acceleration", Message("Hoisting acceleration"), "m/s²", "", 40,
            "(lifting|hoist(ing)?)?accel(eration)?|(提升机?)?加速度",
        ),
        BrakeQuantity(
            "idle_time", Message("Idle-motion time"), "s", "shoe", 10,
            f"{_SHOE}idle(motion|stroke|travel)?time|{_ZH_SHOE}(空动|空行程)时间",
        ),
        BrakeQuantity(
            "deceleration", Message("Deceleration in a safety stop"), "m/s²", "", 40,
            "(safety|emergency)(stop|brak(e|ing))?decel(eration)?|(安全|紧急)制动减速度",
        ),
        BrakeQuantity(
            "decay_time", Message("Pressure-decay time"), "s", "", 60,
            "(oil)?(pressure)?decaytime|(油压|压力)(衰减|下降)时间|泄压时间",
        ),
        BrakeQuantity(
            "shut_clearance", Message("Brake-on clearance"), "mm", "shoe", 20,
            f"{_SHOE}(shut|closed|applied|brakeon)(clearance|gap)|{_ZH_SHOE}(合闸|施闸|抱闸)间隙",
        ),
    )
}  # fmt: skip


@dataclass(frozen=True)
class Channel:
    """One column of numbers. Its key is `speed`, `clearance_3`, or `other:` and the heading as typed."""

    key: str
    quantity: BrakeQuantity | None = None
    number: int = 0  # of the shoe or disc; 0 where the log has just one

    @property
    def feature(self) -> str:
        """The key without its number: what a rule calls this channel, whichever shoe it judges."""
        return self.quantity.key if self.quantity else self.key

    @property
    def unit(self) -> str:
        return self.quantity.unit if self.quantity else ""

    @property
    def name(self) -> Message:
        if self.quantity is None:
            return Message("%(name)s", name=self.key.removeprefix(OTHER))
        if self.number:
            return Message("%(name)s %(number)s", name=self.quantity.name, number=self.number)
        return self.quantity.name

    @property
    def place(self) -> str:
        """`shoe_3`, `disc_1`, or empty for the brake as a whole."""
        return f"{self.quantity.part}_{self.number}" if self.quantity and self.number else ""

    @property
    def order(self) -> tuple[int, int]:
        return (list(QUANTITIES).index(self.feature) if self.quantity else len(QUANTITIES), self.number)


@lru_cache(maxsize=4096)
def channel(key: str) -> Channel:
    if key in QUANTITIES:
        return Channel(key, QUANTITIES[key])
    stem, _, digits = key.rpartition("_")
    quantity = QUANTITIES.get(stem)
    if quantity and quantity.part and digits in {str(number) for number in range(1, MOST_SHOES + 1)}:
        return Channel(key, quantity, int(digits))
    return Channel(key)


def place_name(place: str) -> Message:
    part, _, number = place.partition("_")
    if part == "shoe":
        return Message("Shoe %(number)s", number=number)
    return Message("Disc %(number)s", number=number) if part else Message("Whole brake")
