"""The headings and titles of the tables that hold no inspections: breakdowns, registers and measurements.

They are patterns over `alphanumeric` text, the surest first, as in `patterns`. A heading that a kind's table
lacks has its usual meaning if that is in `SHARED`.
"""

import re
from functools import cache, lru_cache

from inspections.language.headings.meanings import Meaning, heading_meaning, spellings_of
from inspections.language.headings.measurements import OF_MEASUREMENTS
from inspections.language.marks import TICKS
from inspections.language.record_kinds import RecordKind

_CRANE = "(设备|起重机械?|起重设备|行车|天车|吊车|资产)"
_ASSET = "(lifting)?(crane|equipment|asset|machine|unit)"
_STOP = "(故障|停机|停用|停工|停产|停台|停运|停车|维修|修理|检修|抢修|处理|修复|影响(生产)?|误产|持续|中断)"
_FAULT = "(fault|failure|breakdown|malfunct(ion|n)?|problem|issue|defect|incident|trouble)"
_WORK = "(fault|failure|breakdown|repair|stop|stoppage|downtime|outage|work|job|incident|event)"
_WHEN = "(date|time|datetime|dateandtime|timestamp|at|on)"
_MOMENT = "(日期|时间|时刻|日期时间|时间点)"
_TIME_UNIT = "(in)?(h|hrs?|hours?|mins?|minutes?|days?|小时数?|分钟数?|分|天数?)?"

SHARED = frozenset(
    {"equipment_code", "registration_code", "certificate_no", "internal_no", "crane", "id", "serial", "note"}
    | {"owner", "maker", "equipment_type", "capacity", "span", "made_on"}
)

# `name` may be a crane's everyday name, its type or its only code. The cells settle that.
_OF_THE_CRANE = {
    "crane_name": (
        f"{_CRANE}?(俗称|别名|别称|简称|(常用|日常|现场|习惯|通用)(名称?|叫法|称呼))|现场编号"
        f"|{_ASSET}?(nickname|alias|knownas|(everyday|common|local|short|friendly|display)name)",
    ),
    "name": (f"(故障)?{_CRANE}(名称?)?|{_ASSET}(name)?", f"名称|name|{_ASSET}description|designation"),
    "crane": ("(车|吊|台)号|(天车|行车|吊车)(代码|代号)|设备代号|(crane|equipment|asset)(code|id)?(or|and)name",),
    "location": (
        "(所在|所属|使用|安装|作业|责任|故障)?(车间|分厂|厂区|厂房|工厂|厂别|厂部|厂|作业区|工段|产线)(名称)?"
        "|厂区或?车间|车间或?厂区|plant(or)?workshop|(plant|workshop|shop|mill|factory)(name)?",
        f"{_CRANE}?(所在|所属|使用|安装|作业|存放)?(区域|部门|地点|位置|场所|场地|跨间?|库房|库区)|所在地"
        "|(install(ed|ation))?(location|area|bay|site|department|dept|building|line)(name)?",
    ),
}

_BREAKDOWN = {
    "report_no": (
        "(维修|报修|检修|故障|抢修|派工)?(工单|单|工作票|通知单)(编号|号码?)|(维修|报修|故障)(编号|工单)|工单"
        f"|(workorder|wo|order|ticket|notification|{_WORK})(no|nr|num|number|id|ref)|workorder|wo|ticket",
        "order|notification",
    ),
    "date": (
        f"(故障(发生)?|发生|停机)日期|{_FAULT}(date|datetime)|dateof{_FAULT}",
        "日期|年月日|日期及?时间|date|datetime|dateandtime|(yearmonth)?day",
        "(报修|报告|发现|记录|登记)日期|(report(ed)?|call|event|stop|stoppage)date|datereported",
        "(维修|修理|检修|抢修|处理|作业|维保)日期|(repair|maintenance|work|job)date|dateof(repair|maintenance)",
    ),
    "start_time": (
        f"(故障|停机)?(开始|起始|发生){_MOMENT}?|(故障|停机)(时刻|时间起)|起|(故障|停机)?(起止时间|时间?段)"
        f"|({_FAULT}|stop|stoppage|downtime|outage|event)?(start|started|begin|began){_WHEN}?"
        f"|(stopped|failed|occurred|down)(at|on|from|since)|stopped|from|timefrom|(time|date)(down|stopped|started)"
        f"|(time|start)of{_FAULT}(time|date)?",
        f"(报修|报告|接报|发现)(时间|时刻)|reported{_WHEN}?|(report|call)time|timereported",
        f"{_STOP}(开始|起始){_MOMENT}?|开工{_MOMENT}|({_WORK}|actual|act)start(ed)?{_WHEN}?|实际开始{_MOMENT}?",
    ),
    "end_time": (
        f"(故障|停机)?(结束|终止|截止|恢复(运行|生产|正常|使用)?|排除|消除|复机|开机|复产){_MOMENT}|恢复|结束|止"
        f"|(故障|停机)(结束|时间止)|({_FAULT}|stop|stoppage|downtime|outage|event)?(end|ended|finish|finished){_WHEN}?"
        f"|(restored|restarted|resumed|restart|(back|returned)(in|to)service){_WHEN}?|to|until|timeto"
        f"|(time|date)(up|restored|finished)|endof{_FAULT}(time|date)?",
        f"{_STOP}?(结束|完成|完工|完毕|竣工){_MOMENT}|({_WORK}|actual|act)(end|finish){_WHEN}?"
        f"|实际(结束|完成){_MOMENT}?"
        f"|(completed|completion|repaired|fixed|resolved|closed){_WHEN}",
    ),
    "downtime": (
        f"(累计|总|实际)?(故障|故障停机|停机|停用|停工|停产|停台|停运|影响(生产)?|误产)(总?时长|小时数?|分钟数?|天数|工时|历时)"
        f"{_TIME_UNIT}|(停机|停产|停用)(h|min|分钟)|停时{_TIME_UNIT}|(total)?(down|stoppage|outage|lost|delay)(time|duration|hours|minutes){_TIME_UNIT}"
        f"|(hours|hrs|minutes|mins|days|time)(down|lost|outofservice)|(stop|{_FAULT})dur(ation)?{_TIME_UNIT}",
        f"(持续)?(时长|历时|耗时|用时){_TIME_UNIT}|duration{_TIME_UNIT}",
        f"{_STOP}(时长|耗时|用时|历时){_TIME_UNIT}|(repairduration|timetorepair|ttr){_TIME_UNIT}",
    ),
    # These head a moment or a length of time.
    "time": (
        f"(累计|总)?(故障停机|故障|停机|停用|停工|停产|停台|停运|影响(生产)?|误产)时间{_TIME_UNIT}|(stop|{_FAULT})time",
        "时间|时刻|time|timestamp|when",
        f"{_STOP}时间{_TIME_UNIT}|修复日期|repairtime{_TIME_UNIT}",
    ),
    "mechanism": (
        f"(故障|所属|所在)?(机构|系统|总成)(名称)?|(failed|{_FAULT})?(mechanism|motion|system|subsystem|assembly)",
    ),
    "part": (
        "(故障|损坏|失效|维修)?的?(部件|零件|零部件|元件|元器件|器件)(名称)?|(故障|损坏)件"
        f"|(failed|faulty|broken|damaged|defective|affected|{_FAULT})?(part|component)s?(name|failed|affected)?"
        "|(failed|faulty)item|objectpart",
        f"(故障|损坏|维修|检修)?部位|故障(位置|点)|{_FAULT}(location|area)|item",
    ),
    "description": (
        "(故障|问题|异常)(现象|描述|内容|情况|说明|简述|经过|名称|记录)([及和与]?(描述|原因(分析)?))?|故障|现象|问题"
        f"|{_FAULT}s?(description|desc|details?|symptoms?|reported)?|(description|details|nature)of{_FAULT}"
        "|symptoms?|whathappened",
        "描述|情况|情况描述|详情|事由|description|details?|summary",
    ),
    "cause": (f"(故障|停机|损坏)?原因(分析)?|({_FAULT}|root|downtime)?(cause|reason)|(cause|reason)(of|for){_WORK}",),
    "action": (
        "(故障)?(处理|维修|修理|检修|抢修|处置|解决|排除|修复)(措施|方法|办法|方案|内容|情况|过程|经过|记录|方式)([及和与]结果)?"
        "|(采取的?)?措施|处理|(corrective|repair|remedial)?actions?(taken)?|work(done|performed|carriedout)"
        "|remedy|resolution|solution|fix|repairs?(done|details?|description|made)?",
        "(处理|维修)结果",
    ),
    # A total, a cost that may be one, and a share of one.
    "cost": (
        "(维修|修理|检修|抢修)?(总|合计)(费用|金额|成本)(万?元)?|(维修)?(费用|金额)合计"
        "|total(repair|maintenance|actual)?costs?[a-z]{0,3}",
        "(维修|修理|检修|抢修)?(费用|金额|成本|花费)(万?元)?|(repair|maintenance|actual)?costs?[a-z]{0,4}|amount",
        "(备件|配件|备品备件|零件|材料|物料|辅材|人工|工时|劳务|外委|委外|外协|其[他它]|维修|修理)(费用?|金额|成本)(万?元)?"
        "|(actual)?(labou?r|materials?|parts?|spares?|spareparts?|contractors?|services?|tools?|other)costs?[a-z]{0,3}"
        "|costof(labou?r|materials?|parts|spares)",
    ),
    "kind": (
        "(维修|修理|检修|停机|记录|作业|工作|业务|工单|任务|维保)?(类别|类型|种类|性质)|计划非计划|是否计划内?(检修|停机)?"
        "|(record|work|job|service|activity|event|(work)?order|notif[a-z]*|maintenance|repair|stop|downtime|wo)?"
        "(type|kind|category)|(订单|通知单?)类型"
        "|(type|kind)of(record|work|job|maintenance|stop)|planned(or)?(unplanned)?|scheduled",
        f"故障(类别|类型|种类|性质|分类)|{_FAULT}(type|kind|category|class)",
    ),
}

_REGISTER = {
    "use_status": (
        f"{_CRANE}?(使用|运行|在用|当前|管理)?(状态|状况|情况)|是否(在用|使用|停用|报废)"
        f"|({_ASSET}|use|usage|service|operating|operational|current)?(status|state)|in(use|service)|active",
        "condition",
    ),
    "equipment_type": ("类型|类别|种类|型式|type|kind|category",),
    "made_on": ("(制造|出厂|生产)年|year|yom",),
    "next_due": ("(检验)?到期日期?|(下次|应)检(日期|时间)|(inspection|examination)?due(date)?",),
    "certificate_no": ("(certificate|cert)(no|number)",),
    "ignore": (
        "(投用|投入使用|投产|启用|安装|购置|购入|入厂|注册|登记|发证|报废|停用)(日期|时间|年月)|(上一?次|最近一?次?|最后一?次?).{2,8}"
        "|(date)?(of)?(commission|install|purchas|acqui|register|scrapp)(ed|ing|ation|e|red|sition)?(date|on)?"
        "|inservice(date|since)|(dateof)?(last|previous|latest).{3,30}",
    ),
}

_TABLES = {
    RecordKind.BREAKDOWN: (_BREAKDOWN, _OF_THE_CRANE),
    RecordKind.REGISTER: (_REGISTER, _OF_THE_CRANE),
    RecordKind.MEASUREMENT: (OF_MEASUREMENTS, _OF_THE_CRANE),
}
_ALSO_USUAL = {
    RecordKind.BREAKDOWN: {"report_no": "report_no", "date": "date", "finding": "description", "action": "action"},
    RecordKind.REGISTER: {"next_due": "next_due", "finding": "finding", "description": "name"},
    RecordKind.MEASUREMENT: {"report_no": "report_no", "date": "date", "finding": "finding"}
    | dict.fromkeys(("verdict", "outcome", "result"), "verdict"),
}

TITLES = {
    RecordKind.REGISTER: re.compile(
        f"{_CRANE}(管理|基本信息|基础信息)?(台[账帐]|清单|清册|一览表?|明细表?|名录|登记表|档案|信息表?)"
        f"|{_ASSET}(register|list|inventory|master)|(register|list|inventory)of{_ASSET}s?|fleet(list|register)"
    ),
    RecordKind.MEASUREMENT: re.compile("测量|实测|量测|磨损(记录|台账|监测)|measurement|readings|wear(log|record)"),
}
# Headings that speak of a fault, where a list of findings would speak of a defect or a problem.
OF_A_FAULT = re.compile("故障|损坏|报修|fault(?!s?found)|malfunct|failure|breakdown|failed(part|component)|symptom")
OF_A_REPAIR = re.compile("维修|修理|检修|抢修|报修|工单|repair|workorder|^wo|technician|fixedby")
OF_AN_INSPECTION = re.compile("检验|定检|年检|点检|巡检|自检|月检|排查|inspect|examin")
# A table with none of these in its headings and titles gives no sign of being an inspector's.
OF_AN_INSPECTOR = re.compile(
    f"{OF_AN_INSPECTION.pattern}|检查|检测|缺陷|隐患|不合格|不符合|整改|存在|发现(?![人时日])|结论|条款"
    "|check|survey|audit|defect|finding|found|deficien|violation|nonco[nm]|observation|hazard|verdict|clause|rectif"
)
# Of a column that says whether the row is a breakdown, or what type of work it is.
ASKS_IF_BREAKDOWN = re.compile("breakdown(indicator|flag)?|是否故障(停机)?")
OF_WORK = re.compile("order|work|job|notif|maint|activity|^wo|工单|订单|通知|维修|检修|作业")

# What a row of a breakdown log says of itself. A word of `UNPLANNED` goes first: 非计划 holds 计划.
UNPLANNED = re.compile(
    "非计划|计划外|故障|抢修|应急|紧急|突发|事后|事故|临时|临修|报修|^(维修|修理|[大中小]修|机械|电气|液压|电器)$"
    "|un(planned|scheduled)|nonplanned|breakdown|fault|failure|corrective|emergency|reactive|callout"
    "|^(cm|bm|em|(major|minor)?(repair|overhaul)|mechanical|electrical|hydraulic)$"
)
PLANNED = re.compile(
    "计划|预防|定修|年修|定期|例行|日常|保养|维保|维护|润滑|点检|巡检|检验|检查|[年月周定]检|改造|技改"
    "|planned|scheduled|prevent(at)?ive|predictive|routine|periodic|lubrication|servicing|inspection|examination"
    "|upgrade|modification|^(p?pm|pdm|service|maintenance)$"
)
# The same, as the whole of a description.
PLANNED_WORK = re.compile(
    "(计划性?|预防性?|定期|例行|日常|[年月季]度|[一二三]级)(停机)?(检修|维修|保养|维护|维保|维护保养|润滑|检查|检验|点检)"
    "|定修|年修|保养|维保|维护保养|润滑保养|p?pm"
    "|(planned|scheduled|prevent(at)?ive|routine|periodic|annual|monthly|quarterly|weekly)+"
    "(maintenance|service|servicing|inspection|lubrication|shutdown|pm)"
    "|年检|定检|(法定|监督|特检院)检验|(计划性|按计划|定期|预防性)(更换|换)[^\\W\\d]{1,6}"
    "|(loler|statutory|insurance|thorough|annual|periodic)+(inspection|examination|exam|(load)?test)|loler|loadtest"
    r"|\d+(h|hrs?|hours?|month(ly)?)(service|pm|inspection)"
    "|(planned|scheduled|prevent(at)?ive)(?![a-z]*(fail|fault|broke|trip))[a-z]{0,16}"
    "(change|changeout|replacement|renewal|overhaul|greasing|service|inspection|outage|work)"
)
NO_BREAKDOWN = re.compile("(本[日月周班]|当[日天班])?(无故障|(运行)?正常)|no(faults?|breakdowns?|failures?)")

YES, NO = frozenset({"是", "y", "yes", "true", *TICKS}), frozenset({"否", "n", "no", "false"})

OUT_OF_USE = re.compile(
    "已经?(报废|拆除|停用|注销|封存|拆卸|退役|停止使用)|(报废|拆除|停用|注销|封存|退役|停止使用|长期停用|报停)+"
    "|scrapped|removed|dismantled|decommissioned|retired|disposed(of)?|(taken)?outof(use|service)|withdrawn"
    "|notinuse|mothballed|demolished|writtenoff"
)


@lru_cache(maxsize=16_384)
def meaning_in(kind: RecordKind, heading: str) -> Meaning:
    """What a heading means in a table of this kind. Its name is "" if that is not known."""
    spellings = spellings_of(heading)
    for name, rank, pattern in _patterns(kind):
        if any(map(pattern.fullmatch, spellings)):
            return Meaning(name, rank)
    usual = heading_meaning(heading)
    if usual.name in SHARED:
        return usual
    return Meaning(_ALSO_USUAL[kind].get(usual.name, ""), usual.rank + 4)


@cache
def _patterns(kind: RecordKind) -> list[tuple[str, int, re.Pattern[str]]]:
    return [
        (name, rank, re.compile(pattern))
        for table in _TABLES[kind]
        for name, patterns in table.items()
        for rank, pattern in enumerate(patterns)
    ]
