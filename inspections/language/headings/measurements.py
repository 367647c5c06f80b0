"""The headings of a sheet of measurements, as patterns over `alphanumeric` text, the surest first, and the words
that say a part was replaced."""

import re

_SIZE = "(直径|外径|厚度|壁厚|间隙|电阻|阻值|dia|diameter|thickness|gap|clearance|resistance)"

OF_MEASUREMENTS = {
    "date": (
        "(测量|测试|实测|量测|记录)(日期|时间|月份|年月)|(measurement|reading|measuring)date|measured(on|at)"
        "|date(measured|ofmeasurement)",
        "月份|年月|month",
    ),
    "quantity": (
        "(测量|检测|测试|监测|检查|检验)?(项目?|参数|指标|内容)(名称)?|测量量|被测量|量的名称"
        "|(measured)?(quantity|parameter|characteristic|dimension|metric|item)(name|measured)?|measurement(type|name)",
    ),
    # The first name no quantity, the second say what of a part is measured, and the third are points on it.
    "measurement": (
        "(本次)?(实测|测量|检测|测试|实际|测得|当前)(值|数据|数值|尺寸|读数)|实测|数值|读数|值"
        "|(measured|actual|current)?(value|reading)|measured|actual|measure(ment)?",
        f"(本次)?(实测|测量|实际|测得|剩余){_SIZE}|{_SIZE}(实测|测量)值?|(measured|actual|remaining){_SIZE}(mm)?|{_SIZE}measured"
        "|(?!.*(允许|许用|极限|报废|最大)).{0,8}(磨损|磨耗)(量|率)",
        r"(测量?点|(实测|测量)值|reading)\d{1,2}",
    ),
    "unit": ("(计量|测量|数值)?单位|units?(ofmeasure(ment)?)?|uom",),
    "nominal": (
        ".{0,10}(公称|标称|名义|原始|初始|设计|出厂|基准|原)(值|尺寸|直径|绳径|厚度|开口度?|宽度)|公称|标称|基准"
        "|.{0,16}(nominal|original|initial|baseline|asnew|whennew).{0,16}|new(size|dia|diameter|thickness|opening)?|新品(值|尺寸)?",
    ),
    "limit": (
        ".{0,10}(限值|极限值?|[上下]限值?|允许值|许用值|报废(值|标准|尺寸|直径|厚度|线)|(最[大小]|极限)允许.{0,4})|最[大小]值"
        "|.{0,20}limit(value)?|(discard|reject(ion)?)(at|value|size|diameter|thickness)?"
        "|(min|max|minimum|maximum)(allowed|allowable|permitted)?|threshold",
        "(技术|判定)?(标准|要求)值?|标准要求|standard(value)?|spec(ification)?|requirement|criteri(on|a)",
    ),
    "position": (
        "(测量|检测|测试|检查)?(位置|部位|点位|部件|机构|对象)(名称)?|测量?点(编号|位置|号)?|(钢丝绳|吊钩|车轮|制动器)(位置|编号|名称)"
        "|(measuring|measurement)?(position|point)|part|component|mechanism|motion|side|(rope|hook|wheel|brake)(no|id)",
    ),
    "replacement": (
        "是否(已?更换|换新|新件|换绳)|(更换|换新|换绳)(情况|记录|标记)?|新件|replaced|replacement|renewed|new(part|rope)",
    ),
}

# A heading that is only a part, perhaps with its number, place or size: its cells say which one, or of what make.
PART = re.compile(
    "(?:[主副][钩卷]?|main|aux|hoist)?(?P<part>钢丝绳|吊钩|车轮|制动器|(?:wire)?rope|hook|wheel|brake)"
    "(?P<detail>位置|部位|编号|名称|规格|型号|规格型号|no|id|position|location|spec|specification|size|construction)?"
)
ROPE_MAKE = re.compile(
    r"(?<=绳)(规格型号|型号规格|规格|型号)|(?<=rope )(spec(ification)?|size|construction)\b", re.IGNORECASE
)
SAYS_MEASURED = re.compile("实测|测量值|测得|测点|磨损[量率]|measured|measurement")
# Figures that are not of a part's state: the crane's design, the weather, or a sum of other columns.
OF_THE_DESIGN = re.compile(
    "跨度|轨距|基距|高度|幅度|长度|行程|额定|规格|型号|span|gauge|height|lift|radius|reach|length|rated|size|model"
)
OF_THE_WEATHER = re.compile("环境|气温|湿度|风速|天气|ambient|humidity|weather")
AVERAGE = re.compile("平均|均值|average|mean")
WHO_OR_HOW = re.compile(
    "[人员者]|签[名字]|班|仪|量具|工具|卡尺|方法|时间|单位|来源|by$|name$|inspector|tester|technician|engineer|operator|fitter"
    "|sign|initials|shift|instrument|tool|gauge|meter|calliper|caliper|method|time|company|contractor|source"
)
DISCARD = re.compile(
    r"[否时即应则]*(?:予以)?(?:报废|更换)|\b(?:discard|reject|replace|scrap)\w*(?: (?:at|if|when))?", re.IGNORECASE
)

# Over lower-case text.
REPLACED = re.compile(
    r"(?:已经?)?(?:更换|换)(?:过?新?(?:钢丝绳|绳|吊钩|钩|件)|新|后)|已经?(?:更换|换)|更换|新(?:装|换)?(?:钢丝绳|绳|吊钩|钩|件|衬垫|闸瓦|车轮)"
    r"|\b(?:replaced|renewed|changed|replacement|new(?: (?:wire )?(?:rope|hook|linings?|pads?|wheels?|part))?)\b"
)
NOT_REPLACED = re.compile(
    r"(建议|[需须待应未不拟]|计划|准备|尽快|及时|考虑|安排|申请|下次|要求).{0,6}换|换前"
    r"|\b(be|not|needs?|requires?|required|recommend\w*|due|plan\w*|schedule\w*|order\w*|before|soon|await\w*)\b"
)
