"""What a column's heading says that it holds, in Chinese or English."""

import re
from functools import lru_cache
from typing import NamedTuple

from inspections.brakelogs.channels import MOST_SHOES, QUANTITIES
from inspections.brakelogs.units import Unit, unit_named
from inspections.sheets.text import plain

TIME, LABEL, OTHER_LABEL, SHOE, CHANNEL, IGNORE = "time", "label", "other_label", "shoe", "channel", "ignore"

_ROLES = {
    TIME: "(sample|record(ed)?|log|reading)?(date)?(time(stamp)?|date)(utc|local)?|ts?|recordedat|elapsed(time)?"
    "|(采集|采样|记录|监测)?(日期)?(时间戳?|日期|时刻)",
    LABEL: "f|(fault|failure)(type|code|label|class|mode|name)?|label|class|diagnosis|target|decision(attribute)?"
    "|故障(类型|类别|代码|编号|名称|标签|模式)?|标签|类别|诊断(结果|结论)?|决策属性",
    SHOE: "(brake)?shoe(no|number|id)?|闸瓦(编?号|序号)?",
    IGNORE: "no|nr|id|index|idx|seq(uence)?|unnamed|(row|line|sample|cycle|record|reading|serial)(no|number|id|index)?"
    "|序号|编号|行号|(样本|循环|记录)(编?号|序号|次数)?",
}
_TELLING_WORDS = re.compile("clearance|residual|contact|runout|swing|间隙|残压|接触|偏摆")
_BRACKETED = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")
_X_NUMBER = re.compile(r"(?<![a-z])x\d+")


class Meaning(NamedTuple):
    key: str = ""  # a role or a channel's key; empty where the heading does not say
    unit: Unit | None = None
    doubtful: bool = False  # a bare X number, or nearly the name of a channel that has a limit


@lru_cache(maxsize=4096)
def read_heading(heading: str) -> Meaning:
    text = plain(heading[:200])
    if re.fullmatch(r"[-+\d.,: ]*", text):
        return Meaning()
    # Both of the paper's tables number their columns X1, X2..., and differently: only the words count.
    words, unit = _without_unit(_X_NUMBER.sub(" ", text))
    numbers = [int(digits) for digits in re.findall(r"\d{1,9}", words)]
    letters = re.sub(r"[\W\d_]", "", re.sub(r"第(?=\d)|(?<=\d)\s*号|\bno\.?(?=\s*\d)", "", words))
    if not letters:
        return Meaning(IGNORE if text == "#" else "", unit, doubtful=bool(_X_NUMBER.search(text)))
    # A heading in both languages is known by either.
    for name in (letters, re.sub("[a-z]", "", letters), re.sub("[^a-z]", "", letters)):
        if meaning := _meaning(name, numbers):
            return Meaning(meaning, unit)
        if not (re.search("[a-z]{4}", letters) and re.search("[^a-z]{2}", letters)):
            break
    return Meaning("", unit, doubtful=bool(_TELLING_WORDS.search(letters)))


def _without_unit(text: str) -> tuple[str, Unit | None]:
    for bracket in _BRACKETED.finditer(text):
        if unit := unit_named(re.sub(r"^\s*(units?|单位|in )\s*:?", "", bracket[1]) or bracket[1]):
            return text.replace(bracket[0], " "), unit
    for gap in re.finditer(r"[\s_/,]+(in\s+)?|(?<=[一-鿿])(?=[^一-鿿])|(?=%)", text):
        if text[: gap.start()].strip() and (unit := unit_named(text[gap.end() :].replace("_", "/"))):
            return text[: gap.start()], unit
    return text, None


def _meaning(name: str, numbers: list[int]) -> str:
    name = re.sub("(value|值)$", "", name)
    for quantity in QUANTITIES.values():
        if re.fullmatch(quantity.pattern, name):
            if not numbers:
                return quantity.key
            if quantity.part and len(numbers) == 1 and 1 <= numbers[0] <= MOST_SHOES:
                return f"{quantity.key}_{numbers[0]}"
    if numbers and name != "unnamed":
        return ""
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(pattern, name)), "")
