"""Which columns of a breakdown log give the cost of a repair: its total, its shares, or both."""

import re

from inspections.reader.plan import Plan, Role
from inspections.reader.planning.roles import keep_surest
from inspections.tabular.text import alphanumeric, caseless, simplified

TOTAL, SHARE = 0, 2  # ranks; between them is a plain "Cost"

_SUM = re.compile("(合计|总计|小计|共计|总额|(grand)?total|sum)(万?元|rmb|cny|usd|eur|gbp)?")
_CURRENCY = re.compile(r"[¥$€£]|(?<!单)元(?![件器])|\b(rmb|cny|usd|eur|gbp)\b")
_OF_MONEY = re.compile("费|价|金额|成本|支出|cost|price|spen[dt]|charge|invoice|expense")
_AMOUNT = re.compile(r"\D{0,4}\d[\d,. ]*\D{0,4}")
_NO_AMOUNT = re.compile(r"中心|编号|号码?$|cent(er|re)|\b(no|number|code)\b")


def settle_costs(plan: Plan) -> None:
    """Any number of shares, such as materials and labour, may stand beside one column for the whole."""
    for each in plan.guessed(""):
        if _SUM.fullmatch(alphanumeric(simplified(each.heading))) and (_shares_before(plan, each) or may_be_cost(each)):
            each.field, each.rank = "cost", TOTAL
    if any(not each.is_guess for each in plan.of("cost")):
        for each in plan.guessed("cost"):
            each.field = "ignore"
    else:
        keep_surest(Plan(plan.region, [each for each in plan.of("cost") if each.rank < SHARE]), "cost")


def may_be_cost(each: Role) -> bool:
    heading = simplified(caseless(" ".join((*each.column.heading.sections, each.heading, each.column.heading.unit))))
    if _NO_AMOUNT.search(heading) or each.contents.share(_AMOUNT.fullmatch) <= 0.5:
        return False
    is_headed_so = _OF_MONEY.search(heading) or _CURRENCY.search(heading)
    return bool(is_headed_so) or each.contents.share(lambda text: _CURRENCY.search(simplified(caseless(text)))) > 0.5


def _shares_before(plan: Plan, total: Role) -> bool:
    """Whether a cost column is just left of this "Total". Otherwise it may be a total of hours."""
    return any(each.field == "cost" for each in plan.roles[: plan.roles.index(total)][-1:])
