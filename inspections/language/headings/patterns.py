"""The headings and labels that are known, as patterns over `alphanumeric` text: lower case, no spaces or signs."""

import re

# Given to what a sheet holds without a heading. Each has its meaning below.
ITEM_HEADING, RESULT_HEADING = "(Item)", "(Item result)"
CRANE_LABEL, OWNER_LABEL, DATE_LABEL = "(Crane No)", "(Owner)", "(Inspection date)"
START_LABEL, LOCATION_LABEL = "(Start time)", "(Location)"
MEASURED_ON_LABEL, VALUE_HEADING = "(Measurement date)", "(Measured value)"

_NO = "(no|nr|num|number|id|code|ref|reference)"
_CHECK = "(检验|检查|检测|定检|年检|点检|巡检|监检|受检|自检|月检|排查|抽查|巡查|检验检测|检测检验)"
_INSPECTION = "(inspection|insp|examination|exam|survey|check|test|audit|visit)"
_CRANE = "(lifting)?(equipment|equip|eq|crane|asset|machine|device|hoist|plant|appliance)"
_DEFECT = "(问题|缺陷|隐患|不合格|不符合|故障|异常|缺项)"
_FAULT = (
    "(finding|defect|deficienc(y|ie)|violation|fault|issue|problem|non(conformit(y|ie)"
    "|conformance|compliance)"
    "|discrepanc(y|ie)|hazard|observation|failure|failed(item|section|check)|(item|section|check)s?failed|areas?ofconcern"
    "|anomal(y|ie))s?"
)

# Each meaning has patterns from surest to least sure; of two columns with one meaning, the surer is taken.
# The meanings that are no field (`outcome`, `crane`, `id`, `category` ...) are settled by the cells under them.
MEANINGS: dict[str, tuple[str, ...]] = {
    "report_no": (
        f"{_CHECK}?报告[书单]?(编号|字?号码?|单号|代码)|({_INSPECTION})?(report|rpt){_NO}|{_INSPECTION}{_NO}",
        f"({_CHECK}|原始)?(记录|通知书|意见书|文书)单?(编号|号)|{_CHECK}(编号|单号|流水号|号)|{_CHECK}?报告|report"
        "|(record|doc|document|ticket)(no|number)",
        f"(任务|工单|受理|业务|委托)单?(编号|号)|(job|workorder|wo|case){_NO}|workorder",
    ),
    "equipment_code": (
        f"(特种)?(设备|起重机械?)(唯一)?(代码|编码|识别码|唯一码|唯一编号|id)|{_CRANE}(code|id|identifier|identification)",
    ),
    "registration_code": (
        f"((特种)?设备|起重机械?)?(注册|备案)(代码|编号|编码|号|登记号)|({_CRANE})?(registration|reg){_NO}|registration",
    ),
    "certificate_no": (
        "(设备)?(使用登记|使用|登记)证?(编号|号码?)|使用登记证"
        f"|((use|usage|registration)(certificate|cert|permit)|permit){_NO}",
    ),
    "certificate": (f"({_INSPECTION})?(certificate|cert){_NO}?|证书(编号|号)",),
    "internal_no": (
        f"(使用)?(单位内部?|厂内|内部|企业内部?|自|场内|本厂)(设备)?编号|(internal|inhouse|owners?|fleet){_NO}",
    ),
    "crane": (
        "(设备|起重机械?|行车|天车|吊车|塔机|提升机|绞车|资产)(编号|编码|号|位号)|机号|位号"
        f"|({_CRANE}|unit)(no|nr|num|number|ref|tag)|unit(id|code)|tag{_NO}?"
        "|(id|identification|identifying|distinguishing)mark",
        f"(产品|出厂|制造)(编号|号)|({_CRANE}|mfr|makers?|manufacturers?)?serial(no|number)|(mfr|makers?|manufacturers?)serial",
    ),
    "crane_name": (f"(设备|起重机械?|产品|行车)(名称)?|{_CRANE}(name|description)?",),
    "owner": (
        "(设备)?(使用|受检|被检|被检查)(单位|企业)(名称)?|(crane|equipment|site)?(owner(user)?|user)(name|company"
        "|organi[sz]ation)?"
        "|(using|operating)(unit|company)|dutyholder",
        "(产权|所属|委托|申请|报检)(单位|企业)(名称)?|(单位|企业|公司|用户|客户|矿井|煤矿)名称|用户|客户|业主|(拥有|所有|持有|使用)[人者]|企业|(使用|受检|被检)方"
        "|(client|customer|company|employer|organi[sz]ation|business|facility|account)(name)?",
        "单位|使用部门|operator|site(name)?",
    ),
    "maker": ("(设备)?(制造|生产)(单位|厂家?|商|企业)(名称)?|厂家|(maker|manufacturer|make|mfr|oem|madeby)(name)?",),
    "equipment_type": (
        f"(设备|起重机械?)(品种|类型|型式|形式)(名称)?|品种|{_CRANE}(type|kind|variety)(name)?|(type|kind)of{_CRANE}",
        f"(设备|起重机械?)(类别|种类)|机型|机种|{_CRANE}(category|class)",
    ),
    "capacity": (
        "(额定|最大)?(起重量|载荷|载重量?|荷载)[t吨]?|吨位|(rated|lifting|max)?(capacity|load)t?|swl|wll"
        "|safeworkingload|tonnage",
    ),
    "span": ("跨度[m米]?|跨距|spanm?",),
    "made_on": (
        "(制造|出厂|生产)(完成)?(日期|时间|年月|年份)|(date|year)(of)?(manufactured?|made|built)|made(on|in)?|built"
        "|(manufactured?|manufacturing|mfg|build)(date|year|on)|manufactured",
    ),
    "kind": (
        f"{_CHECK}(类别|类型|性质|种类)|{_INSPECTION}(type|kind|category|reason)|(type|kind)of{_INSPECTION}|kind",
    ),
    "date": (
        f"(本次|现场|实际|实施|定期)?{_CHECK}(开始|起止|实施)?(日期|时间|日|年月日)|{_INSPECTION}(start)?(date|day|datetime|dt)"
        f"|dateof(thorough)?{_INSPECTION}|date(inspected|examined|checked|tested)"
        "|(inspected|examined|checked|tested|surveyed|visited)(on|at|date)|inspected|examined|visited",
        f"日期|时间|年月日|date|datetime|(yearmonth)?day|{_CHECK}(结束|完成)(日期|时间)|{_INSPECTION}enddate"
        f"|{_INSPECTION}(completed|performed|done|carriedout)(on)?"
        "|发现(日期|时间)|date(found|raised)|(date)?(completed|performed|conducted|carriedout)(on|date)?",
        "(报告|签发|出具)(日期|时间)|(report|issue)date|dateof(report|issue)",
        "故障(发生)?(日期|时间)|报修(日期|时间)|(fault|failure|breakdown)date|dateof(fault|failure|breakdown)",
        "(维修|修理|维保|保养|维护|日检|周检|自查)日期|(repair|maintenance)date|dateof(repair|maintenance)",
    ),
    "deadline": (
        "(要求)?(整改|限改)(期限|截止|时限|限期)(日期|时间)?|限期|期限"
        "|(rectification|repair|correction)?(deadline|duedate)"
        "|(rectify|correct|fix)by",
    ),
    "next_due": (
        f"下一?[次期](定期|法定)?{_CHECK}(日期|时间|年月|期限)?|{_CHECK}(有效期[至限]?|到期(日期?|时间))"
        f"|(dateof|latestdateof)?next(thorough|periodic)?{_INSPECTION}(is)?(due)?(date|by|on|before)?|nextdue(date|on)?",
        "有效期[至限]?|valid(until|to|till)|(certificate)?expiry(date)?",
    ),
    "status": (
        f"{_DEFECT}状态|(隐患)?(整改|闭环|治理|销号)(状态|情况|结果)"
        "|是否(已|完成)?(整改|关闭|闭环|销号|消除)(完成|到位)?"
        f"|({_FAULT}|rectification|repair|action|closeout)status|rectified|corrected|fixed|closed(out)?",
        "date(closed(out)?|rectified|corrected|fixed)|(closed(out)?|rectified|corrected|fixed)(date|on)"
        f"|({_DEFECT}?(关闭|销号|闭环)|实际整改(完成)?)(日期|时间)",
    ),
    "downtime": ("(停机|停用|故障)(时长|小时数?|工时)|停机时间|(down|stoppage)time(h|hours|min|minutes)?",),
    "reinspection_result": (
        "(复检|复查|复验|整改验收)(结果|结论|情况)|验收(结果|情况)|asleft"
        f"|(re{_INSPECTION}|followup)(result|verdict|outcome|conclusion)",
    ),
    "verdict": (
        f"(综合|总体?|最终|整机|整体){_CHECK}?(结论|结果|判定|评定|评价|意见)|总评|verdict"
        f"|(overall|final){_INSPECTION}?"
        f"(result|verdict|outcome|status|assessment|conclusion|rating|condition)|{_INSPECTION}verdict|overall|verdictastyped",
        f"(is(this|the)?{_CRANE})?(safe|fit)(to|for)(use|operate|service|operation)|是否(可以?|允许|准予)(继续)?使用",
    ),
    "outcome": (
        f"(初检|初次|本次){_CHECK}?(结论|结果|判定|评定|评价)|"
        f"{_CHECK}?(结论|判定|评定|评价)(意见|结果|判定)?|{_INSPECTION}?(conclusion|outcome|decision|judge?ment"
        "|disposition|determination)s?",
        f"({_CHECK}|实测|测量|测试)?结果(判定)?|是否合格|合格与否|{_INSPECTION}?results?|passfail|passorfail|asfound|验收结论",
        f"{_CHECK}意见|处理意见|处理结果|{_CHECK}?状态|{_INSPECTION}?status|condition|assessment|rating|signoff",
    ),
    "result": ("(单项|项目|分项|子项)(结论|结果|判定|评定)|item(result|status|verdict|outcome)",),
    "flag": (f"(是否(存在|有|发现)?|有无){_DEFECT}|是否(正常|完好|符合(要求)?)",),
    "finding": (
        f"(本次)?{_CHECK}?(中?发现|存在|查出|现场)?的?(主要|安全|设备|一般|严重|重大|其他)?{_DEFECT}(的?项目?|大项|点|事项)?"
        "([及和与]?(内容|简述|概述|原因"
        "|描述|情况|说明|记录|详情|明细|名称|现象|"
        "汇总|清单|摘要|(整改|处理)?(意见|建议|要求|措施)|类目"
        f"|{_DEFECT}))*|{_CHECK}发现|[需待应]?整改(项目?|内容|事项)"
        f"|({_INSPECTION}|main|major|minor|critical|other|listof|"
        f"(description|details?|nature)of)?{_FAULT}"
        "(found|noted|identified|observed|details?|descriptions?|desc|text|list|summary|name)?"
        "((and|or)?(remarks?|comments?|notes?|observations?|recommendations?))?"
        "|items?(requiring|needing)(attention|repair|action)",
        f"{_FAULT}{_NO}|{_DEFECT}(代码|编码)"
        # The sentence that opens a notice's list.
        f"|.{{0,30}}((以下|如下|下列).{{0,4}}{_DEFECT}.{{0,30}}|{_DEFECT}如下)|.{{0,40}}following{_FAULT}.{{0,40}}",
    ),
    "item_name": (
        f"{_CHECK}?(项目|项|内容|子项目?|分项|细目)(名称)?([及和与]其?内容)?|({_CHECK}|缺陷|问题)?(部位|部件)(名称)?"
        f"|({_INSPECTION}|checklist)?(item|point|checkpoint)s?(name|description|inspected|checked|examined|tested)?"
        "|(component|part)s?(inspected|checked|examined)|component|part|check",
    ),
    "requirement": (
        f"{_CHECK}?(项目|内容)?[及和与、]?其?(内容)?[及和与]?(要求|标准)([及和与]方法)?|(技术|标准|规[范程])要求"
        "|requirements?|criteri(a|on)",
    ),
    "description": ("描述|情况|情况描述|详情|description|details?",),
    "section": (
        f"{_CHECK}?(类目|大项|大类|分类)|(项目|{_DEFECT}项?|所属)(类别|分类|类型|系统)|属性|系统"
        "|section|attribute|system|area"
        f"|(item|{_FAULT})(category|group|type|area)",
    ),
    "category": (
        "(记录|作业|工作|业务|工单|任务)?(类别|类型|种类|性质)|category|group|class"
        "|(record|work|job|service|activity|event)?type|(type|kind)of(record|work|job|service)"
        f"|{_CHECK}(周期|频次|频率)|{_INSPECTION}?frequency",
    ),
    "clause": (
        f"({_CHECK}|不合格|不符合|对应|依据)?(项目?|条款|条目|条文)(编号|号|代号|代码|序号)|(对应|依据|违反)?条款"
        f"|(clause|item|section|paragraph|rule){_NO}|clause|paragraph",
    ),
    "id": ("编号|代码|编码|单号|id|(our)?ref(erence)?|code|number",),
    "serial": ("序号?|行号|no|nr|sn|sno|slno|seq|index|row|line|row(no|id|number)|unnamed\\d*",),
    "note": (
        f"备注(说明|栏)?|说明|附注|注|(实测|测量|{_CHECK})(值|数据|记录|情况)"
        "|(inspectors?)?(remark|note|comment)s?|measured(value)?",
    ),
    "count": (
        f"{_CHECK}?(发现)?{_DEFECT}(项目?)?(总|个|条|项)?数量?|(number|no|count|total)(of)?{_FAULT}(found)?|{_FAULT}(count|qty)",
    ),
    "action": (
        "(整改|处理|纠正|维修|处置)(措施|要求|建议|方案|办法)|建议|措施"
        "|(corrective|remedial|recommended|required)actions?(required|taken)?|actions?(required|taken)?|recommendations?",
    ),
    "as_written": ("inspectorswording|检验员原文",),  # the site's own download repeats its findings there
    "other_inspection": (
        "(上一?次|前次|上年度?|去年|下一?次|下期).{1,8}"
        f"|(dateof)?(previous|prev|prior|last|next)(thorough)?{_INSPECTION}?(result|verdict|outcome|status|date|due)*",
    ),
    "other_date": (
        ".{1,8}(日期|时间)|.{1,8}有效期[至限]?|.{2,20}(date|time|timestamp)|date.{2,20}|.{3,12}ed(on|at)|.{0,16}(due|expiry)",
    ),
    "ignore": (
        "是否.{1,8}|处理(情况|结果|状态)|(整改|处理)(要求|意见|确认)|(安装|维保|改造|填报|施工|监理)单位"
        "|合计|总计|小计|审核|批准|校核|使用状态|设备状态|年|月"
        "|.{0,8}(人员?|员|电话|手机|地址|地点|机构|部门|科室|型号|规格|依据|措施|建议|费用?|金额|等级|级别|程度|数量?"
        "|率|年份|年度|月份|年限|周期|区域|区县|街道|邮编|签字|签名|照片|附件|高度|速度|信用代码|车间|天气|温度)"
        "|.{0,20}(inspector|examiner|address|phone|location|model|severity|priority|count|total|score|actions?"
        "|recommendations?|fee|edby|email|city|district|region)"
        "|(number|no|count)of.{2,20}|total.{2,12}|risk(level)?|year|month|age|signature|initials|weather|department",
    ),
}

UNUSED_MEANINGS = frozenset({"ignore", "other_date", "other_inspection", "count", "action", "downtime", "as_written"})

# Names that need no heading, over `caseless` text: as a column's head, a sheet's name or a subtitle.
CRANE_NUMBER = re.compile(
    r"\d+[#号](行车|天车|吊车?|起重机|[桥门塔]?机|塔吊)?|crane ?(no\.?|#)? ?\d+|(?!fy)[a-z]{2,3}-\d{1,3}|\d{17,21}"
)
FAULT_HEADING = re.compile("故障(现象|描述|内容|情况)|(fault|failure|breakdown)(description|details|symptoms?)")
REPAIRER_HEADING = re.compile("(维修|修理|检修|抢修|报修)(人员?|工)|(repaired|fixed)by|repairer")
ABOUT_DEFECTS = re.compile(f"{_DEFECT}|{_FAULT}|整改|rectif")
FIRM = re.compile(
    r".+(公司|集团|厂|矿|车间|\b"
    r"(ltd|limited|inc|llc|plc|gmbh|co|corp|company|group|industries|logistics|works|mills?|steel)\.?)"
)

# What may follow an attribute's name over its column of results.
ATTRIBUTE_END = (
    "(结果|结论|(是否(存在|有)?|有无)?(缺陷|问题|隐患|故障|异常|不合格|不符合)([项个次条]?数量?|项)?|是否(合格|符合|正常|完好)"
    "|results?|status|ok|pass(ed)?|(defects?|defective|faults?|fail(ed|ures?)?|findings?|issues?)(count|flag|found)?)?"
)
# Found anywhere in a heading, these only hint at an attribute.
ATTRIBUTE_HINTS = {
    "documents": "文件|资料|档案|doc|record|paper|certificat",
    "environment": "环境|外观|标[志识]|^env|environ|appear|site|area|surround|signage",
    "cab": "司机|驾驶|操[作纵]室|cab(?!le|inet)|operator",
    "structure": "结构|构件|主梁|struct|girder",
    "track": "轨|track|rail|runway",
    "components": "零|部件|吊钩|钢丝绳|机械|component|parts|mech|rope|hook",
    "electrical": "电|控制|elec|control",
    "hydraulic": "液压|油路|hyd",
    "safety_devices": "安全|[保防]护|限位|safe|protect|limit",
    "operation_test": "试|运[行转]|test|trial|operation|function",
}
