import pandas as pd
import pytest

from tests.tables.reading import cells, notes, read

TIMES = ["2024-03-13 10:00:00", "2024-03-13 10:01:00"]


def long(header, *ends):
    rows = [("TI-1", 0, "410.5"), ("FI-2", 0, "12"), ("FI-2", 1, "14"), ("TI-1", 1, "398")]
    ends = ends or [""] * 4
    return header + "".join(
        f"{tag},{TIMES[at]},{value}{end}\n" for (tag, at, value), end in zip(rows, ends, strict=True)
    )


@pytest.mark.parametrize("header", ["tag,time,value\n", "TagName,DateTime,Val\n", "Sensor,When,Number\n", ""])
def test_each_tag_becomes_a_column(header):
    assert list(cells(read(long(header))).values()) == [TIMES, [410.5, 398], [12, 14]]


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("Quality", "Good", "Bad"),
        ("Quality", "192", "0"),
        ("Validity", "1", "0"),
        ("Status", "0", "1"),
        ("Flag", "", "X"),
        ("Quality", "0xC0", "0x4C"),
        ("Qualité", "Bon", "Mauvais"),
        ("Good", "True", "False"),
        ("Quality", "Good_LocalOverride", "Uncertain"),
    ],
)
def test_readings_of_bad_quality_are_missing(name, good, bad):
    table = read(long(f"tag,time,value,{name}\n", *(f",{flag}" for flag in (good, good, bad, good))))
    assert cells(table) == {"time": TIMES, "TI-1": [410.5, 398], "FI-2": [12, None]}
    assert f"1 reading was made missing, as “{name}” is “{bad}”" in notes(table)


def test_each_tag_has_its_own_unit_and_type():
    content = long("tag,time,value,unit\n", ",°C", ",t/h", ",t/h", ",°C") + "".join(
        f"Pump,{t},On,\n" for t in TIMES
    )
    table = read(content)
    assert table.units == {"TI-1": "°C", "FI-2": "t/h"}
    assert [column.kind for column in table.receipt.columns] == ["time", "number", "number", "category"]


def test_an_ordinary_table_is_left_alone_unless_the_user_asks():
    content = long("Machine,Time,Yield\n")
    assert list(read(content).frame) == ["Machine", "Time", "Yield"]
    assert list(read(content, layout="long").frame) == ["Time", "TI-1", "FI-2"]
    assert list(read(long("tag,time,value\n"), layout="wide").frame) == ["tag", "time", "value"]


def test_a_repeated_hour_loses_no_reading():
    local = pd.date_range(
        "2024-10-27 00:00", "2024-10-27 05:00", freq="30min", tz="Europe/Berlin"
    ).tz_localize(None)
    rows = [f"{tag},{time},{number}" for tag in "AB" for number, time in enumerate(local)]
    table = read("\n".join(["tag,time,value", *rows]))
    assert list(table.frame["time"]) == list(local)
    assert cells(table)["A"] == cells(table)["B"] == list(range(len(local)))


@pytest.mark.parametrize(
    ("usual", "other"), [("Pass", "Fail"), ("OK", "OOS"), ("", "H"), ("Approved", "Released")]
)
def test_a_result_out_of_specification_is_kept(usual, other):
    table = read(long("tag,time,value,Status\n", *(f",{flag}" for flag in (usual, usual, other, usual))))
    assert cells(table)["FI-2"] == [12, 14]


def test_every_column_of_flags_counts():
    table = read(
        long("tag,time,value,status,questionable\n", ",0,False", ",0,False", ",0,True", ",-249,False")
    )
    assert cells(table) == {"time": TIMES, "TI-1": [410.5, None], "FI-2": [12, None]}


def test_batches_of_one_day_keep_their_own_results():
    rows = ["7,Si,0.1", "8,Si,0.2", "8,Mn,1.2", "9,Mn,1.3", "9,Si,0.3"]
    table = read("Date,Batch,Parameter,Result\n" + "".join(f"2024-03-13,{row}\n" for row in rows))
    assert cells(table) == {
        "Date": ["2024-03-13 00:00:00"] * 3,
        "Batch": [7, 8, 9],
        "Si": [0.1, 0.2, 0.3],
        "Mn": [None, 1.2, 1.3],
    }


@pytest.mark.parametrize(
    ("header", "end"),
    [
        ("Date,Name,Result", "{row}.5"),
        ("Date,Machine,Result", "{row}.5"),
        ("Date,Item,Temp,Quality", "{row}.5,Bad"),
        ("Date,Sensor,Temp,Quality", "{row}.5,0.{row}1"),
        ("Date,Item,Cycle time,Result", "{row}.5,{row}"),
    ],
)
def test_a_table_of_parts_is_no_table_of_tags(header, end):
    rows = [f"2024-03-1{row // 4},{'AB'[row % 2]},{end.format(row=row)}" for row in range(12)]
    assert list(read("\n".join([header, *rows])).frame) == header.split(",")
