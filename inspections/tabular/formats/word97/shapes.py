"""Floating shapes: where each is anchored, and the text boxes and WordArt in it."""

from collections.abc import Iterator
from typing import NamedTuple

from inspections.tabular.formats.word97.binary import Binary, StreamPart, plex, read, word

TWIPS = 20  # twips in a point

_ANCHOR_SIZE, _BOX_SIZE = 26, 22  # of an Spa and an FTXBXS
_FROM_TEXT = 2
_DRAWING, _GROUP, _SHAPE_ID, _OPTIONS = 0xF002, 0xF003, 0xF00A, 0xF00B  # OfficeArt records
_HAS_DATA, _WORD_ART = 0x8000, 0x00C0


class Floating(NamedTuple):
    """`style` is as VML would state it. `boxes` are stretches of the document's text."""

    style: str
    boxes: list[range]
    words: list[str]


def floating_shapes(binary: Binary) -> tuple[dict[int, Floating], list[range]]:
    """The shapes by the position of their anchors, and the text boxes that none of them holds."""
    boxes = {}
    for part, story in ((StreamPart.BOXES, "boxes"), (StreamPart.MARGIN_BOXES, "margin_boxes")):
        bounds, records = plex(binary.part(part), _BOX_SIZE)
        for at, record in enumerate(records[:-1]):
            if not word(record, 8):  # else it is a deleted box, kept for reuse
                boxes[read("i", record, 14)[0]] = binary.stories[story][bounds[at] : bounds[at + 1]]
    members = _members(binary.part(StreamPart.SHAPES))
    anchored = {}
    for part, story in ((StreamPart.ANCHORS, "body"), (StreamPart.MARGIN_ANCHORS, "margins")):
        for position, record in zip(*plex(binary.part(part), _ANCHOR_SIZE), strict=False):
            shape, left, top, right, bottom, flags = read("5iH", record)
            lengths = {"margin-left": left, "margin-top": top, "width": right - left, "height": bottom - top}
            style = "position:absolute;" + "".join(f"{name}:{length / TWIPS}pt;" for name, length in lengths.items())
            for axis, origin in (("horizontal", flags >> 1 & 3), ("vertical", flags >> 3 & 3)):
                if origin != _FROM_TEXT:
                    style += f"mso-position-{axis}-relative:page;"
            shapes, words = members.get(shape, ([shape], []))
            held = [boxes.pop(member) for member in shapes if member in boxes]
            anchored[binary.stories[story].start + position] = Floating(style, held, words)
    return anchored, list(boxes.values())


def _records(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    at = 0
    while at + 8 <= len(data):
        flags, kind, size = read("HHI", data, at)
        yield kind, flags, data[at + 8 : at + 8 + size]
        at += 8 + size


def _leaves(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    for kind, flags, body in _records(data):
        yield from _leaves(body) if flags & 0xF == 0xF else [(kind, flags, body)]


def _members(art: bytes) -> dict[int, tuple[list[int], list[str]]]:
    """For each outermost shape, the shapes grouped in it and their WordArt."""
    members = {}
    at = 8 + read("I", art, 4)[0] if art else 0
    while at + 9 <= len(art):  # a byte stands before each drawing
        kind, _, drawing = next(_records(art[at + 1 :]))
        at += 9 + len(drawing)
        groups = (body for inner, _, body in _records(drawing) if kind == _DRAWING and inner == _GROUP)
        for _, _, shape in (record for group in groups for record in _records(group)):
            leaves = list(_leaves(shape))
            ids = [read("i", body)[0] for leaf, _, body in leaves if leaf == _SHAPE_ID]
            words = [text for leaf, flags, body in leaves if leaf == _OPTIONS for text in _word_art(body, flags >> 4)]
            members.update(dict.fromkeys(ids[:1], (ids, words)))
    return members


def _word_art(options: bytes, count: int) -> Iterator[str]:
    at = 6 * count
    for index in range(count):
        name, size = read("HI", options, 6 * index)
        if name & _HAS_DATA:
            if name & 0x3FFF == _WORD_ART:
                yield options[at : at + size].decode("utf-16-le", errors="replace").rstrip("\0")
            at += size
