"""Reading a small log, and what came of it."""

import io

import openpyxl

from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.memory import Memory
from inspections.brakelogs.reader.reading import read_log


def read(content, memory=None, zone="Asia/Shanghai", **answers):
    data = content if isinstance(content, bytes) else content.encode()
    return read_log("log.csv", data, LogAnswers(**answers), zone, recall=lambda _: memory or Memory())


def channels(found):
    """A gap is None."""
    readings = found.settled()
    return {key: [x if x == x else None for x in values.tolist()] for key, values in readings.channels.items()}


def times(found):
    """On the site's clock."""
    readings = found.settled()
    return [readings.time_text(position) for position in range(len(readings))]


def question(found):
    """The first in words, and the kind of answer that it needs."""
    assert found.readings is None
    return str(found.obstacles.for_a_page()), found.obstacles.questions[0].key.partition(":")[0]


def workbook(struck=(), merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in struck:
            sheet[cell].font = openpyxl.styles.Font(strike=True)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(saved := io.BytesIO())
    return saved.getvalue()
