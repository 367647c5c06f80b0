"""Part of a sheet as the preview draws it: each cell's text, with what it was taken for. Plain JSON values only."""

from typing import TypedDict


class DrawnColumn(TypedDict):
    """`key` names it in `SheetAnswers.columns`, and is "" if it is in no table. `field` is "" while in question."""

    letter: str
    key: str
    field: str
    hidden: bool


class DrawnRow(TypedDict):
    """`texts` and `claims` have an entry for each column; a claim is a key of `CLAIM_NAMES`, or "" for a blank.

    `labels` gives, by column letter, the key and field of each label of a form that the cell holds or is the value of.
    `struck` lists letters. A row is `questioned` if it has an unclaimed cell or a question points to it.
    """

    number: int
    texts: list[str]
    claims: list[str]
    labels: dict[str, list[list[str]]]
    struck: list[str]
    hidden: bool
    questioned: bool


class DrawnSheet(TypedDict):
    """`rows` are some of the sheet's `height` filled rows, in order. Each merge is top, left, bottom, right.

    `place` names it in answers: as `place:12` a row, and as `place:C12` a cell.
    """

    file: str
    sheet: str
    place: str
    height: int
    unclaimed: int
    columns: list[DrawnColumn]
    rows: list[DrawnRow]
    merges: list[list[int]]
