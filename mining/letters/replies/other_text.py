"""Checks a reply's text outside its rows. Anything but the letter's own text or a sign-off may contradict a "yes"."""

import re
from collections.abc import Collection, Iterator

from django.utils import timezone, translation

from inspections.tabular.dates import readings
from inspections.tabular.formats.marks import UNREAD
from inspections.tabular.text import half_width, simplified
from mining.letters import sheet
from mining.letters.content import letter_texts
from mining.letters.models import Letter
from mining.letters.replies.people import is_name
from mining.letters.replies.rows import bare

_PERSON = (
    r"(?:单位|安全|设备|整改)?(?:联系|负责|填[表报写]|经办|确认|审核|批准|签收|法定代表)人(?:\(签[字名]\))?|签[字名]|\(签字盖章\)"
    r"|\b(?i:signed(?: for the owner| by)?|signature|contact(?: person)?|name|(?:prepared|approved|received) by"
    r"|regards|sincerely|faithfully)\b"
)
_SIGNED = re.compile(
    rf"({_PERSON})[:,\s_]*([^\d:,;。\t\n_]{{1,40}}?)"
    rf"(?=\s*(?:$|[\d,;。\t\n_]|{_PERSON}|(?:联系)?电话|手机|(?:填表)?日期|\b(?i:tel|phone|date)\b))"
)
_DATE = re.compile(
    r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d? ?日?(?: 00:00:00)?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?(?:st|nd|rd|th)? [a-z]{3,9},? \d{4}|[a-z]{3,9} \d\d?, \d{4}"
)
_CONTACT = re.compile(
    r"(?<!\d)(?:\+\d[\d -]{7,16}\d|1\d\d[ -]?\d{4}[ -]?\d{4}|0\d{2,4}[ -]?\d{3,4} ?\d{3,4})(?!\d)"
    r"|[\w.-]{1,64}@[a-z\d.-]+"
)
_SIGN = re.compile(rf"[^\w\s,;:.。、!()/·\-—&'\"“”{UNREAD}]")
# Whole sentences and labels in `bare` form, not single words, which could combine to mean something else. Longer ones
# come first.
_HARMLESS = re.compile(
    r"(?:以上|上述|所列|全部|所有|各项)*(?:问题|缺陷|隐患|项目|各项)?[现均]*已经?(?:全部|按要求)*"
    r"(?:整改(?:完毕|完成|到位)?|完成(?:整改)?)|全部整改(?:完毕|完成|到位)"
    r"|[敬恳]?请(?:贵[院局所单位司]{1,2}|领导)?(?:予以?|安排)?(?:复[查检验核]|审[核查阅]|查[收验]|核[查实]|验收)"
    r"|(?:整改)?回复[表单函]?|(?:rectification)?reply(?:sheet)?"
    r"|特此(?:回复|报告|函复|说明)|情况属实|此致|敬礼|谢谢|以下空白"
    r"|(?:附件?|详?见附件)?(?:整改(?:前后|后)?|现场)?(?:照片|图片)共?(?:\d{1,3}张)?(?:见附件|附后)?|详?见附件"
    r"|(?:单位|安全|设备|整改)?(?:联系|负责|填[表报写]|经办|确认|审核|批准|签收|法定代表)人"
    r"|(?:使用|整改|回复|填报)?单位(?:名称)?|签[字名章]|[盖公]章|(?:联系)?电话|手机|邮箱|联系方式"
    r"|(?:填[表报]|回复|签收)?日期|年月日|备注|说明|序号|注|(?:sheet|工作表)\d*"
    r"|all(?:ofthe|the)?(?:above|listed)?(?:items|defects|works?|actions)?(?:above|listed)?(?:have|has|are|is)?(?:now)?"
    r"(?:been)?(?:completed?|done|rectified|fixed|repaired|putright)"
    r"|(?:please|kindly)(?:arrange(?:an?|the)?)?(?:re)?(?:inspect(?:ion)?|check|verify|review)|readyforreinspection"
    r"|(?:see)?(?:photo(?:graph)?s?(?:are)?(?:attached|enclosed)|attachedphoto(?:graph)?s?)"
    r"|thankyou|(?:many)?thanks|(?:kind|best)?regards|yours(?:sincerely|faithfully)"
    r"|signed(?:fortheowner|by)?|signature|contact(?:person)?|(?:prepared|approved|received)by|receivedon|name"
    r"|company|stamp|seal|date(?:ofsigning)?|tel(?:ephone)?|phone|email|remarks?|notes?|comments?"
)
# A Word letter's footer, which is read as its last row.
_PAGE = re.compile(r"\t(?:Page \d+|第 ?\d+ ?页)$")


class Notes:
    """Of a file that answers these letters. One that `holds_letters` has their text too, as a Word letter does."""

    def __init__(self, letters: Collection[Letter], *, holds_letters: bool) -> None:
        self._letters, self._holds_letters = letters, holds_letters
        self._own = {bare(name) for each in (sheet.SHEET_TITLE, *sheet.FIELDS) for name in each.names}
        names = {text for each in letters for text in (each.owner, each.batch.issuer, each.number)}
        self._names = sorted(filter(None, map(half_width, names)), key=len, reverse=True)
        self._own |= {bare(text) or text for texts in self._own_texts() for text in texts}

    def unexplained(self, cells: list[str]) -> str:
        """What the owner wrote in one row, comment or text box, unless it is harmless."""
        typed = [cell for cell in cells if not self._is_own(cell) and not self.is_harmless(cell)]
        # A name may stand in the cell after its label.
        return "" if not typed or self.is_harmless("\t".join(cells)) else " ".join(typed)

    def is_harmless(self, text: str) -> bool:
        text = half_width(text)
        for name in self._names:
            text = text.replace(name, "\t")
        text = simplified(_SIGNED.sub(lambda found: f"{found[1]}\t" if is_name(found[2]) else found[0], text))
        text = _CONTACT.sub("", _DATE.sub(_unless_past, text))
        return not _SIGN.search(text) and not _HARMLESS.sub("", bare(text))

    def _is_own(self, cell: str) -> bool:
        return (bare(_PAGE.sub("", cell)) or cell) in self._own

    def _own_texts(self) -> Iterator[list[str]]:
        for letter in self._letters:
            with translation.override(letter.batch.language):
                texts = [sheet.subtitle(letter.batch, letter), sheet.instructions(), f"{letter.number} · {letter}"]
                if self._holds_letters:
                    texts += letter_texts(letter.batch, letter, list(letter.lines.order_by("pk")))
            yield texts


def _unless_past(found: re.Match) -> str:
    """A day that is still to come is no date of signing."""
    return "" if any(day.date() <= timezone.localdate() for day in readings(found[0]).values()) else found[0]
