"""Ticks, boxes and numbers in a result cell."""

import re

from inspections.tabular.text import bare_word, caseless

TICKS = frozenset("√✓✔☑✅∨🗸🗹")
EMPTY_BOXES = frozenset("□☐")
# These are results, but mean a pass on one form and a defect on another.
EITHER_WAY = frozenset({*"xynov是否有无○〇●☒■", *EMPTY_BOXES, "yes", "no", "true", "false"})
CROSSES_BESIDE_TICKS = ("x", "☒")

_MARKS = TICKS | frozenset("x×✗✘☒●■○1yv*是")
_EMPTY_BRACKETS = re.compile(r"[(（\[][ \u3000]*[)）\]]")
_TICKED_BRACKETS = re.compile(r"[(（\[]\s*[√✓✔xX]\s*[)）\]]")
_TICK_AND_BOX = re.compile("[√✓✔][□☐](?=\\w)|[□☐][√✓✔]")
_TICKED = re.compile(r"[☑■☒✓✔√⊠▣]\s*([^☑■☒✓✔√⊠▣□☐]+)")


def whole_number(text: str) -> int | None:
    try:
        number = float(caseless(text).replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() else None


def ticked(text: str) -> str:
    """Of "☑合格 □不合格" only 合格, and nothing if no box is ticked. A box without a word stays."""
    if not has_empty_box(text) or text in EMPTY_BOXES:
        return text
    text = _TICK_AND_BOX.sub("☑", _TICKED_BRACKETS.sub("☑", _EMPTY_BRACKETS.sub("□", text)))
    if text.rstrip()[-1] in "□☐☑■☒" and text.lstrip()[0] not in "□☐☑■☒":  # each box follows its word
        text = re.sub(r"([^□☐☑■☒]+)([□☐☑■☒])", r"\2\1", text)
    return text if text in TICKS else " + ".join(choice.strip() for choice in _TICKED.findall(text))


def has_empty_box(text: str) -> bool:
    return "□" in text or "☐" in text or bool(_EMPTY_BRACKETS.search(text))


def is_mark(text: str) -> bool:
    """Whether a cell under a heading such as Pass could be a box, ticked or not."""
    return text in "□☐" or bare_word(text) in _MARKS
