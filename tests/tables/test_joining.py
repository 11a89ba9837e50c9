import datetime
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import igate
from tests.support import run_igate
from tests.tables.reading import cells, notes, read

START = pd.Timestamp("2024-03-13")
LAB = "Taken,Si\n2024-03-13 04:00,0.5\n2024-03-13 02:00,0.4\n2024-03-20 06:00,0.6\n"
PROCESS = "Time,Temp,Mode\n,°C,\n" + "".join(
    f"{START + pd.Timedelta(minutes=minute)},{minute},{'ab'[minute > 100]}\n" for minute in range(0, 300, 10)
)


def test_a_sample_gets_the_window_that_ends_a_delay_before_it():
    joined = igate.join(
        read(LAB), read(PROCESS), delay="1 h", window="30min", statistics=["mean", "min", "max", "spread"]
    )
    assert cells(joined) == {
        "Taken": ["2024-03-13 04:00:00", "2024-03-13 02:00:00", "2024-03-20 06:00:00"],
        "Si": [0.5, 0.4, 0.6],
        "Temp": [170, 50, None],
        "Temp (min)": [160, 40, None],
        "Temp (max)": [180, 60, None],
        "Temp (spread)": [10, 10, None],
        "Mode": ["b", "a", None],
    }
    assert joined.units["Temp (max)"] == "°C"
    assert (joined.matching.matched, joined.matching.used) == (2, 6)
    assert joined.matching.unmatched == ((3, "2024-03-20 06:00:00"),)


EVENTS = st.lists(
    st.tuples(st.integers(0, 40), st.sampled_from("AB"), st.integers(-9, 9)), min_size=1, max_size=25
)


@given(EVENTS, EVENTS, st.integers(0, 10), st.integers(1, 30), st.booleans())
def test_each_statistic_matches_a_loop_over_earlier_readings(samples, readings, delay, window, keyed):
    def frame(events):
        rows = [
            (START + pd.Timedelta(minutes=minute), line, value / 3 or np.nan)
            for minute, line, value in events
        ]
        return pd.DataFrame(rows, columns=["t", "line", "x"])

    own = [
        [x for at, other, x in readings if 0 <= minute - delay - at < window and (other == line or not keyed)]
        for minute, line, _ in samples
    ]
    assume(any(own))
    joined = igate.join(
        frame(samples).drop(columns="x"),
        frame(readings),
        key="line" if keyed else None,
        delay=datetime.timedelta(minutes=delay),
        window=f"{window} min",
        statistics=["mean", "min", "max", "spread"],
    )
    expected = [
        pd.Series([x / 3 for x in values if x], dtype=float).agg(["mean", "min", "max", "std"])
        for values in own
    ]
    np.testing.assert_allclose(joined.frame[["x", "x (min)", "x (max)", "x (spread)"]], expected, atol=1e-7)
    assert joined.matching.matched == sum(map(bool, own))


def test_a_constant_sensor_stays_exactly_constant():
    times = pd.date_range(START, periods=5000, freq="min")
    joined = igate.join(pd.DataFrame({"t": times[7::13]}), pd.DataFrame({"t": times, "x": 0.1}), window="5 h")
    assert set(joined.frame["x"]) == {0.1}


def test_the_window_is_by_default_the_usual_time_between_samples():
    assert "the 2 h (the usual time between samples)" in notes(igate.join(read(LAB), read(PROCESS)))


@pytest.mark.parametrize(
    ("taken", "latest"), [("2024-10-27 02:20", 0.25), ("2024-10-27 01:20Z", 1.25), ("2024-10-27 04:00", 3)]
)
def test_offsets_never_let_in_a_later_reading(taken, latest):
    times = pd.date_range("2024-10-26 22:00", periods=40, freq="15min", tz="UTC")
    readings = pd.DataFrame({"t": times.tz_convert("Europe/Berlin"), "utc hour": np.arange(40) / 4 - 2})
    joined = igate.join(read(f"t,y\n{taken},1\n"), readings, window="2 h", statistics="max")
    assert cells(joined)["utc hour (max)"] == [latest]


def test_the_second_pass_of_a_repeated_hour_comes_after_a_sample_in_it():
    times = pd.date_range("2024-10-26 22:00", periods=40, freq="15min", tz="UTC").tz_convert("Europe/Berlin")
    readings = pd.DataFrame({"t": times.tz_localize(None), "utc hour": np.arange(40) / 4 - 2})
    joined = igate.join(read("t,y\n2024-10-27 02:20,1\n"), readings, window="1 h", statistics="max")
    assert cells(joined)["utc hour (max)"] == [0.25]


def test_by_key_several_readings_are_averaged_and_strangers_are_named():
    lab = read("Batch,Yield\n7,90\n8,91\n9,92\n,93\n")
    process = read("Lot,Yield,Temp\n007,1,10\n007,1,20\n8,2,30\nX1,3,40\nX2,3,40\n,4,50\n")
    joined = igate.join(lab, process, key="batch", readings_key="Lot")
    assert cells(joined)["Temp"] == [15, 30, None, None]
    assert list(joined.frame) == ["Batch", "Yield", "Yield (2)", "Temp"]
    assert joined.matching.unmatched == ((3, "9"), (4, "missing"))
    assert joined.matching.unused_keys == ("X1", "X2")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"delay": "-1 h"}, "can't be negative"),
        ({"window": "30"}, "with its unit"),
        ({"delay": "30 d"}, "No sample has any readings. The samples run from 2024-03-13 02:00"),
        ({"key": "Si", "readings_key": "Mode"}, "keys such as “0.5”"),
        ({"key": "Si"}, "no column of the readings “Si”"),
        ({"time": "Si"}, "doesn't hold dates"),
        ({"statistics": "median"}, "Choose the statistics"),
    ],
)
def test_a_join_that_cannot_work_names_the_cause(options, cause):
    with pytest.raises(igate.InputError, match=cause):
        igate.join(read(LAB), read(PROCESS), **options)


def test_the_command_writes_a_table_that_reads_back_with_its_units(tmp_path):
    (tmp_path / "lab.csv").write_text(LAB)
    (tmp_path / "process.csv").write_text(PROCESS, "utf-8")
    done = run_igate(
        "join", "lab.csv", "process.csv", "--window", "1h", "--out", "out.csv", "--json", cwd=tmp_path
    )
    joined = igate.join(io.BytesIO(LAB.encode()), tmp_path / "process.csv", window="1h")
    assert json.loads(done.stdout)["matching"]["matched"] == 2
    written = igate.read(tmp_path / "out.csv")
    assert (cells(written), written.units) == (cells(joined), {"Temp": "°C"})
