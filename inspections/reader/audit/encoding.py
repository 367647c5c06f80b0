"""Asks for a text file's encoding if its headings or marks make more sense in another one."""

from inspections.language.headings.meanings import heading_meaning
from inspections.reader.audit.questions import Auditor
from inspections.tabular.answers import ENCODING_NAMES
from qizhongjixie.messages import Message

SAMPLED_ROWS = 30


def check_encoding(auditor: Auditor) -> None:
    for index in () if auditor.context.answers.encoding else auditor.outcome.candidate.sheets:
        grid = auditor.book.grids[index]
        if grid.encoding in ("", "utf-8", "utf-16"):
            continue
        cells = {cell for at in range(min(len(grid), SAMPLED_ROWS)) for cell in grid.row(at) if not cell.isascii()}
        known = {
            name: sum(
                _is_known(auditor, cell.encode(grid.encoding, "replace").decode(name, "replace")) for cell in cells
            )
            for name in ENCODING_NAMES
        }
        if known[best := max(known, key=known.__getitem__)] > known[grid.encoding]:
            text = Message(
                'The text seems to be garbled, as in "%(text)s". Which is its encoding?', text=min(cells)[:30]
            )
            auditor.obstacles.ask_one_of(
                "encoding", text, [auditor.book.sheet_place(index)], among=[best, grid.encoding]
            )


def _is_known(auditor: Auditor, text: str) -> bool:
    return auditor.vocabulary.is_state(text) or bool(heading_meaning(text).name)
