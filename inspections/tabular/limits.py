"""The limits on a file's size, and the error messages for a file that cannot be opened."""

from pathlib import Path

from qizhongjixie.messages import Message, Refusal

MEGABYTE = 2**20
LARGEST_FILE = 200 * MEGABYTE
LARGEST_LOG = 500 * MEGABYTE  # a sensor log, whose numbers take less memory than text
LARGEST_UNPACKED = 1024 * MEGABYTE
LARGEST_DOCUMENT = 50 * MEGABYTE  # a docx or web page is held as a tree, many times its size
FIRST_YEAR, LAST_YEAR = 1930, 2100
MOST_FILES = 5_000
MOST_ROWS = 2_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 100_000_000
MOST_SHEET_CELLS = 40_000_000  # the workbook library takes 32 bytes a cell, empty or not


class Undecodable(Refusal):
    """The guessed or chosen encoding does not fit this text file. Another may."""


def check_file_size(name: str, size: int, largest: int = LARGEST_FILE) -> None:
    if size > largest:
        raise Refusal(
            Message(
                "%(file)s is larger than %(limit)s MB. Split it into smaller files.",
                file=name,
                limit=largest // MEGABYTE,
            )
        )


def read_input(path: Path, largest: int = LARGEST_FILE) -> bytes:
    with path.open("rb") as file:
        content = file.read(largest + 1)
    check_file_size(path.name, len(content), largest)
    return content


def check_table_size(name: str, rows: int, columns: int, most_cells: int = MOST_CELLS) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > most_cells:
        raise Refusal(
            Message(
                "%(file)s holds more than %(rows)s rows, %(columns)s columns or %(cells)s cells. "
                "Split it into smaller files.",
                file=name,
                rows=f"{MOST_ROWS:,}",
                columns=f"{MOST_COLUMNS:,}",
                cells=f"{most_cells:,}",
            )
        )


def damaged(name: str) -> Refusal:
    return Refusal(Message("%(file)s is damaged or cut short. Save or copy it again.", file=name))


def encrypted(name: str) -> Refusal:
    return Refusal(Message("%(file)s is protected by a password. Save a copy without one.", file=name))


def no_table(name: str) -> Refusal:
    return Refusal(Message("%(file)s is not a table. Use a workbook, CSV, Word, PDF or a zip of these.", file=name))
