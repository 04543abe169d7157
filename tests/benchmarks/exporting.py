"""Writing workbooks: every permit, against XlsxWriter alone, a board packet, and a journal."""

import time
from contextlib import closing
from datetime import date
from decimal import Decimal
from statistics import median

import xlsxwriter

from erosiondesk import collector
from erosiondesk.office import opening
from erosiondesk.office.cases import lists
from erosiondesk.reports.board import packet
from erosiondesk.reports.output.export import write_tables
from erosiondesk.reports.output.table import as_text, table_of
from erosiondesk.reports.treasury import layouts
from tests.benchmarks.targets import Figure


def seconds(work):
    began = time.perf_counter()
    with collector.paused():  # as in the window
        work()
    return time.perf_counter() - began


def plain(cell):
    if isinstance(cell, Decimal):
        return float(cell)
    return cell if cell is None or isinstance(cell, date) else as_text(cell)


def xlsxwriter_alone(rows, path):
    with xlsxwriter.Workbook(path, {"default_date_format": "mm/dd/yyyy"}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def measure(path, size):
    out = path.with_suffix(".xlsx")
    with closing(opening.open_office(path, "Benchmark")) as desk:
        rows = [list(map(plain, row)) for row in table_of(lists.permits(desk)).rows]
        year = date(desk.today.year - 1, 1, 1), date(desk.today.year - 1, 12, 31)
        runs = [
            (
                seconds(lambda: write_tables(table_of(lists.permits(desk)), out)),
                seconds(lambda: xlsxwriter_alone(rows, out)),
                seconds(lambda: packet.write(desk, *year, out)),
                seconds(lambda: layouts.write(desk, layouts.JOURNAL, *year, None, out)),
            )
            for _ in range(7)
        ]
    ours, alone, board, journal = map(median, zip(*runs, strict=True))
    return {
        "Export every permit to Excel": Figure(ours, "s"),
        "XlsxWriter alone on the same cells": Figure(alone, "s"),
        "Export, against XlsxWriter": Figure(ours / alone, "×"),
        "A year's board packet": Figure(board, "s"),
        "A year's journal": Figure(journal, "s"),
    }
