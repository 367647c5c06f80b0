"""Writes Word documents from pieces of markup, and shows what was read."""

import io
import random
import zipfile
from collections import Counter
from contextlib import suppress
from xml.sax.saxutils import escape, quoteattr

import pytest

from inspections.tabular.formats.files import read_grids
from qizhongjixie.messages import Refusal

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    f'xmlns:v="urn:schemas-microsoft-com:vml" xmlns:r="{OFFICE}"'
)
CHANGE = 'w:id="1" w:author="A" w:date="2024-01-01T00:00:00Z"'
EMU = 12_700


def rows_of(grid):
    """Without the blanks at the end of each row."""
    rows = [grid.row(position) for position in range(len(grid))]
    return [row[: max(at for at, text in enumerate(row) if text) + 1] for row in rows]


def struck_of(grid):
    return sorted((row, column) for column, rows in grid.struck.items() for row in rows.tolist())


def refusal_of(read, data):
    with pytest.raises(Refusal) as raised:
        read("report", data)
    return str(raised.value)


def most_cells_lost(data, count):
    """To one changed byte, among `count` damaged copies of a file. Not in a copy that is refused or wholly lost."""
    chance, whole, losses = random.Random(1), cells_of(data), [0]
    places = [at for at, byte in enumerate(data) if byte not in (0, 255)]
    for _ in range(count):
        changed, changes = bytearray(data), chance.choice([1, 1, 1, 3, 20])
        for at in chance.choices(places, k=changes):
            changed[at] = chance.choice([0, 255, chance.randrange(256), chance.choice(data)])
        with suppress(Refusal):
            if (cells := cells_of(bytes(changed))) & whole:
                losses.append((whole - cells).total() / changes)
    return max(losses)


def cells_of(data):
    return Counter(text for grid in read_grids("file", data) for row in rows_of(grid) for text in row if text)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def font(name):
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'


def symbol(name, code):
    return f'<w:r><w:sym w:font="{name}" w:char="{code}"/></w:r>'


def paragraph(content="", properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if '<' in content else run(content)}</w:p>"


def numbered(content, number=1, level=0, properties=""):
    return paragraph(content, f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>{properties}')


def cell(content="", properties=""):
    blocks = content if content.startswith(("<w:p>", "<w:tbl>")) else paragraph(content)
    return f'<w:tc><w:tcPr><w:tcW w:w="3000" w:type="dxa"/>{properties}</w:tcPr>{blocks}</w:tc>'


def row(*cells, properties=""):
    written = "".join(one if one.startswith("<w:tc>") else cell(one) for one in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{written}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(one if isinstance(one, str) else row(*one) for one in rows)}</w:tbl>"


def deleted(text, kind="del"):
    tag = "w:delText" if kind == "del" else "w:t"
    return f"<w:{kind} {CHANGE}><w:r><{tag}>{text}</{tag}></w:r></w:{kind}>"


def code(text, properties=""):
    return run(text, properties).replace("w:t ", "w:instrText ").replace("w:t>", "w:instrText>")


def field(instruction, result="", form=""):
    def mark(kind, inner=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'

    start = mark("begin", form and f'<w:ffData><w:name w:val="F"/>{form}</w:ffData>')
    instruction = instruction if "<" in instruction else code(instruction)
    return start + instruction + (result and mark("separate") + run(result)) + mark("end")


def check_box(default, checked=None):
    state = "" if checked is None else f'<w:checked w:val="{checked}"/>'
    return field(" FORMCHECKBOX ", form=f'<w:checkBox><w:sizeAuto/><w:default w:val="{default}"/>{state}</w:checkBox>')


def drop_down(chosen, *choices):
    entries = "".join(f"<w:listEntry w:val={quoteattr(choice)}/>" for choice in choices)
    result = "" if chosen is None else f'<w:result w:val="{chosen}"/>'
    return field(" FORMDROPDOWN ", form=f"<w:ddList>{result}{entries}</w:ddList>")


def control(properties, content):
    return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def picture(width, height):
    return (
        f'<w:r><w:drawing><wp:inline><wp:extent cx="{width * EMU}" cy="{height * EMU}"/></wp:inline></w:drawing></w:r>'
    )


def text_box(text, left=0, top=0, width=30):
    """As Word writes one: twice, for new and old readers."""
    content = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    size = f'cx="{width * EMU}" cy="{22 * EMU}"'
    return (
        '<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor simplePos="0" layoutInCell="1">'
        f'<wp:positionH relativeFrom="column"><wp:posOffset>{left * EMU}</wp:posOffset></wp:positionH>'
        f'<wp:positionV relativeFrom="paragraph"><wp:posOffset>{top * EMU}</wp:posOffset></wp:positionV>'
        f'<wp:extent {size}/><wp:wrapNone/><wp:docPr id="1" name="Box"/><a:graphic>'
        '<a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"><wps:wsp>'
        f'<wps:cNvSpPr txBox="1"/><wps:spPr><a:xfrm><a:ext {size}/></a:xfrm><a:prstGeom prst="rect"/></wps:spPr>'
        f"<wps:txbx>{content}</wps:txbx><wps:bodyPr/></wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing>"
        f"</mc:Choice><mc:Fallback><w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict></mc:Fallback>"
        "</mc:AlternateContent></w:r>"
    )


def old_text_box(text, left=0):
    place = f"position:absolute;margin-left:{left}pt;margin-top:0;width:30pt;height:22pt"
    box = f"<v:textbox><w:txbxContent>{paragraph(text)}</w:txbxContent></v:textbox>"
    return f'<w:r><w:pict><v:rect style="{place}">{box}</v:rect></w:pict></w:r>'


def level(depth, kind, pattern, properties=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="{pattern}"/>'
        f"<w:rPr>{properties}</w:rPr></w:lvl>"
    )


def lists(*schemes):
    """Numbered from 1."""
    defined = "".join(f'<w:abstractNum w:abstractNumId="{n}">{one}</w:abstractNum>' for n, one in enumerate(schemes, 1))
    uses = (f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n in range(1, len(schemes) + 1))
    return defined + "".join(uses)


def style(name, kind, properties="", based_on="", more=""):
    base = based_on and f'<w:basedOn w:val="{based_on}"/>'
    head = f'<w:style w:type="{kind}" w:styleId="{name}"><w:name w:val="{name}"/>'
    return f"{head}{base}{more}<w:rPr>{properties}</w:rPr></w:style>"


def note(kind, text, number=2):
    """Its mark in the text, and the note itself."""
    return (
        f'<w:r><w:{kind}Reference w:id="{number}"/></w:r>',
        f'<w:{kind} w:id="{number}">{paragraph(text)}</w:{kind}>',
    )


def as_word(body, **parts):
    """Each part is named for its kind, with a digit if there are several: `styles`, `header1`. That is also its id."""
    relationships = (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    )
    link = '<Relationship Id="{0}" Type="' + OFFICE + '/{1}" Target="{2}.xml"/>'
    files = {
        "_rels/.rels": relationships.format(link.format("main", "officeDocument", "word/document")),
        "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
    }
    kinds = {name: name.rstrip("0123456789") for name in parts}
    for name, kind in kinds.items():
        root = {"header": "hdr", "footer": "ftr"}.get(kind, kind)
        files[f"word/{name}.xml"] = f"<w:{root} {NAMESPACES}>{parts[name]}</w:{root}>"
    links = "".join(link.format(name, kind, name) for name, kind in kinds.items())
    files["word/_rels/document.xml.rels"] = relationships.format(links)
    types = "".join(
        f'<Override PartName="/word/{name}.xml" '
        f'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>'
        for name, kind in {"document": "document.main", **kinds}.items()
    )
    files["[Content_Types].xml"] = (
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{types}</Types>"
    )
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()
