import pytest

from inspections.language.attributes import ATTRIBUTE_NAMES
from inspections.language.headings.meanings import heading_meaning, split_clause

SPELLINGS = {
    "report_no": "报告书编号|报 告 编 号|Report #|REPORT_NO|Inspection ID|报告编号 Report No.|Ｒｅｐｏｒｔ Ｎｏ",
    "equipment_code": "设备代码*|Asset ID|Crane code|特种设备代码|起重機設備代碼",
    "registration_code": "注册代码|特种设备注册代码",
    "owner": "使用单位名称|受检单位|Client|Owner name",
    "date": "检验时间|检查日期|Date of inspection|Inspected on|Inspection performed|Date (dd/mm/yyyy)",
    "other_date": "录入时间|Created at",
    "other_inspection": "上次检验结论|Previous result",
    "next_due": "下次检验日期|Next inspection date|有效期至",
    "capacity": "额定起重量(t)|SWL",
    "finding": "发现的主要问题|不符合项|缺陷描述|问题2|隐患内容|存在问题及整改意见|Defects found"
    "|Non-conformities|Deficiency details|Sections failed|Defects (A) - immediate danger|存在问题的项目",
    "documents": "B1 技术文件审查|1.技术资料|Documentation|（一）技术文件",
    "environment": "作业环境及外观检查|Working environment",
    "cab": "驾驶室|Operator's cab|三、司机室|第三项 司机室检查|Section 3: Cab|Control cabin",
    "structure": "钢结构|Steel structure",
    "track": "轨道检查|Rails|Runway",
    "components": "主要零部件的检查|Main parts",
    "electrical": "电气系统|电气及控制|Electrical & control|Electrics",
    "hydraulic": "液压|Hydraulics",
    "safety_devices": "安全保护和防护装置检查|安全装置|Safety and protection devices",
    "operation_test": "性能试验|运行试验|Performance test|Functional tests|试验检查情况|B10 性能检验|运行性能检验",
    "ignore": "检验员|联系电话|Inspector|Severity",
    "count": "问题数量|不合格项数|Number of defects",
    "action": "整改措施|Corrective action",
    "": "钢丝绳|V32|大车轨道压板|Wire rope|Establishment ID|Infraction Details",
}


@pytest.mark.parametrize(("meaning", "headings"), SPELLINGS.items())
def test_headings_are_known_in_many_spellings(meaning, headings):
    assert {text: heading_meaning(text).name for text in headings.split("|")} == dict.fromkeys(
        headings.split("|"), meaning
    )


def test_the_names_that_the_site_shows_are_known():
    assert [heading_meaning(str(name)).name for name in ATTRIBUTE_NAMES.values()] == list(ATTRIBUTE_NAMES)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("B9.10 缓冲器", ("B9.10", "缓冲器")),
        ("※5.10缓冲器", ("5.10", "缓冲器")),
        ("C3.12.1", ("C3.12.1", "C3.12.1")),
        ("3、吊钩", ("", "吊钩")),
        ("V32", ("", "V32")),
        ("1.25倍静载试验", ("", "1.25倍静载试验")),
    ],
)
def test_a_clause_is_parted_from_its_name(text, parts):
    assert split_clause(text) == parts
