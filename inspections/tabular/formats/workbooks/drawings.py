"""What floats over a sheet of an xlsx or xlsb file: comments, text boxes and controls."""

import re
from collections.abc import Iterator
from typing import Any

from inspections.tabular.formats.workbooks.check_boxes import CheckBox
from inspections.tabular.formats.workbooks.markup import attributes, local_name, place
from inspections.tabular.formats.workbooks.package import Package
from inspections.tabular.formats.workbooks.sheet import SheetBuilder
from inspections.tabular.formats.workbooks.styles import PLAIN, Run, text_of_runs
from inspections.tabular.formats.workbooks.xlsx_styles import runs_of
from inspections.tabular.grid import Comment

# The class ids of the ActiveX controls that hold an answer: those of Microsoft Forms, and those pasted from web pages.
_ANSWERING_CONTROL = re.compile(r"\{(8BD21D[1-6]0|5512D1(1[68A]|2[24]))", re.IGNORECASE)


def read_drawings(
    sheet: SheetBuilder, package: Package, links: dict[str, dict[str, str]], notes: list[Comment] | None = None
) -> None:
    """`links` are the sheet's. `notes` are its plain comments, if they are not in XML."""

    def parts(kind: str, **options: Any) -> Iterator[Any]:
        return (package.xml(part, **options) for part in links[kind].values() if part in package)

    threads = [comment for part in parts("threadedComment") for comment in _threads(part)]
    if notes is None:
        notes = [note for part in parts("comments") for note in _notes(part)]
    threaded = {comment[:2] for comment in threads}  # each is repeated as a note for old versions of Excel
    for comment in [*threads, *(note for note in notes if note[:2] not in threaded)]:
        sheet.add_comment(*comment)
    for part in parts("drawing"):
        _read_text_boxes(sheet, part)
    for part in parts("vmlDrawing", recover=True):  # Excel leaves <br> unclosed there
        _read_controls(sheet, part)
    _read_states(sheet, [attributes(part) for part in parts("ctrlProp")])
    if any(_ANSWERING_CONTROL.match(attributes(part).get("classid", "")) for part in parts("control")):
        raise sheet.unread_control()


def _threads(part: Any) -> Iterator[Comment]:
    for comment in part.iter("{*}threadedComment"):
        yield Comment(*place(comment.get("ref", "A")), comment.findtext("{*}text", ""))


def _notes(part: Any) -> Iterator[Comment]:
    for comment in part.iter("{*}comment"):
        text = "".join(text_of_runs(runs_of(text), PLAIN)[0] for text in comment.iterfind("{*}text"))
        yield Comment(*place(comment.get("ref", "A")), text)


def _read_text_boxes(sheet: SheetBuilder, drawing: Any) -> None:
    for anchor in drawing.iter("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor"):
        row, column = int(anchor.findtext("{*}from/{*}row", -1)) + 1, int(anchor.findtext("{*}from/{*}col", 0))
        for shape in anchor.iter("{*}sp"):
            if not _is_twin(shape):
                lines = ([*_shape_runs(line), Run("\n")] for line in shape.iterfind("{*}txBody/{*}p"))
                sheet.add_comment(row, column, text_of_runs([run for line in lines for run in line], PLAIN)[0])


def _is_twin(shape: Any) -> bool:
    """Whether the shape is a duplicate: of a control's caption, or a fallback for older programs."""
    choice = next(shape.iterancestors("{*}Choice", "{*}Fallback"), None)
    has_no_size = attributes(shape.find("{*}spPr/{*}xfrm/{*}ext")).get("cx", "0") == "0"
    return choice is not None and (local_name(choice) == "Fallback" or has_no_size)


def _shape_runs(line: Any) -> Iterator[Run]:
    for run in line.iterchildren("{*}r", "{*}fld", "{*}br"):
        text = "\n" if local_name(run) == "br" else run.findtext("{*}t", "")
        is_symbol = any("\uf020" <= character <= "\uf0ff" for character in text)
        symbol_font, font = (attributes(run.find(f"{{*}}rPr/{{*}}{kind}")).get("typeface") for kind in ("sym", "latin"))
        struck = attributes(run.find("{*}rPr")).get("strike", "noStrike") != "noStrike"
        yield Run(text, symbol_font if is_symbol and symbol_font else font, struck)


def _read_controls(sheet: SheetBuilder, drawing: Any) -> None:
    for control in drawing.iter("{*}ClientData"):
        kind = control.get("ObjectType")
        if kind in ("Drop", "List") and control.findtext("{*}Sel", "").strip() not in ("", "0"):
            raise sheet.unread_control()
        if kind in ("Checkbox", "Radio"):
            if not (anchor := control.findtext("{*}Anchor")):
                raise sheet.unread_control()
            left, across, top, down, _, _, bottom, further_down = map(int, anchor.split(","))
            height = sheet.sizes.between(top + 1, bottom + 1) - down + further_down
            state = int(control.findtext("{*}Checked", "0").strip() or 1)
            caption = "".join(text for box in control.getparent().iter("{*}textbox") for text in box.itertext())
            sheet.boxes.append(CheckBox(top + 1, left, down, across, height, state, caption))


def _read_states(sheet: SheetBuilder, controls: list[dict[str, str]]) -> None:
    """Takes the boxes' states from their ctrlProp parts, in order. LibreOffice stores them only there."""
    if any(control.get("objectType") in ("Drop", "List") and control.get("sel", "0") != "0" for control in controls):
        raise sheet.unread_control()
    boxes = (control for control in controls if control.get("objectType") in ("CheckBox", "Radio"))
    states = [{"Checked": 1, "Mixed": 2}.get(box.get("checked", ""), 0) for box in boxes]
    if states and sorted(states) != sorted(box.state for box in sheet.boxes):
        if len(states) != len(sheet.boxes) or any(box.state for box in sheet.boxes):
            raise sheet.unread_control()
        sheet.boxes = [box._replace(state=state) for box, state in zip(sheet.boxes, states, strict=True)]
