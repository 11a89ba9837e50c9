import csv
import io
from datetime import UTC, datetime

import numpy as np
import openpyxl

from igate.reports.spreadsheet import Sheet, csv_bytes, workbook_bytes

FORMULAS = ["=1+1", "+1", "-A1", "@SUM(A1)", " =1", "{=A1}", "https://example.com"]


def test_text_is_never_a_formula_in_a_workbook():
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes([Sheet("Results", FORMULAS, [FORMULAS])])))
    for row in book["Results"].rows:
        assert [(cell.value, cell.data_type, cell.hyperlink) for cell in row] == [
            (text, "s", None) for text in FORMULAS
        ]


def test_a_workbook_keeps_numbers_and_times_and_leaves_the_unknown_empty():
    row = [np.float64(-1.5), float("nan"), None, datetime(2024, 3, 1, 12, tzinfo=UTC)]
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes([Sheet("Results", list("abcd"), [row])])))
    assert [cell.value for cell in book["Results"][2]] == [-1.5, None, None, datetime(2024, 3, 1, 12)]


def test_csv_guards_text_but_not_negative_numbers():
    text = csv_bytes(["=name", "value"], [["-A1", np.float64(-1.5)]]).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text))) == [["'=name", "value"], ["'-A1", "-1.5"]]
