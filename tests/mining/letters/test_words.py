"""The examples are model-labelled."""

import pytest

from inspections.language.vocabulary import vocabulary_of
from mining.letters import sheet
from mining.letters.models import Answer
from mining.letters.replies.people import is_name, names_nobody
from mining.letters.replies.words import answer_in

STATUSES = {
    Answer.PUT_RIGHT: """已整改 | 是 | √ | Yes | y | YES. | 整改完成 | 已整改完毕 | 已 整 改
        Put right | Fixed | 是，已更换 | ☑已整改 □未整改""",
    Answer.NOT_PUT_RIGHT: """未整改 | 部分整改 | 整改中 | 否 | No | × | Partly | In progress
        parts ordered | 待整改 | 不合格 | □已整改 ☑未整改""",
    Answer.BLANK: " | / | — | □已整改 □未整改",
    Answer.UNCLEAR: "maybe | 1 | 见附件 | 整改 | 已阅 | 钢丝绳已更换",
}


def listed(text):
    return [each.strip() for line in text.strip("\n").split("\n") for each in line.split("|")]


@pytest.mark.parametrize("answer", STATUSES)
def test_a_status_is_a_yes_only_if_it_plainly_is(answer):
    read = {text: answer_in(text, vocabulary_of())[0] for text in listed(STATUSES[answer])}
    assert {text: found for text, found in read.items() if found != answer} == {}


def test_of_the_drop_down_only_the_first_choice_is_a_yes():
    read = [{answer_in(name, vocabulary_of())[0] for name in choice.names} for choice in sheet.CHOICES]
    assert read == [{Answer.PUT_RIGHT}] + [{Answer.NOT_PUT_RIGHT}] * 3


def test_a_confirmer_is_a_name_or_nobody_or_in_doubt():
    names = "王工 | 王 强 | 欧阳明华 | 安全员：李娜 | 张三、李四 | 刘洋 13800000000 | 陈师傅"
    names += " | Wang | J. Smith | JOHN O'NEIL | Mr Okafor | Peter Fleming | Li Wei"
    nobody = "未确认 | 同上 | 〃 | 待确认 | 无人 | Not confirmed | Ditto | Same as above | TBC | Unsigned | =A1"
    doubtful = "维保单位 | 周一 | 马上 | 已整改 | 123 | 安全员 | 王工请假 | Next Week | the fitter | Yes | Confirmed"
    doubtful += (
        " | 白班 | 常白班 | 周末 | 高空 | 方便时 | 马达 | 施工方 | Will Advise | Day Shift | Ask John | Dave Absent"
    )
    doubtful += " | Dave Later | Dave Tomorrow | J. Smith Friday | Peter Maybe | Mr Okafor Retired"
    assert [text for text in listed(names) if not is_name(text)] == []
    assert [text for text in listed(nobody) if not names_nobody(text)] == []
    assert [text for text in listed(nobody) + listed(doubtful) if is_name(text)] == []
