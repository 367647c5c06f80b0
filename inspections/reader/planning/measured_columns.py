"""Which columns hold measured values, and which give their units, nominal values and limits."""

import re

import numpy as np

from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.measurements import AVERAGE, OF_THE_WEATHER, ROPE_MAKE
from inspections.language.headings.other_kinds import meaning_in
from inspections.language.measurements.quantities import DOWN, UP, position_key, read_name
from inspections.language.measurements.stated_limits import rope_size
from inspections.language.measurements.units import measuring_unit
from inspections.language.measurements.values import OFF_SCALE, read_value
from inspections.language.record_kinds import RecordKind
from inspections.reader.fields import CRANE_FIELDS
from inspections.reader.measured_quantities import named_by, subject_of, subject_of_heading
from inspections.reader.plan import ColumnDoubt, Plan, Role
from inspections.reader.planning.measured_parts import CRANE_KEYS, names_position, topics, varies_within
from inspections.tabular.text import alphanumeric
from qizhongjixie.messages import Message

_FIGURE = re.compile(r"\D{0,6}\d[\d.,/、~ -]*\D{0,12}|∞.{0,3}")
_EXTREME = re.compile("最[大小]值?|(min|max)(imum)?(value)?")
_LIMIT_OR_VALUE = Message("Is this column a limit, or a value that was measured?")
_NO_QUANTITY = Message("Nothing says what this column measures. Name the quantity in its heading, or leave it out.")
_WHOSE_FIGURES = Message("Nothing says which quantity this column is about. Name it in the heading, or leave it out.")


def holds_values(each: Role) -> bool:
    """Mostly figures, with perhaps a unit or a tick beside each. Under a quantity's name, one figure will do."""
    contents = each.contents
    if each.field == "measurement" and not each.is_guess:
        return True
    if heads_quantity(each) and not (contents.states or contents.dates or contents.findings):
        return contents.share(lambda text: _FIGURE.fullmatch(text) or OFF_SCALE.fullmatch(text)) > 0
    is_other = contents.share(lambda text: not _FIGURE.fullmatch(text) and not contents.vocabulary.says_untested(text))
    return contents.share(_FIGURE.fullmatch) > is_other and not contents.dates


def heads_quantity(each: Role) -> bool:
    """Whether the heading names a measured quantity. Only 0 and 1 under 接地电阻 are results, not values."""
    named = named_by(each.column.heading)
    is_count = re.search("数|count|number|no of|wires", each.heading, re.IGNORECASE)
    are_flags = each.contents.share(("0", "1").__contains__) == 1 and not named.unit and not is_count
    return bool(named.quantity) and named.role == "value" and not are_flags


def heads_values(each: Role) -> bool:
    """Whether the heading means "measured value", as 实测值 does."""
    return meaning_in(RecordKind.MEASUREMENT, each.heading) == ("measurement", 0)


def heads_point(each: Role) -> bool:
    """Whether the column has the values at one point, as 测点1 does. A plain 测点 names each row's point."""
    return each.heading[-1:].isdigit() and holds_values(each)


def limit_direction(each: Role) -> int:
    """UP for an upper limit's heading (上限, Max), DOWN for a lower one, else 0."""
    named, name = named_by(each.column.heading), alphanumeric(read_name(each.heading).name)
    return named.direction or (0 if not _EXTREME.fullmatch(name) else UP if re.match("最大|max", name) else DOWN)


def is_rope_make(each: Role) -> bool:
    return bool(ROPE_MAKE.search(each.heading))


def is_of_earlier_inspection(each: Role) -> bool:
    return any(
        heading_meaning(text).name == "other_inspection" for text in (*each.column.heading.sections, each.heading)
    )


def _is_specification(each: Role) -> bool:
    """Whether a label such as 钢丝绳直径 gives the design size, and not a measurement."""
    quantity = named_by(each.column.heading).quantity
    is_size = quantity is not None and quantity.is_share
    return each.column.is_label and is_size and not re.search("实测|测量|measured|actual", each.heading.lower())


def find_measured(plan: Plan) -> None:
    """Finds measured values in a table of inspections, among the columns that have no other role."""
    spare = plan.guessed("", "ignore")
    for each in spare:
        is_headed_so = heads_quantity(each) or (heads_values(each) and plan.of("item_name")) or _is_of_topic(plan, each)
        if is_headed_so and holds_values(each) and not (is_of_earlier_inspection(each) or _is_specification(each)):
            each.field = "measurement"
    if not plan.of("measurement") and not (plan.of("item_name") and any(map(heads_values, plan.of("note", "result")))):
        return
    for each in (*spare, *plan.guessed("owner")):
        meaning = meaning_in(RecordKind.MEASUREMENT, each.heading).name
        if (meaning == "unit" and each.contents.share(measuring_unit) > 0.3) or (
            meaning in ("nominal", "limit") and each.field in ("", "ignore") and holds_values(each)
        ):
            each.field = meaning
        elif is_rope_make(each) and each.contents.share(rope_size) and measured_by(plan, each):
            each.field = "nominal"
        elif each.field in ("", "ignore") and not plan.has_results and names_position(plan, each):
            each.field = "position"


def _is_of_topic(plan: Plan, each: Role) -> bool:
    """Whether another heading supplies this column's part, as 钢丝绳规格 does for 实测直径."""
    if meaning_in(RecordKind.MEASUREMENT, each.heading).name != "measurement" or each.column.is_label:
        return False
    return bool(subject_of_heading(each.column.heading, titles=topics(plan)).quantity)


def settle_measured(plan: Plan) -> None:
    """Sets the roles in a sheet of measurements. Any column of numbers with no other role holds measured values."""
    for each in plan.roles:
        if each.is_guess and each.field not in (*CRANE_FIELDS, "date", "report_no", "capacity", "span"):
            each.field = _field_of(plan, each)
    for each in plan.guessed("measurement", "limit"):
        if _EXTREME.fullmatch(alphanumeric(read_name(each.heading).name)) and each.contents.filled:
            each.field = "limit"
            if not _is_fixed(plan, each):
                each.field, each.doubt = "", ColumnDoubt(_LIMIT_OR_VALUE, ("limit", "measurement"))
    for each in plan.guessed("location"):
        if not plan.of("position") and _differs_within_a_day(plan, each):
            each.field = "position"
    for each in plan.guessed(""):
        if not each.doubt and names_position(plan, each):
            each.field = "position"
    for each in plan.guessed("position"):
        if not plan.of("quantity") and each.contents.share(lambda text: subject_of(text).quantity) > 0.5:
            each.field = "quantity"
    for each in plan.of("measurement"):
        subject = subject_of_heading(each.column.heading, titles=topics(plan))
        if not (subject.name or plan.of("quantity", "position")) and each.contents.filled:
            each.field, each.doubt = "", ColumnDoubt(_NO_QUANTITY, ())
    values = plan.of("measurement")
    for each in plan.of("nominal", "limit"):
        if each.contents.filled and values and not measured_by(plan, each):
            # If only broken wires are counted, the rope's nominal diameter belongs to no column and is ignored.
            are_known = all(subject_of_heading(other.column.heading, titles=topics(plan)).quantity for other in values)
            is_idle = each.field == "nominal" and (
                is_rope_make(each) or (are_known and named_by(each.column.heading).quantity)
            )
            each.field, each.doubt = ("ignore", None) if is_idle else ("", ColumnDoubt(_WHOSE_FIGURES, ()))
    for each in plan.of("verdict"):
        # A sheet of measurements passes nothing, so only an adverse word is kept.
        is_silent = each.contents.vocabulary.says_nothing_found
        plan.change(each, each.column.cells.mapped(lambda text: "" if is_silent(text) else text))  # noqa: B023


def _field_of(plan: Plan, each: Role) -> str:
    named, contents = named_by(each.column.heading), each.contents
    if each.field == "unit" and not contents.share(measuring_unit) and contents.filled:
        return "owner" if alphanumeric(each.heading) == "单位" else "crane" if contents.codes else ""
    are_names = (
        contents.share(lambda text: not _FIGURE.fullmatch(text) and not contents.vocabulary.is_state(text)) > 0.8
    )
    if each.field == "measurement" and are_names and heads_values(each) and not plan.of("quantity"):
        return "quantity"  # under "Measurement"
    if each.field == "nominal" and alphanumeric(each.heading) == "new" and not holds_values(each):
        return "replacement"
    if is_rope_make(each):
        return "nominal" if contents.share(rope_size) else "ignore"
    if named.quantity:
        return named.role.replace("value", "measurement")
    if each.field and not (each.field == "position" and heads_point(each)):
        return each.field
    if contents.results:
        return "verdict"
    if (
        each.column.is_label
        or not holds_values(each)
        or not each.heading
        or any(words.search(alphanumeric(each.heading)) for words in (OF_THE_WEATHER, AVERAGE))
        or names_position(plan, each)
    ):
        return ""
    is_known = heading_meaning(each.heading).name in ("ignore", "count", "other_inspection", "other_date")
    if is_known and not (named.unit and heading_meaning(each.heading).name == "ignore"):
        return ""
    is_code = contents.share(lambda text: read_value(text, None, named.unit) is None) > 0.5
    return "" if is_code else named.role.replace("value", "measurement")


def _differs_within_a_day(plan: Plan, each: Role) -> bool:
    """Whether the column varies within one crane's day. If so, "Location" is a place on the crane."""
    keys = plan.cells(*CRANE_KEYS, "date")
    return bool(keys) and varies_within(keys, each.column.cells)


def _is_fixed(plan: Plan, each: Role) -> bool:
    """Whether a Min or Max column is a limit: it stays the same while the part's values change."""
    values = [other for other in plan.of("measurement") if not limit_direction(other)]
    places = [other.column.cells for other in plan.guessed("") if names_position(plan, other)]
    cranes = plan.cells(*CRANE_KEYS, "quantity")
    return any(
        not varies_within(keys, each.column.cells) and any(varies_within(keys, other.column.cells) for other in values)
        for keys in (cranes, [*cranes, *plan.cells("position"), *places])
    )


def measured_by(plan: Plan, figures: Role, values: list[Role] | None = None) -> list[Role]:
    """The columns of values that a column of nominal values or limits is about."""
    values, titles = values or plan.of("measurement"), topics(plan)
    subjects = {each: subject_of_heading(each.column.heading, titles=titles) for each in values}
    own, sections = named_by(figures.column.heading), figures.column.heading.sections
    if own.quantity and not plan.of("quantity", "item_name"):
        alike = [each for each in values if subjects[each].quantity == own.quantity]
        place = position_key(own.position)
        return [each for each in alike if not place or position_key(subjects[each].position).startswith(place)]
    if sections and (beneath := [each for each in values if each.column.heading.sections == sections]):
        values = beneath
    if own.name and (
        worded := [each for each in values if alphanumeric(own.name) in alphanumeric(subjects[each].name)]
    ):
        values = worded
    if len({subjects[each].quantity or subjects[each].name for each in values}) == 1:
        return values
    if len(alike := [each for each in plan.of(figures.field) if each.heading == figures.heading]) == len(values):
        return [values[alike.index(figures)]]
    near = [each for each in values if 0.5 <= _usual(each) / _usual(figures) <= 1.5]
    return near if len({subjects[each].quantity or subjects[each].name for each in near}) == 1 else []


def _usual(each: Role) -> float:
    numbers = [abs(value) for text in each.column.cells.used(50) if (value := read_value(text, None))]
    return float(np.median(numbers)) if numbers else np.nan
