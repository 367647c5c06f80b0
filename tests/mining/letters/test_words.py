"""The examples are model-labelled."""

import pytest

from inspections.language.vocabulary import vocabulary_of
from mining.letters import sheet
from mining.letters.models import Answer
from mining.letters.replies.words import answer_in, tells_of_finished_work

FINISHED = """
已更换 | 更换钢丝绳 | 更换了磨损的钢丝绳，试运行正常 | 已更换急停按钮并测试有效 | 紧固压板螺栓
补焊并打磨，探伤无裂纹 | 加装防脱钩装置 | 调整制动器间隙 | 重新接线，恢复正常 | 已按要求整改 | 清理油污 | 配备灭火器
张贴额定起重量标志 | 钢丝绳断丝，已更换 | 修复裂纹 | 完成 | 更换限位开关，动作可靠 | 已补齐维保记录
重新标定起重量限制器 | 更换密封圈，无渗漏 | 维修 | 更换后试验合格 | 已于5月20日更换 | 重新对中调整 | Replaced
New rope fitted | Replaced the worn rope and load tested | Crack welded, MPI clear | Tightened all clips
Switch replaced, tested OK | Brake adjusted | Seal renewed, no leaks | Done | Installed a new latch
Repaired crack in the girder | Recalibrated by the maker | Rope replacement completed | Cleaned and greased
Fire extinguisher provided
"""
NOT_FINISHED = """
配件已订购 | 已采购，等待到货 | 正在更换 | 计划下月更换 | 待更换 | 未更换 | 已更换一半 | 部分更换 | 临时加固
已联系厂家维修 | 已停用 | 已更换，但仍有异响 | 更换后试验不合格 | 更换后异响 | 已更换，制动器失效 | 钢丝绳断丝
无配件 | 已短接 | 已报修 | 整改中 | 维修中 | 暂时无法更换 | 需更换 | 将于6月更换 | 已更换2根，剩余1根 | 师傅礼拜三过来
没修好 | 修不了 | 不影响使用 | 无需整改 | 基本修复 | 准备更换 | 无 | 已安排人员处理 | parts ordered
Replacement on order | Will be replaced next week | To be repaired | Not replaced | Temporary repair
Replaced but still slipping | New switch failed | Replaced, fails the test | Rope worn | No spares | Awaiting quote
Bypassed | Partly repaired | Taken out of service | Repair in progress | Fitter coming Tuesday | Replaced 2 of 4
Needs replacing | None | Repair scheduled | Tried to adjust it | Being repaired | Repaired, leaking again | Replaced?
已开维修单 | 维修人员已到场 | 已开始更换 | 已用铁丝固定 | Replaced one side | Can be repaired on site
Fixed with tape | 新钢丝绳还在路上 | 已下单 | 厂家说下周来修 | 等停产检修时更换 | 大修时一并更换 | 先凑合用
更换了主钩的，副钩的没换 | 已通知维保单位维修 | 已要求维保单位整改 | 已交维修班处理 | 正组织整改 | 已制定整改措施
列入维修计划 | 修了没用 | 更换费用太高 | 考虑更换 | 已整改，待复检 | 已拆除限位器 | 调整后效果不佳 | 更换后问题依旧
已买好配件，有空就换 | 争取本周修好 | 已督促整改 | 已委托第三方维修 | 维修需停产 | 已报领导审批更换
Contractor notified to repair | New rope in transit | Replace at next shutdown | Repair did not work
Main hoist done, aux not | Asked supplier for a new one | Repair too expensive | Considering replacement
Job raised for repair | New part has arrived | Adjusted, no improvement | Limit switch removed
Hope to have it fixed by Friday | Replacement approved | Repair failed | Passed to maintenance for repair
Getting it repaired | To replace | Not done
"""
STATUSES = {
    Answer.PUT_RIGHT: """已整改 | 是 | √ | Yes | y | YES. | 整改完成 | 已整改完毕 | 已 整 改
        Put right | Fixed | 是，已更换 | ☑已整改 □未整改""",
    Answer.NOT_PUT_RIGHT: """未整改 | 部分整改 | 整改中 | 否 | No | × | Partly | In progress
        parts ordered | 待整改 | 不合格 | □已整改 ☑未整改""",
    Answer.BLANK: " | / | — | □已整改 □未整改",
    Answer.UNCLEAR: "maybe | 1 | 见附件 | 整改 | Yes, parts ordered | 已整改（部分） | 已阅",
}


def listed(text):
    return [each.strip() for line in text.strip("\n").split("\n") for each in line.split("|")]


def test_ordinary_accounts_of_work_are_taken():
    assert [text for text in listed(FINISHED) if not tells_of_finished_work(text, vocabulary_of())] == []


def test_words_that_say_otherwise_or_name_no_work_are_not():
    assert [text for text in listed(NOT_FINISHED) if tells_of_finished_work(text, vocabulary_of())] == []


@pytest.mark.parametrize("answer", STATUSES)
def test_a_status_is_a_yes_only_if_it_plainly_is(answer):
    read = {text: answer_in(text, vocabulary_of()) for text in listed(STATUSES[answer])}
    assert {text: found for text, found in read.items() if found != answer} == {}


def test_of_the_drop_down_only_the_first_choice_is_a_yes():
    read = [{answer_in(name, vocabulary_of()) for name in choice.names} for choice in sheet.CHOICES]
    assert read == [{Answer.PUT_RIGHT}] + [{Answer.NOT_PUT_RIGHT}] * 3
