"""Works out which part the values were measured on, and which columns give positions such as Main and Aux."""

import re

import numpy as np

from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.measurements import OF_THE_WEATHER, PART, WHO_OR_HOW
from inspections.language.matcher.positions import position_in
from inspections.language.measurements.values import read_value
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.measured_quantities import named_by
from inspections.reader.plan import Plan, Role
from inspections.tabular.grid import Column, combined_codes, last_marked
from inspections.tabular.text import alphanumeric, simplified

MOST_POSITIONS = 16
ROPE_MILLIMETRES = (4, 80)
CRANE_KEYS = (*CRANE_FIELDS, "crane", "name", "crane_name")
_NOMINAL_DIAMETER = re.compile("(公称|标称|名义)直径|nominaldia(meter)?")
_OTHER_ROUND_PART = re.compile("[轮链销轴筒杆]|wheel|sheave|chain|pin|shaft|drum|rod")


def topics(plan: Plan) -> tuple[str, ...]:
    """Texts that may name the measured part: the titles, and then a heading such as "Rope"."""
    found = (PART.fullmatch(alphanumeric(simplified(each.heading))) for each in plan.roles if not each.contents.states)
    parts = {each["part"].removeprefix("wire") for each in found if each}
    titles = plan.region.titles if plan.table_kind else ()
    return (*titles, *(parts if len(parts) == 1 else ()), *(() if parts else rope_by_its_size(plan)))


def rope_by_its_size(plan: Plan) -> tuple[str, ...]:
    """Assumes that 公称直径 is a rope's, if the sizes fit a rope and no other round part is named."""
    sizes = [
        each
        for each in plan.roles
        if _NOMINAL_DIAMETER.fullmatch(alphanumeric(simplified(each.heading.partition("(")[0])))
    ]
    if not sizes:
        return ()
    texts = [text for cells in plan.cells("position", "quantity", "item_name") for text in cells.used(50)]
    if _OTHER_ROUND_PART.search(
        simplified(" ".join([*plan.region.titles, *texts, *(each.heading for each in plan.roles)]))
    ):
        return ()
    least, most = ROPE_MILLIMETRES
    fits = sizes[0].contents.share(lambda text: least <= (read_value(text, None) or 0) <= most) > 0.8
    return ("rope" if sizes[0].heading.isascii() else "钢丝绳",) if fits else ()


def names_position(plan: Plan, each: Role) -> bool:
    """Whether the column gives positions: Main and Aux under "Rope", or words that tell a day's rows apart."""
    contents, heading = each.contents, alphanumeric(simplified(each.heading))
    if each.column.is_label or not contents.filled or contents.states or contents.dates:
        return False
    if (part := PART.fullmatch(heading)) and not named_by(each.column.heading).quantity:
        is_number = contents.share(lambda text: text.isdigit() and int(text) <= MOST_POSITIONS // 2) == 1
        is_word = contents.share(lambda text: (text[0].isalpha() and text[0] not in "φΦ") or position_in(text)) > 0.8
        if (is_number or is_word) and (part["detail"] or not contents.findings):
            return True
    is_other = WHO_OR_HOW.search(heading) or OF_THE_WEATHER.search(heading) or heading_meaning(each.heading).name
    is_worded = contents.share(lambda text: read_value(text, None) is None or position_in(text)) > 0.8
    if is_other or not is_worded or contents.distinct > MOST_POSITIONS or contents.findings:
        return False
    return tells_rows_apart(plan, each)


def tells_rows_apart(plan: Plan, each: Role) -> bool:
    """Whether the column differs between rows with the same crane, day, quantity and position."""
    keys = plan.cells(*CRANE_KEYS, "owner", "date", "quantity", "position")
    return bool(plan.of("date")) and varies_within(keys, each.column.cells)


def varies_within(keys: list[Column], cells: Column) -> bool:
    """Whether rows with the same keys have different texts. A blank key repeats the one above."""
    if not cells.filled.any():
        return False
    codes = [np.zeros(len(cells), int), *(key.codes[last_marked(key.filled)] for key in keys)]
    codes = [each[cells.filled] for each in codes]
    return bool(combined_codes([*codes, cells.codes[cells.filled]]).max() > combined_codes(codes).max())
