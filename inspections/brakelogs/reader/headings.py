"""What a column's heading says that it holds, in Chinese or English."""

import re
from functools import lru_cache
from typing import NamedTuple

from inspections.brakelogs.channels import MOST_SHOES, PRESSURES, QUANTITIES, channel
from inspections.tabular.text import alphanumeric, caseless
from inspections.tabular.units import Unit, unit_named

TIME, LABEL, OTHER_LABEL, SHOE, CHANNEL, IGNORE = "time", "label", "other_label", "shoe", "channel", "ignore"
TAG, VALUE, UNIT, DESCRIPTION, QUALITY = "tag", "value", "unit", "description", "quality"
SERIAL_DATE = "serial_date"
TIMES = (TIME, SERIAL_DATE)

_ROLES = {
    TIME: "(sample|record(ed)?|log|reading|event|source|data|utc|local)?(date(and)?)?(time(stamp|string|ofday)?|date)"
    "(utc|gmt|local)?|ts?|tstamp|utc|clock|recordedat|elapsed(time)?"
    "|(unix|epoch|posix)(epoch)?(time(stamp)?|ts)?|(yyyymmdd)?hhmmss|yyyymmdd"
    "|(采集|采样|记录|监测|数据|存储|更新|北京)?(日期)?(时间戳?|日期|时刻)|年月日|时分秒",
    LABEL: "f|(fault|failure)(type|code|label|class|category|mode|name)?|label|class|diagnosis|target"
    "|decision(attribute)?|故障(类型|类别|种类|代码|编号|名称|标签|模式)?|标签|类别|诊断(结果|结论)?|决策属性",
    SHOE: "(brake)?shoe(no|number|id)?|闸瓦(编?号|序号)?",
    IGNORE: "no|nr|id|index|idx|seq(uence)?|unnamed|(elapsed|time|operating|running)?(hours|minutes|seconds)"
    "|(row|line|sample|cycle|record|reading|serial|run|test|trip|batch)(no|num|number|id|index|count(er)?)?"
    "|序号|编号|行号|(样本|循环|记录|试验|测试)(编?号|序号|次数)?|(累计)?(提升次数|运行(时间|时长|小时数?))",
}
# A heading with one of these words may be a channel that has a limit, so it is asked about if not understood.
_TELLING_WORDS = re.compile(
    "clearance|(?<!me)gap|resid|contact(?!or)|runout|swing|wobble|deflection|(idle|dead|lag)[a-z]*time|idlemotion"
    "|间隙|残压|残余|接触(?!器)|贴合|偏摆|跳动|摆动|空动|空行程"
)
# Headings that could be one of these channels, if their column holds numbers.
_RESEMBLING = {
    (*PRESSURES, "residual_pressure"): "pressure|(?<![a-z])press?(?![a-z])|压力|压强|油压|闸压|液压(?![站系油泵])",
    ("speed",): "speed|velocity|(?<![a-z])(spd|vel)(?![a-z])|(?<![加减])速度|速率|[转车绳罐线]速",
    ("deceleration", "acceleration"): "decel|减速度",
    ("shoe_temperature", "disc_temperature", "oil_temperature"): "(shoe|pad|lining|dis[ck]|brake|oil).*temp"
    "|temp.*(shoe|pad|lining|dis[ck]|brake|oil)|(闸|制动|油).*温",
}
_SOMETHING_ELSE = re.compile(
    r"motor|pump|lub[er]|gear|bearing|drum|accumul|cool|water|compress|limit|setp|alarm|thresh|target|command"
    r"|(?<![a-z])(fan|air(?! ?gap)|wind|set|sp|ref|cmd|max|min)(?![a-z])"
    r"|电机|泵|润滑|减速[器机箱]|轴承|滚筒|蓄能|冷却|风|水|[上下]限|限值|设定|给定|报警|阈值"
)
_PART = re.compile(
    r"shoe|pad|dis[ck]|cal+iper|left|right|side|(brake|station)[\W_]*(\d|[ab]$)|^[ablr]$|闸瓦|号闸|#闸|盘|左|右|侧"
)
_HOIST = (
    r"(?:(?:main|aux|mine)[_ ]?)?(?:hoist|winder|shaft|plc|tsj|mh|h(?=\d))[_ ]?\d*"
    r"|(?:\d+[#号]?)?(?:[主副]井(?:提升机)?|提升机)"
)
_HOIST_FIRST = re.compile(rf"^(?:(?:{_HOIST})(?:[-_ ]+|(?=[^a-z])))+")
_PRESENT_VALUE = re.compile(r"[._:/\\](pv|f_cv|cv|val|value|pv_out)$| valuey$")
_PATH_STEP = re.compile(r"(?<!\bno)[.\\/:;=!\]]+(?! )")
_TALL_ROLES = {
    TAG: "(tag|var(iable)?|point|signal|sensor|channel|param(eter)?|metric|measurement|attribute|node)"
    "(name|id|path|no|code|index)?|(item|value)(name|id)|pi(tag|point)|标签(名称?|点)|(位号|点名|点号)"
    "|(测点|监测点|点位|变量|参数|信号|传感器|通道|指标|监测项目?|数据项)(名称?|编?号|编码|id)?",
    VALUE: "(var|real|tag|point|process|measured|num(eric)?|data|float|archive)?val(ue)?|pv|reading"
    "|(测点|变量|参数|测量|监测|实时|实测|历史|当前|采集|采样|工程|过程)?(数?值|数据)|读数",
    UNIT: "(eng(ineering)?)?units?|eu|uom|(工程|计量)?单位",
    DESCRIPTION: "(tag|point)?(desc(ription|riptor)?|comment)|(测点|变量|标签|点)?(描述|说明|注释)",
}
_QUALITY = re.compile(
    r"(.*?)[\W_]*(?:(?:opc(?:[ _]?[ud]a)?|data|value)?[ _]?(?:quality(?:[ _]?(?:code|flag))?|validity|questionable)"
    r"|(?<![a-z])(?:qual|qc|valid|is[ _]?(?:good|valid))|(?<=[._ ])q"
    r"|(?:数据)?(?:(?:质量|品质)(?:戳|码|位|代码|标志)?|有效性))\W*"
)
_TIME_PARTS = {
    "year": "year|yyyy|年份?",
    "month": "month|月份?",
    "day": "day|日",
    "hour": "hour|hh|小?时",
    "minute": "min(ute)?|分钟?",
    "second": "sec(ond)?|秒",
    "millisecond": "ms(ec)?|milli(s|tm|sec(ond)?s?)?|毫秒数?",
    "half": "ampm|meridiem|上午?下午",
    "zone": "timezone|tz|(utc|tz|timezone)offset|时区",
}
_MEASURED = re.compile(
    "^(measured|actual|average|avg|mean|实测|实际|平均)|(value|reading|average|avg|mean|(实测|测量|平均)?值)$"
)
_SCALED = re.compile(r"[×*]\s*\d")
_BRACKETED = re.compile(r"[(\[【]([^()\[\]【】]*)[)\]】]")
_UTC_OFFSET = re.compile(r"(?:(?<=utc)|(?<=gmt)) ?[-+][\d:]+")
_CHINESE_NUMBERS = [*"一二三四五六七八九十", *(f"十{digit}" for digit in "一二三四五六七八九")]
_CHINESE_NUMBER = re.compile("(?<![一二三四五六七八九十])(十?[一二三四五六七八九]|十)(?=[号#])")
_X_NUMBER = re.compile(r"(?<![a-z])x\d+")


class ColumnMeaning(NamedTuple):
    key: str = ""  # a role or a channel's key; empty where the heading does not say
    unit: Unit | None = None
    doubtful: bool = False  # a bare X number, or nearly the name of a channel that has a limit
    resembles: tuple[str, ...] = ()  # the quantities that an unknown pressure, speed or temperature could be


@lru_cache(maxsize=4096)
def read_heading(heading: str) -> ColumnMeaning:
    """What a heading means. Also reads a historian's tag, such as `Hoist1.Brake.Shoe3.Gap.PV`."""
    text = caseless(heading[:200])
    meaning = _read_words(text)
    if meaning.key:
        return meaning
    if key := _path_meaning(_without_unit(text)[0].strip()):
        return ColumnMeaning(key, meaning.unit)
    return meaning._replace(resembles=resembling(text, meaning.unit))


def resembling(text: str, unit: Unit | None) -> tuple[str, ...]:
    for keys, pattern in _RESEMBLING.items():
        if re.search(pattern, text) or (unit and unit.base != "°C" and unit.base == channel(keys[0]).unit):
            return keys
    return ()


def is_of_something_else(text: str) -> bool:
    """Whether it speaks of another machine, or of a setting: a motor's speed, a clearance's limit."""
    return bool(_SOMETHING_ELSE.search(caseless(text)))


def tall_role(heading: str) -> str:
    """The heading's role (tag, value, unit or description) in a file with a row for each tag and time, or ""."""
    name = alphanumeric(_without_unit(caseless(heading[:200]))[0])
    return next((role for role, pattern in _TALL_ROLES.items() if re.fullmatch(pattern, name)), "")


def quality_subject(heading: str) -> str | None:
    """For a quality column such as "Gap1 quality", the name before that word (maybe ""). Otherwise None."""
    found = _QUALITY.fullmatch(re.sub(r" \[[a-z]+\]$", "", caseless(heading)))
    return found[1] if found else None


def time_part(heading: str) -> str:
    return next((part for part, pattern in _TIME_PARTS.items() if re.fullmatch(pattern, alphanumeric(heading))), "")


def _path_meaning(text: str) -> str:
    """The channel that the end of a path names, if nothing before it could change its meaning."""
    steps = [step for step in _PATH_STEP.split(_PRESENT_VALUE.sub("", text)) if step]
    for start in range(len(steps)):
        before, end = steps[:start], _HOIST_FIRST.sub("", " ".join(steps[start:]))
        if any(is_of_something_else(step) or _PART.search(step) or _TELLING_WORDS.search(step) for step in before):
            break
        # A bare "pressure" or "speed" could be of anything, so it must follow the hoist's name.
        is_vague = re.fullmatch("press?(ure)?|speed|velocity|压力|速度", alphanumeric(end))
        if is_vague and before and not re.fullmatch(_HOIST, before[-1]):
            break
        if channel((found := _read_words(end)).key).quantity and not found.unit:
            return found.key
    return ""


def _read_words(text: str) -> ColumnMeaning:
    if re.fullmatch(r"[-+\d.,: ]*", text):
        return ColumnMeaning()
    # Both of the paper's tables number their columns X1, X2..., and differently: only the words count.
    words, unit = _without_unit(_X_NUMBER.sub(" ", _UTC_OFFSET.sub("", text)))
    words = _CHINESE_NUMBER.sub(lambda found: str(_CHINESE_NUMBERS.index(found[0]) + 1), words)
    numbers = [int(digits) for digits in re.findall(r"\d{1,9}", words)]
    name = re.sub(r"[\W\d_]", "", re.sub(r"第(?=\d)|(?<=\d)\s*号|\bno\.?(?=\s*\d)", "", words))
    if not name:
        return ColumnMeaning(IGNORE if text == "#" else "", unit, doubtful=bool(_X_NUMBER.search(text)))
    meaning = "" if _SCALED.search(words) else _meaning(name, numbers) or _bilingual_meaning(name, numbers)
    return ColumnMeaning(meaning, unit, doubtful=not meaning and bool(_TELLING_WORDS.search(name)))


def _bilingual_meaning(both: str, numbers: list[int]) -> str:
    """Reads a heading in both languages. Both names must agree if the other could be a unit or "maximum"."""
    names = re.sub("[a-z]", "", both), re.sub("[^a-z]", "", both)
    if len(names[0]) < 2 or len(names[1]) < 2:
        return ""
    chinese, english = (_meaning(name, list(dict.fromkeys(numbers))) for name in names)
    if chinese and english:
        return chinese if chinese == english else ""
    may_be_unit = len(names[1]) < 4
    return "" if may_be_unit or _TELLING_WORDS.search(both) or is_of_something_else(both) else chinese or english


def _without_unit(text: str) -> tuple[str, Unit | None]:
    for bracket in _BRACKETED.finditer(text):
        if unit := unit_named(re.sub(r"^\s*(units?|单位|in )\s*:?", "", bracket[1]) or bracket[1]):
            return text.replace(bracket[0], " "), unit
    for gap in re.finditer(r"[\s_/,]+(in\s+)?|(?<=[一-鿿])(?=[^一-鿿])|(?=%)", text):
        if text[: gap.start()].strip() and (unit := unit_named(text[gap.end() :].replace("_", "/"))):
            return text[: gap.start()], unit
    return text, None


def _meaning(name: str, numbers: list[int]) -> str:
    for quantity in QUANTITIES.values():
        if re.fullmatch(quantity.pattern, _MEASURED.sub("", name)):
            if not numbers:
                return quantity.key
            if quantity.part and len(numbers) == 1 and 1 <= numbers[0] <= MOST_SHOES:
                return f"{quantity.key}_{numbers[0]}"
    if numbers and name != "unnamed":
        return ""
    return next((role for role, pattern in _ROLES.items() if re.fullmatch(f"({pattern})(value|值)?", name)), "")
