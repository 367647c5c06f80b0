"""Phrases that several sections use."""

from collections.abc import Iterator

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from mining.documents.content import Paragraph, Text
from mining.documents.look import shortened
from mining.documents.report.change import Change
from mining.reports.models import CraneState
from mining.reports.rates import Rate
from qizhongjixie.wording import count, percent

# In Chinese characters. The downloads have every text whole.
LONGEST_CELL = 60


def in_chinese() -> bool:
    return get_language() == "zh-hans"


def joined(*sentences: Text) -> str:
    return ("" if in_chinese() else " ").join(str(each) for each in sentences if each)


def listed(parts: list[str]) -> str:
    return ("；" if in_chinese() else "; ").join(parts)


def labelled(label: Text, value: Text) -> str:
    return _("%(title)s: %(detail)s") % {"title": label, "detail": value}


def cell(text: Text) -> str:
    return shortened(text, LONGEST_CELL)


def crane_cell(crane: CraneState) -> str:
    """Its code is never shortened, and has a line of its own."""
    return f"{cell(crane.name)}\n{crane.code}" if crane.has_own_name else crane.code


def known(number: int | None) -> str:
    return _("Not known") if number is None else count(number)


def rate(share: float | None) -> str:
    return percent(share, 1)


def found_of(found: int, tested: int) -> str:
    return f"{count(found)} / {count(tested)}" if tested else "—"


def item_cell(of: Rate) -> str:
    return _("%(item)s (major hazard)") % {"item": cell(of.name)} if of.is_major else cell(of.name)


def change_name(change: Change) -> str:
    names = {Change.ROSE: _("Clearly higher"), Change.FELL: _("Clearly lower"), Change.UNCLEAR: _("No clear change")}
    return names.get(change, "—")


def left_out(shown: int, total: int | None, page: Text) -> Iterator[Paragraph]:
    if total and total > shown:
        sentence = _("These are the first %(shown)s of %(total)s. The site has them all, under “%(page)s”.")
        yield Paragraph(sentence % {"shown": count(shown), "total": count(total), "page": page}, "note")
