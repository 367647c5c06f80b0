"""The headings of columns that are worth keeping to group records by, and those of contact details, which are not."""

import re
from functools import lru_cache

from inspections.language.headings.meanings import heading_meaning, spellings_of
from inspections.tabular.text import alphanumeric, caseless, simplified

INSPECTOR = "inspector"
# Between the names of inspectors who signed one report.
TEAM_SEPARATOR = "; "
LONGEST_HEADING = 100

_CHECK = "(检验|检查|检测|定检|年检|点检|巡检|监检|自检|排查|巡查|检验检测|检测检验|测量)"
_IN = "(设备|起重机械?)?(所在|所属|所处|使用|安装|管辖|责任)?"
_NAME = "(名称)?"
_FIRM = "(单位|公司|企业|厂家|商)(名称)?"
_COMPANY = "(company|contractor|firm|provider)"

# Patterns over `alphanumeric` text. Headings with one meaning are one grouping, in any file and language.
MEANINGS = {
    INSPECTOR: (
        f"(主要?|辅助?|副|现场|责任|第[一二三])?{_CHECK}(员|人员?|师|者)(姓名|签字|签名|[甲乙丙ab])?|[主辅副协参]检(人员?|员|师)?(签字|签名)?"
        "|(name(s)?of)?(lead|chief|senior|assistant|second|first|co|crane)?(inspector|examiner|surveyor)s?(names?|[ab])?"
        "|(inspected|examined|surveyed|tested|measured)by|competentperson|engineersurveyor"
        "|(inspection|examination)(carriedout|performed|done)?by"
    ),
    "district": (
        f"{_IN}(区县市?|县市?区|市区县|区市县|行政区划?|辖区){_NAME}|(所在|所属)?区"
        "|(administrative)?district(name)?|borough"
    ),
    "county": "(所在|所属)?县|county(name)?",
    "region": f"{_IN}(区域|地区|片区){_NAME}|region(name)?|territory",
    "province": "(所在|所属)?省份?|province",
    "city": "(所在|所属)?(城市|地市|地州|市州|市)|city|town|municipality",
    "street": f"{_IN}(街道|乡镇|镇街|街镇|乡镇街道|街道乡镇|街道镇|镇街道){_NAME}|subdistrict|township|street",
    "park": f"{_IN}(工业)?园区{_NAME}|industrial(park|estate)",
    "plant": f"{_IN}(分厂|厂区|厂别|厂部|厂房|工厂){_NAME}|(plant|factory|mill)(name)?",
    "workshop": f"{_IN}车间{_NAME}|厂区或?车间|车间或?厂区|(work)?shop(name)?|plant(or)?workshop",
    "work_area": f"{_IN}(作业区|工段|产线|生产线){_NAME}|productionline|bay",
    "department": f"{_IN}(部门|科室){_NAME}|(department|dept|division)(name)?",
    "maintainer": (
        f"(维保|维护保养|维修保养|维护|保养|维修){_FIRM}|maintainer(name)?|(maintained|serviced)by|(maintenance|service){_COMPANY}"
    ),
    "installer": f"(安装|安装改造|安拆|施工){_FIRM}|installer(name)?|installedby|(installation|erection){_COMPANY}",
    "duty_class": (
        "(整机|起重机)?工作(级别|等级|制度)|duty(class(ification)?|group|rating)?|(service|working|work|cmaa|fem)(class|group)"
    ),
    "inspecting_body": (
        f"{_CHECK}(机构|单位){_NAME}|(inspection|inspecting|examining|testing)(body|agency|company|organi[sz]ation|authority)"
    ),
    "inspecting_office": f"{_CHECK}(部门|科室)|(inspection|inspecting)(department|office|team)",
    "model": "(设备|产品|起重机械?)?(型号(规格)?|规格型号)|(crane|equipment)?model(no|number|name)?",
    "industry": "(所属)?行业(类别|分类)?|industry|sector",
    "setting": "(使用|工作)(场所|场合)(类型|类别)|室内外|室内室外|indoor(or)?outdoor",
    "control": "(操作|操纵)(方式|形式)|(control|operating)(mode|method)",
}
_PATTERN = re.compile("|".join(f"(?P<{meaning}>{pattern})" for meaning, pattern in MEANINGS.items()))
_CONTACT = re.compile(
    "电话|手机|传真|邮箱|邮件|邮编|联系|地址|住址|身份证|证件|证号|证书|微信|工号|编号|代码"
    r"|phone|mobile|\b(tel|fax|e-?mail|contact|address|id|passport|licen[cs]e|postcode|zip)\b"
)
_MARKED = re.compile(r"(?:group|分组) ?[:：] ?(.+)", re.IGNORECASE | re.DOTALL)


def is_contact_heading(heading: str) -> bool:
    return bool(_CONTACT.search(simplified(caseless(heading))))


@lru_cache(maxsize=16_384)
def usual_grouping(heading: str) -> str:
    """A key of `MEANINGS`, or "". 检验员(电话) has none."""
    if is_contact_heading(heading):
        return ""
    spellings = spellings_of(heading)
    return next((str(match.lastgroup) for match in map(_PATTERN.fullmatch, spellings) if match), "")


def is_spare_heading(heading: str) -> bool:
    """Whether it is a known heading that says neither which inspection it is nor what was found."""
    return (heading_meaning(heading).name or (usual_grouping(heading) and "ignore")) == "ignore"


def marked_grouping(heading: str) -> str:
    """ "Group: Shift" gives Shift. The site's downloads mark a column so, to have it kept when it is uploaded."""
    match = _MARKED.fullmatch(heading.strip())
    return match[1].strip() if match and alphanumeric(match[1]) else ""
