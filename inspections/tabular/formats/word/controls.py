"""Content controls: a check box becomes its state, and placeholder text goes."""

from lxml import etree

from inspections.tabular.formats import marks
from inspections.tabular.formats.symbols import UNKNOWN
from inspections.tabular.formats.word.markup import Element, W, child, is_on, value
from inspections.tabular.formats.word.styles import WordStyles, symbol_of


def settle_controls(part: Element, styles: WordStyles, glossary: Element | None) -> None:
    entries = () if glossary is None else glossary.iter(W + "docPart")
    prompts = {value(entry, "docPartPr", "name"): _letters(entry) for entry in entries}
    for control in list(part.iter(W + "sdt")):
        properties, content = child(control, "sdtPr"), child(control, "sdtContent")
        if properties is None or content is None:
            continue
        if (check_box := properties.find("{*}checkbox")) is not None:
            _settle_box(content, is_on(check_box.find("{*}checked")), styles)
        elif is_on(child(properties, "showingPlcHdr")):
            # A program that fills in a form may leave the placeholder flag set, so compare the text too.
            prompt = prompts.get(value(properties, "placeholder", "docPart"))
            if prompt is None or prompt == _letters(content):
                etree.strip_elements(content, W + "r")


def _letters(element: Element) -> str:
    return "".join("".join(text.text or "" for text in element.iter(W + "t")).split())


def _settle_box(content: Element, checked: bool, styles: WordStyles) -> None:
    glyph = next((node for node in content.iter(W + "t", W + "sym") if node.tag == W + "sym" or node.text), None)
    if glyph is None:
        run = etree.SubElement(next(content.iter(W + "p"), content), W + "r")
        etree.SubElement(run, W + "t").text = marks.box(checked)
        return
    look = styles.look(child(glyph.getparent(), "rPr"))
    drawn = symbol_of(glyph) if glyph.tag == W + "sym" else look.shown(glyph.text)
    glyph.tag, glyph.text = W + "t", _state(drawn[0], checked) + drawn[1:]


def _state(drawn: str, checked: bool) -> str:
    """A check box's mark. Word's ☒ only means checked, so it becomes ☑; a bare cross stays a cross."""
    if drawn in marks.BOXES | marks.CIRCLES:
        return UNKNOWN if checked else marks.UNCHECKED
    if checked and drawn not in marks.CROSSES:
        return marks.CHECKED
    return marks.UNCHECKED if drawn == UNKNOWN or drawn.isspace() else drawn
