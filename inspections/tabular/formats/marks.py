"""Ticks, crosses and boxes in documents, and how two combine: a tick over ☐ is ☑."""

CHECKED, UNCHECKED, CROSSED = "☑", "☐", "☒"
UNREAD = "\ufffc"  # a picture, drawing or control that may be a mark
LARGEST_MARK = 28  # points; a larger picture is a photograph, a seal or a signature

TICKS = frozenset("√✓✔∨")
CROSSES = frozenset("×✗✘✕✖╳xX")
BOXES = frozenset("☐□◻❏❑❒口")  # the character 口 is often typed for a box
CIRCLES = frozenset("○◯〇")
MARKS = TICKS | CROSSES | {CHECKED, CROSSED}


def box(checked: bool) -> str:
    return CHECKED if checked else UNCHECKED


def overlaid(first: str, second: str) -> str | None:
    """The character that these two make when printed over each other, or None."""
    for below, above in ((first, second), (second, first)):
        if below in BOXES and (above in TICKS or above == CHECKED):
            return CHECKED
        if below in BOXES and (above in CROSSES or above == CROSSED):
            return CROSSED
        if below in BOXES and above in BOXES:
            return UNCHECKED
        if below in CIRCLES and above in MARKS | {UNCHECKED}:
            return above
        if below in CIRCLES and len(above) <= 2 and above.isdecimal() and 1 <= int(above) <= 20:
            return chr(ord("①") + int(above) - 1)
    return None
