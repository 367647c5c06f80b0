"""Small files in each format, made from rows, and short ways to look at what was read."""

import csv
import datetime
import io
import re
import zipfile

import docx
import openpyxl
import xlwt
from odf import opendocument, table, text

from inspections.language.attributes import ATTRIBUTES
from inspections.reader.answers import SheetAnswers
from inspections.reader.reading import read_records


def rows_of(lines):
    """Rows from lines of cells parted by |."""
    return [[cell.strip() for cell in line.split("|")] for line in lines.strip().splitlines()]


def as_csv(rows, delimiter=",", encoding="utf-8"):
    output = io.StringIO()
    csv.writer(output, delimiter=delimiter).writerows(rows)
    return output.getvalue().encode(encoding)


def saved(document):
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def as_xlsx(rows, merges=(), hidden=(), **other_sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, content in {"Main": rows, **other_sheets}.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in content:
            sheet.append([None if cell == "" else cell for cell in row])
    for cells in merges:
        workbook["Main"].merge_cells(cells)
    return saved(workbook)


def as_xls(rows):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Main")
    dated = xlwt.easyxf(num_format_str="yyyy-mm-dd")
    for number, row in enumerate(rows):
        for index, cell in enumerate(row):
            sheet.write(number, index, cell, *[dated] * isinstance(cell, datetime.date))
    return saved(workbook)


def as_ods(rows, gap=0, spans=None):
    """`gap` empty rows stand before the last. `spans` gives (rows, columns) by (row number, column index)."""
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Main")
    for number, row in enumerate(rows, 1):
        if gap and number == len(rows):
            empty = table.TableRow(numberrowsrepeated=gap)
            empty.addElement(table.TableCell())
            sheet.addElement(empty)
        line = table.TableRow()
        for index, value in enumerate(row):
            cell = table.TableCell(valuetype="string") if value != "" else table.TableCell()
            if span := (spans or {}).get((number, index)):
                cell.setAttribute("numberrowsspanned", span[0])
                cell.setAttribute("numbercolumnsspanned", span[1])
            if value != "":
                cell.addElement(text.P(text=str(value)))
            line.addElement(cell)
        sheet.addElement(line)
    document.spreadsheet.addElement(sheet)
    return saved(document)


def as_docx(*blocks):
    """Each block is a paragraph or a table's rows."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        made = document.add_table(len(block), max(map(len, block)))
        for row, values in zip(made.rows, block, strict=True):
            for cell, value in zip(row.cells, values, strict=False):
                cell.text = str(value)
    return saved(document)


def as_html(rows):
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<html><body><table>{body}</table></body></html>".encode()


def as_zip(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return output.getvalue()


def patched(data, part, pattern, replacement):
    """An office file with a pattern replaced in one of its parts."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part], count = re.subn(pattern, replacement, parts[part])
    assert count
    return as_zip(parts)


FORMATS = {"csv": as_csv, "xlsx": as_xlsx, "xls": as_xls, "ods": as_ods, "docx": as_docx, "html": as_html}


def read(content, **answers):
    """`content` is a file's bytes, or lines to be read as CSV."""
    data = content if isinstance(content, bytes) else as_csv(rows_of(content))
    return read_records("file", data, SheetAnswers(**answers))


def records(content, **answers):
    return read(content, **answers).require_records()


def column(content, field, **answers):
    values = records(content, **answers).inspections[field]
    return (values.dt.strftime("%Y-%m-%d").fillna("") if values.dtype.kind == "M" else values).tolist()


def states(content, attribute, **answers):
    """One letter for each inspection."""
    return "".join(results[ATTRIBUTES.index(attribute)] for results in column(content, "results", **answers))


def findings(content, *fields, **answers):
    chosen = records(content, **answers).findings[list(fields or ("inspection", "state", "text"))]
    return list(chosen.itertuples(index=False, name=None))


def questions(content, **answers):
    return [question.key for question in read(content, **answers).preview.questions]


def skipped(content, **answers):
    return [(entry.place.row, str(entry.reason)) for entry in read(content, **answers).preview.skipped]


def fields_of(content, **answers):
    return {each.key: each.field for each in read(content, **answers).preview.tables[0].columns}
