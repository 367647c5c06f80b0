"""The reference that ties a row of a reply sheet to its defect, such as D7-12-KQX: batch, line and three letters.

Excel takes it for no number or date. The letters are random, so a reference that was mistyped, filled down a column or
issued by another site names no line.
"""

import re
import secrets

from inspections.tabular.text import spaceless

# No vowels, which would spell words and months, and none that looks like a digit.
LETTERS = "CFGHJKMNPRTVWXY"
_DASHES = re.compile("[‐‑‒–—―−]")
_REFERENCE = re.compile(rf"D\d{{1,10}}-\d{{1,6}}-[{LETTERS}]{{3}}", re.ASCII)


def new_reference(batch: int, line: int) -> str:
    return f"D{batch}-{line}-{''.join(secrets.choice(LETTERS) for _ in range(3))}"


def reference_in(cell: str) -> str:
    """The reference that a cell holds, however it is spaced or cased; or ""."""
    text = _DASHES.sub("-", spaceless(cell)).upper().lstrip("'") if len(cell) < 50 else ""
    return text if _REFERENCE.fullmatch(text) else ""
