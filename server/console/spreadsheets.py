"""A list as CSV or XLSX, in which nobody's text runs as a formula."""

import csv
import io
import re

import xlsxwriter

from server.console.lists import Sheet

# Where semicolons part columns, Excel starts a new cell after one, even within quotes.
_FORMULA = re.compile(r"^(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r])|(?<=[;\t])(?=[=+\-@])")
_WIDE = {"title": 60, "evidence": 60, "flag": 28, "checks": 28, "beside": 30}


def as_csv(sheet: Sheet) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    for row in _cells(sheet):
        writer.writerow(_FORMULA.sub("'", c) if isinstance(c, str) else c for c in row)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a local encoding


def as_xlsx(sheet: Sheet) -> bytes:
    file = io.BytesIO()
    # In memory, because its temporary files would hold the venue's text.
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        page, bold = book.add_worksheet("Chairside"), book.add_format({"bold": True})
        for row, cells in enumerate(_cells(sheet)):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    page.write_string(row, column, cell, None if row else bold)
                elif cell is not None:
                    page.write_number(row, column, cell)
        for column, (key, heading) in enumerate(sheet.columns.items()):
            page.set_column(column, column, _WIDE.get(key, max(18, len(heading) + 3)))
        page.freeze_panes(1, 0)
        page.autofilter(0, 0, len(sheet.rows), len(sheet.columns) - 1)
    return file.getvalue()


WRITERS = {"csv": as_csv, "xlsx": as_xlsx}


def _cells(sheet: Sheet) -> list[list[object]]:
    rows = ([row[key] for key in sheet.columns] for row in sheet.rows)
    rounded = ([round(c, 2) if isinstance(c, float) else c for c in row] for row in rows)
    return [list(sheet.columns.values()), *rounded]
