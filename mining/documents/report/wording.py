"""Phrases that several sections use."""

from collections.abc import Iterator

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from mining.documents.content import Paragraph, Text
from mining.documents.look import shortened
from mining.documents.report.change import Change
from mining.fleet.models import CraneState
from mining.fleet.rates.counting import Rate
from qizhongjixie.pages.numbers import count, percent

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


def cell(text: Text, longest: int = LONGEST_CELL) -> str:
    return shortened(text, longest)


def crane_cell(crane: CraneState) -> str:
    """Its code is never shortened, and has a line of its own."""
    return f"{cell(crane.name)}\n{crane.code}" if crane.has_own_name else crane.code


def known(number: int | None) -> str:
    return _("Not known") if number is None else count(number)


def rate(share: float | None) -> str:
    return percent(share, 1)


def found_of(found: int, tested: int) -> str:
    return f"{count(found)} / {count(tested)}" if tested else "—"


def change_name(change: Change, now: Rate, before: Rate) -> str:
    """It follows from the shares as they are shown."""
    if change == Change.UNKNOWN or now.share is None or before.share is None:
        return "—"
    if change == Change.UNLIKE:
        return _("Recorded differently")
    if rate(now.share) == rate(before.share):
        return _("About the same")
    if change == Change.UNCLEAR:
        return _("Higher; may be chance") if now.share > before.share else _("Lower; may be chance")
    return _("Clearly higher") if change == Change.ROSE else _("Clearly lower")


def left_out(shown: int, total: int | None, page: Text) -> Iterator[Paragraph]:
    if total and total > shown:
        sentence = _("These are the first %(shown)s of %(total)s. The site has them all, under “%(page)s”.")
        yield Paragraph(sentence % {"shown": count(shown), "total": count(total), "page": page}, "note")
