"""Spreadsheets, Parquet, archives and frames."""

import datetime
import gzip
import hashlib
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import igate
from igate.tables import AmbiguousFile, from_frame
from igate.tables.storage import load_parquet, write_parquet
from tests.tables.reading import cells, read

FRAME = pd.DataFrame(
    {
        "Time": pd.to_datetime(["2024-03-01 00:00", "2024-03-02 06:30", "2024-03-03 18:00"]),
        "Temp": [1.234, np.nan, 0.1],
        "Grade": ["A", "B", "A"],
    }
)
CSV = FRAME.to_csv(index=False).encode()


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, lambda data: zipped(**{"d/t": data, "__MACOSX/._t": "x"})]
)
@pytest.mark.parametrize(
    "write",
    [
        lambda file: file.write(CSV),
        lambda file: FRAME.to_excel(file, index=False, engine="openpyxl", startrow=3, startcol=2),
        lambda file: FRAME.to_excel(file, index=False, engine="odf"),
        FRAME.set_index("Time").to_parquet,
    ],
    ids=["csv", "xlsx", "ods", "parquet"],
)
def test_each_format_gives_the_same_frame_packed_or_not(write, pack):
    content = pack(saved(write))
    table = read(content)
    pd.testing.assert_frame_equal(table.frame, read(CSV).frame, check_exact=True)
    assert table.sha256 == hashlib.sha256(content).hexdigest()


def test_a_sheet_with_a_title_units_errors_and_numbers_as_text():
    day = datetime.date(2024, 3, 1)
    rows = [["Lab report"], [], ["Date", "Time", "Si", "Lot"], [None, None, "%", None]]
    rows += [
        [day, datetime.time(hour), si, 7] for hour, si in enumerate([1.234, "#DIV/0!", "2,5", "Bad Input", 3])
    ]
    table = read(workbook(Lab=[*rows, ["Total", None, 6.734]]))
    assert cells(table)["Si"] == [1.234, None, 2.5, None, 3]
    assert cells(table)["Date"][1] == "2024-03-01 01:00:00"
    assert table.receipt.columns[1].unreadable == {"#DIV/0!": 1, "Bad Input": 1}
    assert table.units == {"Si": "%"}


def test_two_sheets_with_tables_raise_a_question():
    content = workbook(
        Notes=[["Made in March"]], A=[["a", "b"], [1, 2], [3, 4]], B=[["c", "d"], [5, 6], [7, 8]]
    )
    with pytest.raises(AmbiguousFile) as asked:
        read(content)
    assert (asked.value.option, list(asked.value.choices)) == ("sheet", ["A", "B"])
    assert cells(read(content, sheet="b")) == {"c": [5, 7], "d": [6, 8]}


def test_two_tables_in_an_archive_raise_a_question():
    content = zipped(**{"a.csv": CSV, "b.csv": "x,y\n1,2\n", "README.txt": "Two files"})
    with pytest.raises(AmbiguousFile) as asked:
        read(content)
    assert list(asked.value.choices) == ["a.csv", "b.csv"]
    assert cells(read(content, member="b.csv")) == {"x": [1], "y": [2]}


@pytest.mark.parametrize(
    "whole",
    [gzip.compress(CSV), zipped(a=CSV), saved(FRAME.to_parquet), workbook(A=[["a"], [1]])],
    ids=range(4),
)
def test_a_file_that_is_cut_short_is_called_damaged(whole):
    with pytest.raises(igate.InputError, match="damaged"):
        read(whole[:-30])


def test_a_frame_is_typed_like_a_file_and_left_as_it_was():
    frame = pd.DataFrame(
        {
            " Temp ": [1.234, "Bad Input", 3],
            "Flow": [1.5, -9999, 2.5],
            "Count": pd.array([1, None, 3], "Int64"),
            "Grade": pd.Categorical([1, 2, 1]),
            "OK": [True, False, True],
            7: ["13/01/2024", None, "15/01/2024"],
        },
        index=pd.date_range("2024-01-01", periods=3, tz="Europe/Berlin"),
    )
    before = frame.copy()
    assert cells(from_frame(frame)) == {
        "Time": [f"2024-01-0{day} 00:00:00" for day in (1, 2, 3)],
        "Temp": [1.234, None, 3],
        "Flow": [1.5, None, 2.5],
        "Count": [1, None, 3],
        "Grade": ["1", "2", "1"],
        "OK": ["True", "False", "True"],
        "7": ["2024-01-13 00:00:00", None, "2024-01-15 00:00:00"],
    }
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("source", [lambda: FRAME, lambda: io.BytesIO(CSV)])
def test_the_frame_that_is_returned_can_be_changed(source):
    frame = igate.read(source()).frame
    frame.loc[0] = [pd.Timestamp("2020-01-01"), 5.0, "B"]
    assert (frame["Temp"][0], FRAME["Temp"][0]) == (5, 1.234)


def test_a_frames_hash_follows_its_content_and_not_the_order_of_its_columns():
    assert from_frame(FRAME).sha256 == from_frame(FRAME.iloc[:, ::-1]).sha256
    assert from_frame(FRAME).sha256 != from_frame(FRAME.fillna(0)).sha256


def test_a_stored_table_comes_back_with_its_types():
    frame = read("t,a,a.b,g,id,none\n2024-01-13,1.5,,y,p,\n,2,3,x,q,\n2024-01-15,3,4,y,,\n").frame
    stored = saved(lambda file: write_parquet(frame, file))
    pd.testing.assert_frame_equal(load_parquet(io.BytesIO(stored)), frame)
    pd.testing.assert_frame_equal(load_parquet(io.BytesIO(stored), ["g", "a.b"]), frame[["g", "a.b"]])
