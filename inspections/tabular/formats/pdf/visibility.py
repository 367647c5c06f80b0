"""Drops the glyphs that a person cannot see or that are drawn twice, and detects scanned pages."""

from itertools import groupby

import numpy as np

from inspections.tabular.formats import marks
from inspections.tabular.formats.pdf.page import SLANTED, Glyph, Page, Scanned, Unmapped
from inspections.tabular.formats.symbols import UNKNOWN

_SCAN_SHARE = 0.4  # the share of a scanned page that pictures cover, at least
_FEWEST_OVER_A_BACKGROUND = 20  # glyphs in mid-page; with fewer, the picture is a scan and not a background
_MOST_STRAY_CURVES = 200  # more, and the page's text has been turned into outlines
_FEWEST_GARBLED = 10
_SAME_PLACE = 0.12  # as a fraction of the font size


def keep_what_is_seen(page: Page) -> None:
    """Raises `Scanned` or `Unmapped`."""
    page.watermarks += [glyph for glyph in page.glyphs if glyph.turn == SLANTED and glyph.text not in marks.MARKS]
    page.glyphs = [glyph for glyph in page.glyphs if glyph.turn != SLANTED or glyph.text in marks.MARKS]
    page.glyphs = _without_doubles(_uncovered(page))
    inked = [glyph for glyph in page.glyphs if not glyph.text.isspace()]
    if _is_scan(page, inked):
        raise Scanned
    unknown = sum(glyph.text == UNKNOWN for glyph in inked)
    if unknown >= _FEWEST_GARBLED and unknown > len(inked) / 4:
        raise Unmapped


def watermark_texts(page: Page) -> list[str]:
    """Slanted or faint texts, such as 作废 or the ring of a seal, whose letters are set one by one."""
    runs = [
        "".join(glyph.text for glyph in run).strip() for _, run in groupby(page.watermarks, lambda glyph: glyph.run)
    ]
    return [
        text
        for single, texts in groupby(runs, lambda run: len(run) <= 1)
        for text in (["".join(texts)] if single else texts)
    ]


def _is_scan(page: Page, inked: list[Glyph]) -> bool:
    curves = sum(shape.curved and shape.filled for shape in page.shapes)
    if not inked:
        return bool(
            page.pictures or page.invisible or curves >= _FEWEST_GARBLED or page.watermarks[_MOST_STRAY_CURVES:]
        )
    if curves > max(_MOST_STRAY_CURVES, len(inked)):
        return True
    if sum(picture.box.area for picture in page.pictures) < _SCAN_SHARE * page.box.area:
        return False
    middle = page.box.grown(-0.12 * min(page.box.width, page.box.height))
    return (
        page.invisible > len(inked)
        or sum(middle.holds(glyph.x, glyph.y) for glyph in inked) < _FEWEST_OVER_A_BACKGROUND
    )


def _uncovered(page: Page) -> list[Glyph]:
    """The glyphs that are not painted over, as by an editor's correction or a scan above its OCR text."""
    covers = [(shape.box, shape.order) for shape in page.shapes if shape.opaque and shape.box.height > 3]
    large = _SCAN_SHARE * page.box.area  # text under a seal's white ground still counts
    covers += [(picture.box, picture.order) for picture in page.pictures if picture.opaque and picture.box.area > large]
    if not covers or not page.glyphs:
        return page.glyphs
    x, y, size, order = np.array([(glyph.x, glyph.y, glyph.size, glyph.order) for glyph in page.glyphs]).T
    covered = np.zeros(len(x), bool)
    for box, later in covers:
        if box.width > 3:
            before = slice(0, np.searchsorted(order, later))
            across = (box.left <= x[before]) & (x[before] <= box.right)
            covered[before] |= across & (np.abs(y[before] - box.middle[1]) + size[before] / 4 <= box.height / 2)
    page.invisible += int(covered.sum())
    return [glyph for glyph, hidden in zip(page.glyphs, covered.tolist(), strict=True) if not hidden]


def _without_doubles(glyphs: list[Glyph]) -> list[Glyph]:
    """Drops a glyph that is drawn again slightly offset, as fake bold and shadows are."""
    kept = []
    seen: dict[tuple[str, int, int], Glyph] = {}
    for glyph in glyphs:
        x, y = int(glyph.x), int(glyph.y)
        if not glyph.clipped:
            reach = min(_SAME_PLACE * glyph.size, (glyph.right - glyph.left) / 2)
            near = (seen.get((glyph.text, x + dx, y + dy)) for dx in (0, -1, 1) for dy in (0, -1, 1))
            if any(twin and abs(twin.x - glyph.x) <= reach and abs(twin.y - glyph.y) <= reach for twin in near):
                continue
            seen[glyph.text, x, y] = glyph
        kept.append(glyph)
    return kept
