import pandas as pd
import pytest

from igate.tables import AmbiguousFile
from tests.tables.reading import cells, column, notes, read

TIMES = pd.to_datetime(["2024-03-05 00:05", "2024-03-05 12:30", "2024-03-14 17:45", "2024-04-02 09:00"])


def times(table, name="x"):
    return [None if pd.isna(time) else time for time in table.frame[name]]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%dT%H:%M:%S.%fZ",
        "%Y/%m/%d %H:%M",
        "%d/%m/%Y %H:%M",
        "%m/%d/%Y %H:%M",
        "%-m/%-d/%y %-I:%M %p",
        "%m/%d/%Y, %I:%M:%S\u202f%p",
        "%d.%m.%Y %H.%M.%S",
        "%d.%m.%y %H:%M:%S,000",
        "%d-%b-%y %H:%M:%S",
        "%B %-d, %Y at %I:%M %p",
        "%A, %d %B %Y %H:%M",
        "%a %b %d %H:%M:%S %Y",
        "%d%b%Y:%H:%M:%S",
        "%H:%M %d/%m/%Y",
        "%Y%m%dT%H%M%S",
        "%Y%m%d%H%M%S",
        "%Y-%m-%d_%H-%M-%S",
        "%Y-%m-%d-%H.%M.%S",
        "%Y_%m_%d %H:%M",
        "%Y%m%d %H%M",
        "%d-%b-%y %I.%M.%S.000000 %p",
        "lundi %d/%m/%Y à %H:%M",
        "%a %b %d %Y %H:%M:%S GMT+0100 (CET)",
        "%Y-%m-%dT%H:%M:%S+01:00[Europe/Berlin]",
        "%Y-%m-%d %H:%M (UTC+01:00)",
    ],
)
def test_each_form_gives_the_same_times(form):
    assert times(column([time.strftime(form) for time in TIMES])) == list(TIMES)


def test_a_short_year_that_may_come_first_is_asked_about():
    written = TIMES.strftime("%y-%m-%d %H:%M")
    with pytest.raises(AmbiguousFile, match="year-first"):
        column(written)
    assert times(column(written, dates="year-first")) == list(TIMES)


def test_month_names_of_other_languages():
    table = column(["5. März 2024", "1er août 2024", "3 de diciembre de 2024", "2nd May 2024"])
    assert times(table) == list(pd.to_datetime(["2024-03-05", "2024-08-01", "2024-12-03", "2024-05-02"]))


def test_one_late_day_above_twelve_decides_the_whole_column():
    assert times(column(["01/02/2024"] * 2000 + ["13/02/2024"]))[0] == pd.Timestamp("2024-02-01")


@pytest.mark.parametrize(
    "written",
    [
        ["01/02/2024", "03/02/2024", "07/05/2024"],
        [f"{day:02}/02/2024" for day in range(1, 13)],
        [f"01/02/2024 {hour}:00" for hour in range(24)],
    ],
)
def test_days_up_to_twelve_raise_a_question(written):
    with pytest.raises(AmbiguousFile, match="“x”") as asked:
        column(written)
    assert asked.value.choices == {"day-first": "1 February 2024", "month-first": "2 January 2024"}
    assert times(column(written, dates="day-first"))[0] == pd.Timestamp("2024-02-01")
    assert times(column(written, dates="month-first"))[0] == pd.Timestamp("2024-01-02")


@pytest.mark.parametrize("form", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"])
@pytest.mark.parametrize("step", ["h", "MS"])
def test_a_regular_step_settles_the_order(form, step):
    true = pd.date_range("2024-03-01", periods=60, freq=step)
    table = column(true.strftime(form))
    assert times(table) == list(true)
    assert "regular time step" in notes(table)


def test_another_column_settles_the_order():
    assert times(read("x,y\n01/02/2024,02/13/2024\n")) == [pd.Timestamp("2024-01-02")]


def test_two_orders_in_one_column_are_never_read_row_by_row():
    written = ["13/01/2024", "14/01/2024", "01/15/2024"]
    with pytest.raises(AmbiguousFile, match="mixes dates such as 13/01/2024 and 01/15/2024"):
        column(written)
    assert times(column(written, dates="day-first"))[2] is None


def test_what_is_no_date_is_missing_and_counted():
    table = column([f"{day}/02/2024" for day in range(15, 31)] + ["Bad Input"])
    assert table.receipt.columns[1].unreadable == {"30/02/2024": 1, "Bad Input": 1}


def test_dates_that_a_spreadsheet_half_converted_are_put_right():
    table = column(["2024-11-03", "2024-12-03", "13/03/2024", "14/03/2024"])
    assert times(table) == list(pd.date_range("2024-03-11", periods=4))


def test_midnight_may_be_left_out_or_written_as_24():
    table = column(["13/01/2024 23:00", "13/01/2024 24:00", "15/01/2024"])
    assert times(table) == list(pd.to_datetime(["2024-01-13 23:00", "2024-01-14 00:00", "2024-01-15 00:00"]))


def test_one_offset_keeps_the_times_as_written():
    table = column(["2024-01-05T10:00:00+05:30", "2024-01-05T11:00:00+05:30"])
    assert times(table)[0] == pd.Timestamp("2024-01-05 10:00")
    assert table.receipt.columns[1].min == "2024-01-05T10:00:00+05:30"


def test_changing_offsets_give_utc_in_true_order():
    table = column(["2024-10-27 02:30+02:00", "2024-10-27 02:00+01:00", "2024-10-27 02:30 CET"])
    assert times(table) == list(pd.date_range("2024-10-27 00:30", periods=3, freq="30min"))


@pytest.mark.parametrize("step", ["15min", "h"])
def test_a_repeated_hour_keeps_all_its_rows(step):
    local = pd.date_range("2024-10-26 20:00", "2024-10-27 08:00", freq=step, tz="Europe/Berlin").tz_localize(
        None
    )
    table = column(local)
    assert times(table) == list(local)
    assert "an hour comes twice on 2024-10-27" in notes(table)


@pytest.mark.parametrize(
    "content",
    [
        "Date;Time;v\n13/03/2024;18.00.00;1\n14/03/2024;06.10.00;2\n",
        "Time;Date;v\n6:00 PM;03/13/2024;1\n6:10 AM;03/14/2024;2\n",
        "Date;v;Time\n2024-03-13 00:00:00;1;18:00\n2024-03-14 00:00:00;2;06:10\n",
        "Date;Time;v\n20240313;18:00;1\n20240314;06:10;2\n",
        "Date;Time;Half;v\n03/13/2024;6:00;PM;1\n03/14/2024;6:10;AM;2\n",
        "Date Time v\n03/13/2024 6:00 PM 1\n03/14/2024 6:10 AM 2\n",
        "Date;Time;v\n2024-03-13;1899-12-30 18:00:00;1\n2024-03-14;1899-12-30 06:10:00;2\n",
        "Date;v\n45364,75;1\n45365,2569444444;2\n",
        "Date;v\n1710352800;1\n1710396600;2\n",
    ],
)
def test_a_time_in_two_columns_or_as_a_number(content):
    assert cells(read(content)) == {"Date": ["2024-03-13 18:00:00", "2024-03-14 06:10:00"], "v": [1, 2]}


@pytest.mark.parametrize("values", [[36000, 36060, 36120], [45000.5, 31000.25, 52000.5, 40000.5]])
def test_numbers_called_time_may_be_just_numbers(values):
    assert cells(read("Time\n" + "\n".join(map(str, values))))["Time"] == values


def test_a_duration_is_not_added_to_the_date():
    assert cells(read("Date,Cycle time\n2024-03-13,00:45\n2024-03-14,00:50\n"))["Cycle time"] == [
        "00:45",
        "00:50",
    ]


def test_a_date_written_once_a_day_holds_for_the_rows_below():
    table = read("Date,Time,v\n13/03/2024,06:00,1\n,18:00,2\n14/03/2024,06:00,3\n,18:00,4\n")
    assert times(table, "Date") == list(pd.date_range("2024-03-13 06:00", periods=4, freq="12h"))


def test_a_cycle_time_is_a_number_of_seconds():
    table = read('Part,Cycle time\nA,0:12:03\nB,"1 day, 2:00:00.5"\nC,Bad Input\nD,\nE,36:00:00\n')
    assert cells(table)["Cycle time"] == [723, 93600.5, None, None, 129600]
    assert table.units == {"Cycle time": "s"}
    assert table.receipt.columns[1].unreadable == {"Bad Input": 1}


def test_a_recipes_version_is_no_date():
    assert cells(read("Recipe,v\n1.2.10,1\n1.3.11,2\n"))["Recipe"] == ["1.2.10", "1.3.11"]
