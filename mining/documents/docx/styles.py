"""The document's named styles, so that one change in Word restyles every heading or cell."""

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_LINE_SPACING
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Pt, RGBColor
from docx.styles.style import ParagraphStyle

from mining.documents.look import AFTER_TABLE, POINT_INDENT, STYLES, Style

LATIN, CHINESE, CHINESE_BOLD = "Arial", "宋体", "黑体"
# Word's own styles keep their names, which its contents and navigation pane look for.
NAMES = {
    "title": "Title",
    "subtitle": "Subtitle",
    "heading1": "Heading 1",
    "heading2": "Heading 2",
    "body": "Body Text",
    "strong": "Strong Text",
    "warning": "Warning",
    "note": "Note",
    "point": "List Bullet",
    "numbered": "List Number",
    "caption": "Caption",
    "cell": "Table Text",
    "column": "Table Heading",
    "figure": "Key Figure",
    "alarm": "Key Figure Alarm",
    "aside": "Small Text",
    "footer": "Footer",
    "gap": "Gap",
}
LOOKS = STYLES | {"numbered": STYLES["point"], "footer": STYLES["aside"], "gap": Style(1, AFTER_TABLE)}
LEADING_IN = ("title", "subtitle", "heading1", "heading2", "caption", "column")


def style_id(key: str) -> str:
    return NAMES[key].replace(" ", "")


def set_styles(file: Document) -> None:
    defaults = file.styles.element.find(qn("w:docDefaults"))
    # This is the language of Latin text only. Were it Chinese, lines would break inside numbers.
    defaults[:] = parse_xml(
        f"<w:docDefaults {nsdecls('w')}><w:rPrDefault><w:rPr>{_fonts(CHINESE)}<w:sz w:val='20'/>"
        f"<w:lang w:val='en-GB' w:eastAsia='zh-CN'/></w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>"
    )
    for key, name in NAMES.items():
        style = file.styles[name] if name in file.styles else file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        _set_style(style, key)
    for setting in file.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")


def _set_style(style: ParagraphStyle, key: str) -> None:
    look, element = LOOKS[key], style.element
    # The template's theme fonts, rules and spacing would win over ours.
    unwanted = "w:rPr | w:link | w:pPr/w:pBdr | w:pPr/w:contextualSpacing | w:pPr/w:tabs"
    for each in element.xpath(unwanted + ("" if key in ("point", "numbered") else " | w:pPr/w:numPr")):
        each.getparent().remove(each)
    element.basedOn_val, style.quick_style = "Normal", True
    element.get_or_add_rPr().append(parse_xml(_fonts(CHINESE_BOLD if look.bold else CHINESE)))
    font, spacing = style.font, style.paragraph_format
    font.size, font.bold, font.color.rgb = Pt(look.size), look.bold, RGBColor.from_string(look.colour)
    # Exact lines keep the summary on one page, whichever fonts the reader has.
    spacing.line_spacing, spacing.line_spacing_rule = Pt(look.leading), WD_LINE_SPACING.EXACTLY
    spacing.space_before, spacing.space_after = Pt(look.before), Pt(look.after)
    spacing.keep_with_next, spacing.widow_control = key in LEADING_IN, True
    if key in ("point", "numbered"):
        spacing.left_indent, spacing.first_line_indent = Pt(POINT_INDENT), Pt(-POINT_INDENT)


def _fonts(chinese: str) -> str:
    return f"<w:rFonts {nsdecls('w')} w:ascii='{LATIN}' w:hAnsi='{LATIN}' w:eastAsia='{chinese}' w:cs='{LATIN}'/>"


def new_numbering(file: Document) -> int:
    """A list that counts from 1 again."""
    numbering = file.part.numbering_part.element
    of_style = file.styles[NAMES["numbered"]].element.pPr.numPr.numId.val
    restarted = numbering.add_num(numbering.num_having_numId(of_style).abstractNumId.val)
    restarted.add_lvlOverride(0).add_startOverride(1)
    return restarted.numId
