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
