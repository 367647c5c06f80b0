"""What each column of a breakdown log, a register or a sheet of measurements holds."""

import re
from dataclasses import replace

from inspections.language.headings.groupings import usual_grouping
from inspections.language.headings.meanings import heading_meaning
from inspections.language.headings.other_kinds import ASKS_IF_BREAKDOWN, NO, YES, meaning_in
from inspections.language.record_kinds import RecordKind
from inspections.reader.fields import CRANE_FIELDS, FIELD_NAMES
from inspections.reader.plan import IDENTITY_FIELDS, ColumnDoubt, Plan, Role
from inspections.reader.planning.cost_columns import may_be_cost, settle_costs
from inspections.reader.planning.downtime_columns import lacking_times, may_be_downtime, settle_times
from inspections.reader.planning.downtime_formats import hours_and_minutes
from inspections.reader.planning.measured_columns import settle_measured
from inspections.reader.planning.roles import keep_surest, settle_crane_numbers
from inspections.reader.planning.unknown_columns import SEVERAL_OWNERS, doubt_names, tells_cranes_apart
from inspections.tabular.text import alphanumeric, bare_word, caseless, simplified
from qizhongjixie.messages import Message

_ONE_COLUMN_EACH = (*IDENTITY_FIELDS, "crane_name", "location", "use_status", "mechanism", "part", "downtime")
_SIZE = re.compile(r"[a-z]{0,4}[\d./+-]+ ?(t|吨|tons?|tonnes?|kg|m|米)(?![a-z])")
_TYPE = re.compile(
    "(通用|电动|手动|单主?梁|双主?梁|[桥门塔]式|半门式|门座式?|悬[臂挂]式?|冶金|铸造|防爆|绝缘|电磁|抓斗|吊钩|葫芦|集装箱|轨道式"
    "|轮胎式|履带式?|流动式|汽车|旋臂式?|起重机|行车|天车|龙门吊?|塔吊|升降机|overhead|bridge|gantry|semi|goliath|jib|tower|portal|mobile"
    r"|single|double|girder|electric|travell?ing|eot|monorail|chain|hoist|crane|\W)+"
)
_BARE_NUMBER = re.compile(r"(no\.? ?|#|crane ?)?\d{1,3} ?[#号]?(行车|天车|吊车?|起重机|[桥门塔]?机)?")


def roles_of_kind(usual: Plan, kind: RecordKind) -> Plan:
    """Reassigns the roles for this kind. `usual` is the plan as a table of inspections, and keeps the answers."""
    plan = Plan(usual.region, [_by_heading(each, kind) for each in usual.roles], memory=usual.memory, table_kind=kind)
    if kind is RecordKind.MEASUREMENT:
        settle_measured(plan)
    if kind is RecordKind.BREAKDOWN:
        settle_times(plan)
        settle_costs(plan)
    _settle_cranes(plan)
    if kind is RecordKind.BREAKDOWN:
        _settle_faults(plan)
    lengths = hours_and_minutes(plan) if kind is RecordKind.BREAKDOWN else []
    _settle_date(plan)
    for field in _ONE_COLUMN_EACH:
        if field in ("location", "mechanism", "part", "crane_name"):
            _first_among_equals(plan, field)
        if field != "verdict":  # each quantity may have its own
            keep_surest(plan, field)
    if all(each in lengths for each in plan.of("downtime")):
        for each in lengths:
            each.field, each.doubt = "downtime", None
    for each in plan.roles:
        if each.is_guess and not each.doubt:
            each.doubt = _doubt(plan, each)
            each.field = "" if each.doubt else each.field if each.field in FIELD_NAMES else "ignore"
    return plan


def _by_heading(usual: Role, kind: RecordKind) -> Role:
    if not usual.is_guess:
        is_description = kind is RecordKind.BREAKDOWN and usual.field in ("finding", "defects")
        return replace(usual, field="description" if is_description else usual.field, doubt=None)
    heading = usual.column.heading
    field, rank = meaning_in(kind, heading.text)
    if heading.sections:
        whole = meaning_in(kind, heading.sections[-1] + heading.text)
        field, rank = whole if whole.name else (field, rank)
    if any(heading_meaning(section).name == "other_inspection" for section in heading.sections) and field != "next_due":
        field = "ignore"
    return Role(usual.column, usual.contents, field or ("ignore" if usual_grouping(heading.text) else ""), rank)


def _settle_cranes(plan: Plan) -> None:
    """Finds the column that identifies the crane. If there is no code, the everyday name is used."""
    for each in plan.of("id", "serial"):
        is_serial = each.contents.serial or (each.field == "serial" and not each.contents.names)
        is_crane = plan.table_kind is RecordKind.REGISTER or not plan.of(*CRANE_FIELDS, "crane", "name", "crane_name")
        is_crane |= each.contents.long_codes
        each.field, each.rank = "ignore" if is_serial else "crane" if is_crane else "report_no", 5
    names = sorted(plan.guessed("name", "crane_name"), key=lambda each: (not each.contents.filled, each.rank))
    codes = [each for each in plan.of(*CRANE_FIELDS, "crane") if each.contents.filled]
    for each in names:
        if each.field == "name":
            is_type = bool(codes or len(names) > 1) and _holds_types(each, codes)
            each.field, each.rank = "equipment_type" if is_type else "crane_name", each.rank + 3
    if not codes:
        names = [each for each in names if each.field == "crane_name"]
        places = [each for each in plan.guessed("location") if heading_meaning(each.heading).name == "crane_name"]
        if stands_in := [each for each in names if each.contents.recurring_codes] or names or places:
            is_local = stands_in[0].contents.share(_is_bare_number) > 0.5
            stands_in[0].field = (
                "crane" if is_local or stands_in[0].contents.share(str.isascii) > 0.5 else "equipment_code"
            )
    for each in plan.guessed("owner"):
        if each.rank == 2 and not plan.of("location") and each.contents.share(lambda text: text.endswith("车间")) > 0.5:
            each.field = "location"
    settle_crane_numbers(plan)


def _holds_types(names: Role, codes: list[Role]) -> bool:
    def without_size(text: str) -> str:
        return _SIZE.sub("", simplified(caseless(text)))

    contents = names.contents
    if contents.share(lambda text: _TYPE.fullmatch(without_size(text))) > 0.5:
        return True
    is_numbered = contents.share(lambda text: any(map(str.isdigit, without_size(text)))) > 0.5
    are_shared = any(contents.distinct < 0.7 * each.contents.distinct for each in codes)
    return are_shared and contents.crane_types and not is_numbered


def _is_bare_number(text: str) -> bool:
    return bool(_BARE_NUMBER.fullmatch(caseless(text)))


def flags_breakdowns(each: Role) -> bool:
    """Whether the column marks breakdowns with X or Yes, as a maintenance system's "Breakdown" column does."""
    is_asked = ASKS_IF_BREAKDOWN.fullmatch(alphanumeric(simplified(each.heading)))
    return bool(is_asked) and each.contents.share(lambda text: bare_word(text) not in {"x", "×", *YES, *NO}) == 0


def _settle_faults(plan: Plan) -> None:
    """Chooses the columns for the part, mechanism and description. Beside 故障部件, 故障部位 is the mechanism."""
    for each in filter(flags_breakdowns, plan.guessed("description", "")):
        each.field = "ignore" if plan.of("kind") else "kind"
    parts = sorted(plan.of("part"), key=lambda each: each.rank)
    if len(parts) > 1 and parts[1].rank > max(parts[0].rank, 0) and not plan.of("mechanism"):
        parts[1].field = "mechanism"
    for each in plan.of("cause"):
        each.field, each.rank = "description", 9
    if not plan.of("description"):
        unknown = [each for each in plan.guessed("") if each.contents.names and each.contents.findings]
        repairs = [] if plan.of("part") else plan.guessed("action")
        for each in (unknown or repairs or plan.guessed("note"))[:1]:
            each.field = "description"
    for each in plan.guessed("action"):
        if each.rank and any(other.rank < each.rank for other in plan.of("action")):
            each.field = "ignore"


def _settle_date(plan: Plan) -> None:
    """If no heading means the date, takes the only unknown column of dates. A register needs none."""
    if plan.table_kind is not RecordKind.REGISTER and not plan.of("date"):
        dated = [each for each in plan.guessed("") if each.contents.dates]
        if len(dated) == 1 and heading_meaning(dated[0].heading).name == "":
            dated[0].field = "date"


def _first_among_equals(plan: Plan, field: str) -> None:
    """Breaks ties in favour of the leftmost column, so that 分厂 beside 车间 causes no question."""
    for place, each in enumerate(plan.guessed(field)):
        each.rank = each.rank * 100 + place


def _doubt(plan: Plan, each: Role) -> ColumnDoubt | None:
    """A question about a column that may hold something which the table lacks, or None."""
    if each.field == "location" and tells_cranes_apart(each, _bare_numbers(plan)):
        return ColumnDoubt(SEVERAL_OWNERS, ("owner", "location"))
    if each.field or not each.contents.filled:
        return None
    if each.contents.dates and plan.table_kind is not RecordKind.REGISTER and not plan.of("date"):
        return ColumnDoubt(Message("This column seems to hold dates. Which are they?"), ("date",))
    if plan.table_kind is RecordKind.BREAKDOWN and (doubt := _doubt_in_log(plan, each)):
        return doubt
    return None if plan.of(*CRANE_FIELDS) else doubt_names(plan, each, simplified(caseless(each.heading)))


def _doubt_in_log(plan: Plan, each: Role) -> ColumnDoubt | None:
    if lacking := lacking_times(plan, each):
        return ColumnDoubt(Message("This column seems to hold times. Which are they?"), lacking)
    if not plan.of("cost") and may_be_cost(each):
        return ColumnDoubt(Message("This column may hold the cost of the repair. Does it?"), ("cost",))
    if not plan.of("downtime", "end_time") and may_be_downtime(each):
        return ColumnDoubt(Message("This column may hold the downtime. Does it?"), ("downtime",))
    if not plan.of("part", "description") and each.contents.parts:
        return ColumnDoubt(Message("This column seems to say what failed. Does it?"), ("part", "description"))
    return None


def _bare_numbers(plan: Plan) -> list[Role]:
    """The crane columns with numbers such as 1#, which repeat between workshops, unlike a code such as C138."""
    codes = [] if plan.of("owner") else plan.guessed("equipment_code")
    return [each for each in codes if each.contents.share(_is_bare_number) > 0.5]
