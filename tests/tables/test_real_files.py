"""Public exports, read with no settings."""

import json

import numpy as np
import pandas as pd
import pytest

import igate
from tests.support import run_igate, shared


@pytest.mark.parametrize(
    "name",
    ["secom", "gas-turbine", "kamyr-digester", "distillation-tower", "chemical-yield", "winequality-white"],
)
def test_clean_files_give_the_numbers_that_pandas_reads(name):
    path = shared(f"data/process/{name}.csv")
    plain = pd.read_csv(path, sep=";" if "wine" in name else ",").rename(columns=str.strip)
    frame = igate.read(path).frame
    assert list(frame) == list(plain)
    pd.testing.assert_frame_equal(
        frame.select_dtypes(float), plain.select_dtypes("number").astype(float), check_exact=True
    )


def test_a_workbook_with_empty_sheets():
    path = shared("data/process/concrete.xls")
    np.testing.assert_array_equal(igate.read(path).frame, pd.read_excel(path, engine="calamine"))


def test_semicolons_codes_and_a_time_in_two_columns():
    path = shared("data/exports/air-quality.csv")
    plain = pd.read_csv(path, sep=";", decimal=",").iloc[:9357, 2:15].replace(-200, np.nan)
    frame = igate.read(path).frame
    np.testing.assert_array_equal(frame.iloc[:, 1:], plain)
    assert list(frame["Date"]) == list(pd.date_range("2004-03-10 18:00", periods=9357, freq="h"))


def test_a_long_archive():
    frame = igate.read(shared("data/exports/wincc-archive.csv")).frame.set_index("TimeString")
    assert sorted(frame) == [f"Tag{number}" for number in range(1, 8)]
    assert frame.count().sum() == 459
    assert frame.loc["2023-02-10 17:45:25", ["Tag1", "Tag5"]].tolist() == [20, 119]


def test_a_loggers_title_and_units():
    table = igate.read(shared("data/exports/campbell-logger.csv"))
    assert table.frame.shape == (188, 33)
    assert table.frame.iloc[0][["Timestamp", "Spd80mN"]].tolist() == [pd.Timestamp("2016-01-09 15:30"), 8.37]
    assert table.units["P2m"] == "Millibars"


def test_dead_sensors_as_the_command_shows_them():
    found = json.loads(run_igate("inspect", shared("data/exports/solar-thermal.csv"), "--json").stdout)
    columns = {column["name"]: column for column in found["columns"]}
    assert (found["rows"], len(columns)) == (1440, 28)
    assert columns["Datum & Uhrzeit"]["max"] == "2017-07-15T23:59:00"
    assert columns["Temperatur Sensor 1 [ °C]"]["max"] == 73.3
    assert columns["Temperatur Sensor 5 [ °C]"]["stuck"] == "is always 888.8"
    assert columns["Durchfluss Sensor 9 [ l/h]"]["missing"] == 1440
