"""The keys that decide which findings a review answer applies to. They are stored, so a change needs a migration."""

import re
from typing import NamedTuple

from inspections.keys import key_of
from inspections.language.matcher.tokens import spelt_out, wording_of
from inspections.tabular.text import simplified, spaceless

NO_SUBJECT = 0

# Headings that name nothing. Beside one of these, the remark is the finding.
_SAYS_NOTHING = {wording_of(text) for text in ("", "其他", "其它", "其他项目", "other", "other item", "miscellaneous")}
# Only their section or clause says what these are about.
_BARE_STATEMENTS = """
(已|有|严重|)(损坏|破损|缺失|失效|失灵|松动|磨损|变形|锈蚀|裂纹|开裂|老化|故障|异常|缺陷|问题)(严重|)
不(合格|符合|符合要求|正常), 无, 缺, 坏, ×, (未|已|待)整改, 外观, 固定, 连接, 功能, 设置
damaged, broken, missing, worn, loose, cracked, corroded, bent, faulty, defective, defect, fail, failed, inoperative
not (working|OK), unsatisfactory, none, condition, general
"""
_NAMES_NOTHING = _SAYS_NOTHING | set(map(wording_of, spelt_out(_BARE_STATEMENTS)))
# Punctuation, but no sign or separator of a number: 3.0 is not 30, nor <4Ω >4Ω.
_PUNCTUATION = re.compile(r"(?<!\d)[\s,.;:!、。]+|[\s,.;:!、。]+(?![\s,.;:!、。]*\d)|[()\[\]【】\"“”]")


class Keys(NamedTuple):
    """A finding's three keys, from the narrowest match to the widest.

    Phrases share a `statement` if they differ only in case and punctuation, a `wording` if also in measurements, and a
    `subject` if also in their section, their clause and whether a cross marks them.
    """

    statement: int
    wording: int
    subject: int


def keys_of(text: str, note: str, clause: str, section: str, stated: bool) -> Keys:
    where = (spaceless(clause), section, str(int(stated)))
    subject = wording = wording_of(text)
    if wording in _SAYS_NOTHING:
        subject = wording_of(note)
        wording = f"{wording or spaceless(text)}:{subject}"
    return Keys(
        key_of("statement", _PUNCTUATION.sub("", simplified(text)), _PUNCTUATION.sub("", simplified(note)), *where),
        key_of(wording, *where),
        NO_SUBJECT if subject in _NAMES_NOTHING else key_of("subject", subject),
    )
