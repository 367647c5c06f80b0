"""Works out what a column or row measures, from its name, the part beside it, or the sheet's title."""

import re
from functools import lru_cache
from typing import NamedTuple

from inspections.language.headings.meanings import split_clause
from inspections.language.headings.measurements import ROPE_MAKE
from inspections.language.headings.other_kinds import TITLES, meaning_in
from inspections.language.matcher.positions import position_in
from inspections.language.measurements.quantities import Named, Quantity, quantity_named, read_name
from inspections.language.measurements.units import measuring_unit
from inspections.language.record_kinds import RecordKind
from inspections.tabular.tables import Heading
from inspections.tabular.text import alphanumeric, simplified

_FIGURE = r"\d+(?:\.\d+)? ?(?:[a-zμΩω°%]{1,4}(?![a-z])|毫米|兆?欧姆?|根)?"
_NOMINAL = re.compile(
    rf"(?:(?:公称|标称|名义|原始|初始|原)(?:直径|尺寸|厚度|值)?"
    rf"|nominal|nom\.?|original|new|[φϕø⌀])[ :：=φϕø⌀]*({_FIGURE})",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    rf"(?:(?:限值|极限|报废值?|limit|discard at)[ :：=]*|应?(?=[≤≥<>]|不[大小低高]于|不超过|(?:max|min)\b))"
    rf"((?:[≤≥<>]=?|不[大小低高]于|不超过|max\.?|min\.?)? ?{_FIGURE})",
    re.IGNORECASE,
)
_EMPTY_BRACKETS = re.compile(r"[(（][ ,，;；]*[)）]|[ ,，;；]+(?=[)）])")
_POINT = re.compile(
    r"(测量?点|位置|截面|point|position|pos|reading|(实测|测量)值?)(\d{1,2}|[a-f一二三四五六])|第[\d一二三四五六]次|最[大小]值?|(min|max)(imum)?|[a-f][点处]|[主副]钩"
)
_AROUND_A_TOPIC = re.compile(
    r"\d{4} ?年?度?|\d+ ?月份?|[月季年]度|定期|(测量|检测|检查|监测|测试|实测)?(记录|台账|统计|汇总|数据)[表单]?"
    r"|(测量|检测|测试)表?$"
    r"|\b(measurements?|readings?|logs?|records?|sheet|history|checks?|tests?|monthly|annual)\b",
    re.IGNORECASE,
)
_SIZES = {
    ("钢丝绳",): "直径",
    ("rope",): " diameter",
    ("衬垫", "闸瓦", "轮缘"): "厚度",
    ("lining", "flange"): " thickness",
}
_BRACKETED = re.compile(r"[(（]([^()（）]*)[)）]|单位[:：] ?(\S+)")


class Subject(NamedTuple):
    """What is measured. `name` is "" if unknown. `nominal` and `limit` are text from the name: 20 mm, ≤4."""

    quantity: Quantity | None
    name: str
    unit: str
    position: str
    nominal: str = ""
    limit: str = ""


def heading_text(heading: Heading) -> str:
    """The heading with its section and unit. A heading for a rope's make (6×37-φ24) becomes "nominal diameter"."""
    text = ROPE_MAKE.sub(lambda found: "nominal diameter" if found[0].isascii() else "公称直径", heading.text)
    unit = heading.unit.strip("()[]（）")
    text = " ".join((*heading.sections[-1:], text))
    return f"{text}({unit})" if measuring_unit(unit) else text


def named_by(heading: Heading) -> Named:
    """The quantity that a heading names: with its section or, if that fails (电气 over 接地电阻), without."""
    whole = read_name(without_figures(heading_text(heading))[0])
    return (
        whole
        if whole.quantity
        else quantity_named(without_figures(heading_text(heading._replace(sections=())))[0]) or whole
    )


def subject_of_heading(heading: Heading, part: str = "", titles: tuple[str, ...] = (), unit: str = "") -> Subject:
    whole = subject_of(heading_text(heading), part, titles, unit)
    alone = subject_of(heading_text(heading._replace(sections=())), part, titles, unit)
    return alone if alone.quantity and not whole.quantity else whole


@lru_cache(maxsize=8_192)
def subject_of(text: str, part: str = "", titles: tuple[str, ...] = (), unit: str = "") -> Subject:
    """`part` and `unit` are the row's own cells. 直径 beside 钢丝绳, or under a title that has it, is a rope's."""
    text, nominal, limit = without_figures(split_clause(text)[1])
    own = read_name(text)
    is_point = bool(_POINT.fullmatch(alphanumeric(simplified(own.name))))
    is_bare = is_point or not own.name or meaning_in(RecordKind.MEASUREMENT, own.name) == ("measurement", 0)
    unit = unit or own.unit
    name = "" if is_bare else own.name
    point = own.name if is_point else ""
    # The unit tells whether the value is a loss in percent or a size.
    in_percent = "(%)" if unit == "%" else ""
    is_part = (whole := quantity_named(f"{part} {name}".strip() + in_percent)) and not whole.position
    for wording, position in ((name, "" if is_part else part), (f"{part} {name}".strip(), "")):
        if known := quantity_named((_in_full(wording) if unit == "mm" else wording) + in_percent):
            return Subject(known.quantity, wording, unit, _joined(position, known.position, point), nominal, limit)
    topics = list(map(_topic, titles))
    for topic, its_unit, its_nominal, its_limit in topics:
        for start in range(len(topic)):
            if known := quantity_named((wording := _in_full(f"{topic[start:]} {name}".strip())) + in_percent):
                if not position_in(known.position) and alphanumeric(known.position) not in alphanumeric(name):
                    continue  # the m1 of a file's name is no point on the part
                position, figures = _joined(part, known.position, point), (nominal or its_nominal, limit or its_limit)
                return Subject(known.quantity, wording, unit or its_unit, position, *figures)
    if is_bare:
        titled = (
            each
            for each, title in zip(topics, titles, strict=True)
            if TITLES[RecordKind.MEASUREMENT].search(simplified(title))
        )
        name, its_unit, *_ = next((each for each in titled if each[0]), (part, "", "", ""))
        return Subject(None, name, unit or its_unit, _joined("" if name == part else part, point), nominal, limit)
    return Subject(None, name, unit, part, nominal, limit)


def _in_full(name: str) -> str:
    """Adds the dimension that a bare part implies: "rope" gives "rope diameter", "lining" "lining thickness"."""
    return name + next((size for parts, size in _SIZES.items() if name.lower().endswith(parts)), "")


def without_figures(text: str) -> tuple[str, str, str]:
    """Splits a name into (the rest, its nominal value, its limit)."""
    figures = []
    for pattern in (_NOMINAL, _LIMIT):
        found = pattern.search(text)
        figures.append(found[1].strip() if found else "")
        text = pattern.sub("", text, count=1)
    return _EMPTY_BRACKETS.sub("", text).strip(), figures[0], figures[1]


def _topic(title: str) -> tuple[str, str, str, str]:
    """What a title says is measured, with its unit, nominal value and limit."""
    title, nominal, limit = without_figures(title[:80])
    units = (measuring_unit(re.sub("^单位[:：]", "", found[1] or found[2])) for found in _BRACKETED.finditer(title))
    topic = " ".join(_AROUND_A_TOPIC.sub("", _BRACKETED.sub("", title).replace("_", " ")).split())
    return topic.strip(" -–—:："), next((unit.symbol for unit in units if unit), ""), nominal, limit


def _joined(*texts: str) -> str:
    return " ".join(dict.fromkeys(filter(None, texts)))
