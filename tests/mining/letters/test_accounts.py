"""The examples are model-labelled. Each is a defect's wording, with accounts of what was done about it."""

from inspections.language.vocabulary import vocabulary_of
from mining.letters.replies.work_done import closes_by_itself
from tests.mining.letters.test_words import listed

FINISHED = {
    "钢丝绳断丝超标": """已更换 | 更换钢丝绳 | 更换了磨损的钢丝绳，试运行正常 | 钢丝绳断丝，已更换 | 已按要求整改到位
        完成 | 更换后试验合格 | 已于5月20日更换 | New rope fitted | Replaced the worn rope and load tested | Done
        Rope replacement completed""",
    "主梁焊缝开裂": "补焊并打磨，探伤无裂纹 | 修复主梁裂纹 | Crack welded, MPI clear | Rewelded, NDT passed, no cracks",
    "急停开关失效": "已更换急停按钮并测试有效 | 重新接线，恢复正常 | Switch replaced, tested OK",
    "大车轨道压板松动": "紧固压板螺栓 | Tightened all clips",
    "液压管路漏油": "更换密封圈，无渗漏 | Seal renewed, no leaks",
    "司机室灭火器缺失": "已配备灭火器 | New extinguisher fitted",
    "运行啃轨": "已调整，啃轨消除",
    "维护保养记录缺失": "补充完善维保记录",
}
NOT_FINISHED = {
    "钢丝绳断丝超标": """配件已订购 | 正在更换 | 待更换 | 未更换 | 已更换一半 | 临时加固 | 更换后断丝
        已更换，钢丝绳断丝
        已更换2根 | 考虑更换 | 更换后试验不合格 | 检查后更换 | 检查完成 | 已更换（拟） | 已修复80% | 同上 | 无 | 已清洗
        由厂家更换 | 已请厂家维修
        已更换❌ | 更换吊钩 | 已更换断丝 | Replaced? | To replace | Rope worn | Replaced, rope worn
        New rope | Have it replaced
        Not replaced | Replaced 2 of 4 | Fitted the worn rope | Inspection completed | Replaced with worn rope""",
    "主梁焊缝开裂": "已完成培训 | 已紧固 | 已打磨 | 已补焊，有裂纹",
    "吊钩防脱钩装置失效": "Replaced on crane 2 instead | 2#起重机已更换",
    "额定起重量标志缺失": "Completed risk assessment | 已更换41103302002010000011的部件",
    "缓冲器损坏": "更换钢丝绳",
    "主钩裂纹": "更换副钩 | Aux hook replaced",
    "急停开关失效": "Limit switch replaced | 已更换限位开关",
    "吊钩无法转动": "无法修复",
    "限位开关短接": "已短接处理",
    "临时接线未拆除": "临时修复",
}


def misjudged(examples, *, are_finished):
    matcher = vocabulary_of().matcher
    pairs = [(account, wording) for wording, accounts in examples.items() for account in listed(accounts)]
    return [pair for pair in pairs if closes_by_itself(*pair, matcher) != are_finished]


def test_ordinary_accounts_of_work_close():
    assert misjudged(FINISHED, are_finished=True) == []


def test_an_unknown_word_another_part_or_unsuited_work_does_not():
    assert misjudged(NOT_FINISHED, are_finished=False) == []
