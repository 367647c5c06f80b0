"""Writes WordprocessingML."""

import re

from lxml import etree

from inspections.tabular.formats.word.markup import Element, W
from inspections.tabular.formats.word97.formatting import Formatting, Properties, Sprm

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_SWITCHES = {Sprm.STRIKE: "strike", Sprm.DOUBLE_STRIKE: "dstrike", Sprm.HIDDEN: "vanish", Sprm.DELETED: "del"}
_FONTS = {Sprm.ASCII_FONT: "ascii", Sprm.OTHER_FONT: "hAnsi", Sprm.EAST_ASIAN_FONT: "eastAsia"}


def add(parent: Element | None, tag: str, **attributes: object) -> Element:
    values = {W + name: printable(str(value)) for name, value in attributes.items()}
    return etree.Element(W + tag, values) if parent is None else etree.SubElement(parent, W + tag, values)


def printable(text: str) -> str:
    """The text made valid for XML: control characters dropped, and surrogate pairs joined."""
    return _NOT_XML.sub("", text).encode("utf-16-le", errors="surrogatepass").decode("utf-16-le", errors="replace")


def add_run_properties(parent: Element, properties: Properties, formatting: Formatting) -> None:
    element = add(parent, "rPr")
    fonts = {slot: formatting.font(properties[sprm]) for sprm, slot in _FONTS.items()}
    add(element, "rFonts", hint="eastAsia" if properties.get(Sprm.HINT) == 1 else "default", **fonts)
    if properties.get(Sprm.SUPERSCRIPT) == 1:
        add(element, "vertAlign", val="superscript")
    for sprm, tag in _SWITCHES.items():
        if properties.get(sprm):
            add(element, tag)
