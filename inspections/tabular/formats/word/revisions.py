"""Accepts tracked changes, and removes the second copy that Word stores of each drawing."""

from inspections.tabular.formats.word.markup import Element, W

_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_FORMER_FORMATS = [W + name for name in ("rPrChange", "pPrChange", "tcPrChange", "trPrChange", "sectPrChange")]


def accept_changes(part: Element) -> None:
    """Keeps the `del` of a deleted paragraph mark, so that the paragraph is later joined to the next."""
    for former in list(part.iter(*_FORMER_FORMATS, W + "rt")):  # `rt` is a phonetic guide, such as pinyin
        _remove(former)
    for choices in list(part.iter(_COMPATIBILITY + "AlternateContent")):
        # Only the fallback of an emoji is text.
        kept = choices[-1:] if choices.find("*/{*}symEx") is not None else choices[:1]
        choices[:] = kept
    for change in list(part.iter(W + "del", W + "moveFrom", W + "cellDel")):
        parent = change.getparent()
        if parent.tag == W + "trPr":
            _remove(parent.getparent())
        elif parent.tag == W + "tcPr":
            parent.getparent()[:] = [parent]
        elif parent.tag != W + "rPr":
            _remove(change)


def _remove(element: Element | None) -> None:
    if element is not None and element.getparent() is not None:
        element.getparent().remove(element)
