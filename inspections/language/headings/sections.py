"""The names that forms give the ten attributes, as patterns over `alphanumeric` text."""

import re
from functools import lru_cache

from inspections.language.matcher.tokens import in_each_language
from inspections.tabular.text import simplified

LONGEST_NAME = 80

_NAMES = {
    "documents": "(技术|随机|设备|安全技术)?(文件|资料|档案|文档)([及和与]?(资料|文件|记录|档案))?"
    "|(tech|technical)?(documents?|documentation|docs?|files?|records|paperwork)((and)?records)?",
    "environment": "(作业|工作|使用|运行|现场)?环境([及和与]?外观)?"
    "|外观([及和与]?(作业|工作)?环境|[及和与]?标[志识])?"
    "|(operating|operation|work|working|site)?env(ironment)?((and)?appearance)?|appearance((and)?environment)?"
    "|((site|markings?)and)?surroundings|siteandappearance",
    "cab": "(司机|驾驶|操作|操纵)室|(drivers?|operators?|crane|control)?(cab|cabin)",
    "structure": "(主要)?(金属|钢|受力|主体)?结构件?|(metal|metallic|steel|main|crane|loadbearing)?structures?"
    "|structural(members|steel|integrity)?|steelwork|struct",
    "track": "(运行|起重机|大小车)?轨道|导轨"
    "|(crane|runway)?(tracks?|rails?|runways?)((and)?(rails?|tracks?|runways?))?",
    "components": "(主要|机械|关键)?(零部件|零件)|(主要|机械|关键)部件"
    "|(main|major|key|mechanical|principal|hoisting){1,2}(components?|parts)"
    "((and)?(components|parts))?|components|parts((and)?components)?",
    "electrical": "电[气器]([及和与]?控制)?(设备)?|电控|电[气器]设备[及和与]控制"
    "|(electrical|electric|electrics|elec)((and)?controls?)?(equipment|installation)?",
    "hydraulic": "液压(装置|传动)?|hydraulics?(circuit|equipment)?|hydr?",
    "safety_devices": "安全(保护|防护)?([及和与]?(防护|保护))?(装置|设施)"
    "|安全(保护|防护)([及和与](防护|保护))?|(保护|防护)装置"
    "|safety((and)?(protection|protective|guarding))*(devices?|equipment|features|guards)?"
    "(andguards)?"
    "|(protective|protection)devices?",
    "operation_test": "(整机)?(性能|运行|运转|功能|操作)([及和与]?(性能|运行))?(试验|测试|实验)|试运[行转]|试验|试车"
    "|(运行|整机)?性能(?=检)"
    "|(operation|operational|operating|perf(ormance)?|functional|function|running|run)(tests?|testing|trials?)"
    "|(test|trial)run",
}
_CHOICES = "|".join(f"(?P<{key}>{names})" for key, names in _NAMES.items())
SECTION = (
    f"(?:{_CHOICES})(系统|systems?|sys)?"
    "(的?(检查|审查|检验|检测|核查|情况|状况|部分|类|方面){1,2}|checks?|inspection|review)?"
)

_FAILED_SECTION = re.compile(f"{SECTION}(项目?)?(不合格|不符合(要求)?|未通过|fail(ed)?|unsatisfactory)?")
_CLAUSE_AFTER = re.compile(r"\([a-d]\d+\)$")
_NUMBERING = re.compile(
    r"^[\s※*★]*(\(?([a-z]|(section|part) ?)?\d+(\.\d+)*[).、:_ -]*|\(?[一二三四五六七八九十]+[).、 ]|[ivx]+[.)、] ?"
    r"|第[\d一二三四五六七八九十]+(项|部分))"
)


def without_numbering(heading: str) -> str:
    """`heading` is `simplified`."""
    return _NUMBERING.sub("", heading)


def attribute_of(match: re.Match[str] | None) -> str:
    """The key of the attribute that a pattern made with `SECTION` found, or ""."""
    return next(key for key in _NAMES if match[key]) if match else ""


@lru_cache(maxsize=256)  # splitting and matching ask about one text in turn
def failed_section(finding: str) -> str:
    """The attribute's key if a finding says no more than its name, in one language or both, or that it failed."""
    if len(finding) > LONGEST_NAME:
        return ""
    name = without_numbering(_CLAUSE_AFTER.sub("", simplified(finding))).replace("&", "and")
    found = {
        attribute_of(_FAILED_SECTION.fullmatch("".join(filter(str.isalnum, part)))) for part in in_each_language(name)
    }
    return found.pop() if len(found) == 1 else ""
