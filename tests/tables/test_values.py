"""Numbers, status text, codes for missing and categories."""

import numpy as np
import pytest

from igate import InputError
from igate.tables import AmbiguousFile
from tests.tables.reading import cells, column, notes, read

READINGS = np.random.default_rng(0).normal(400, 20, 60).round(2).tolist()


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["1,5", "-0,25", "3"], [1.5, -0.25, 3]),
        (["1,234.5", "12,345,678.25", "1,000"], [1234.5, 12345678.25, 1000]),
        (["1.234,5", "12.345.678", "1.000"], [1234.5, 12345678, 1000]),
        (["1 234,5", "12\u00a0345\u202f678,5", "7"], [1234.5, 12345678.5, 7]),
        (["1'234.5", "1’000", "7"], [1234.5, 1000, 7]),
        (["1,23,456.5", "7"], [123456.5, 7]),
        (["1,5E-3", "2E2", "+3"], [0.0015, 200, 3]),
        (["−1.5", "(2.5)", "3.5-", ".5"], [-1.5, -2.5, -3.5, 0.5]),
        (["'1.5", " 2.5 "], [1.5, 2.5]),
        (["850", "1,040", "920", "990", "1,200"], [850, 1040, 920, 990, 1200]),
        (["850", "1.040", "920", "990", "1.200"], [850, 1040, 920, 990, 1200]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["1234,567", "1,234"], [1234.567, 1.234]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["0.1234567890123456789", "1e-320"], [0.1234567890123456789, 1e-320]),
    ],
)
def test_each_spelling_gives_the_same_double(written, values):
    assert cells(column(written))["x"] == values


@pytest.mark.parametrize(
    ("written", "unit"),
    [
        (["12,5%", "7 %"], "%"),
        (["12.5 °C", "7°C"], "°C"),
        (["$12.50", "$7"], "$"),
        (["12.5 t/h", "7"], "t/h"),
    ],
)
def test_a_unit_in_the_cells_becomes_the_columns(written, unit):
    table = column(written)
    assert (cells(table)["x"], table.units) == ([12.5, 7], {"x": unit})


def test_a_number_in_another_unit_is_not_taken_at_face_value():
    assert cells(column(["1.5 kg", "2.5 kg", "300 g", "3.5 kg"]))["x"] == [1.5, 2.5, None, 3.5]


@pytest.mark.parametrize(("mark", "separator"), [(",", ";"), (".", ";"), (",", ","), (",", "\t")])
def test_three_digits_after_every_mark_raise_a_question(mark, separator):
    written = [f"1{mark}234", f"12{mark}500", "950"]
    with pytest.raises(AmbiguousFile, match=f"“x”, 1{mark}234") as asked:
        column(written, separator)
    assert (asked.value.option, list(asked.value.choices)) == ("decimal", ["point", "comma"])
    same, other = ("comma", "point") if mark == "," else ("point", "comma")
    assert cells(column(written, separator, decimal=same))["x"] == [1.234, 12.5, 950]
    assert cells(column(written, separator, decimal=other))["x"] == [1234, 12500, 950]


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("x;y\n1,234;0,5\n", 1.234),
        ("x;y\n1,234;0.5\n", 1234),
        ("x;y\n1.234;0,5\n", 1234),
        ("x,y\n1.234,5\n", 1.234),
        ("x;y\n" + "1,234;1\n" * 2500 + "1,234;0,5\n" + "1,234;1\n" * 1700, 1.234),
    ],
    ids=range(5),
)
def test_the_rest_of_the_file_settles_the_mark(content, value):
    assert read(content).frame["x"][0] == value


def test_one_cell_typed_with_a_comma_never_multiplies_the_others():
    with pytest.raises(AmbiguousFile):
        column(["1.234"] * 30 + ["2,5"], ",")


@pytest.mark.parametrize(
    "status", ["Bad Input", "I/O Timeout", "Calc Failed", "#DIV/0!", "-", "<0.5", "Fühler 3 defekt"]
)
@pytest.mark.parametrize("place", [0, 30, 60])
def test_status_text_never_turns_numbers_into_text(status, place):
    table = column([*READINGS[:place], status, *READINGS[place:]])
    assert cells(table)["x"] == [*READINGS[:place], None, *READINGS[place:]]
    assert table.receipt.columns[1].unreadable == {status: 1}
    assert f"“{status}”" in notes(table)


@pytest.mark.parametrize("filler", ["", "Bad Input", "Sensor not fitted"])
def test_a_column_may_start_with_a_thousand_rows_of_nothing(filler):
    assert cells(column([filler] * 1200 + READINGS))["x"] == [None] * 1200 + READINGS


def test_a_sensor_that_was_on_only_briefly_is_a_number():
    assert cells(column(["Sensor off"] * 310 + READINGS + ["Sensor off"] * 2500))["x"][310:370] == READINGS


def test_numbered_faults_among_whole_numbers():
    assert cells(column([*range(50), "Error 12", "Error 12", "E7"]))["x"] == [*range(50), None, None, None]


def test_a_level_called_na_is_never_lost_unsaid():
    assert column(["EU", "NA", "EU", "NA"]).receipt.columns[1].unreadable == {"NA": 2}


def test_a_switch_with_one_odd_cell_stays_a_number():
    assert cells(column([0, 1, 1, "Sensor fault", 0]))["x"] == [0, 1, 1, None, 0]


def test_infinity_is_missing():
    table = read("x,y\n1.5,1\ninf,2\n-1e999,3\n")
    assert cells(table)["x"] == [1.5, None, None]


@pytest.mark.parametrize("code", [-9999, -999, -999.25, -200, 9999, 1e29, -3.4028235e38, 32767, 888.8, -7777])
def test_a_code_far_from_the_real_values_is_missing_until_the_user_objects(code):
    written = [code, *READINGS, code, code]
    table = column(written)
    assert cells(table)["x"] == [None, *READINGS, None, None]
    assert table.receipt.columns[1].codes == {f"{code:.15g}": 3}
    assert cells(column(written, keep_codes=True))["x"] == written


@pytest.mark.parametrize(
    "values",
    [
        [0, 0, 0, *READINGS],
        [-1, *READINGS],
        [51234.5, *READINGS],
        [-200, -196.5, -190, -185.5, -180, -170, -165],
        [999, 1010.5, 1011, 1011.5, 1012, 1012.5, 1013],
        [-200, 0, 200] * 5,
        [500, 750, 999] * 5,
        [999, 5, 20, 45, 110, 260, 480, 700],
        [-999, -850, -400, 12, 300, 720, 940],
        [1e22, 3e22, 2.5e21, 7e23, 1e29],
    ],
)
def test_a_real_zero_or_extreme_stays(values):
    assert cells(column(values))["x"] == values


def test_the_user_can_add_codes():
    table = read("x,y\n-1,a\n2.5,gone\n3,a\n4,b\n", missing=("-1", "Gone"))
    assert cells(table) == {"x": [None, 2.5, 3, 4], "y": ["a", None, "a", "b"]}


def test_stuck_sensors_are_named_and_kept():
    values = READINGS + [412.5] * 50 + READINGS
    table = column(values)
    assert table.receipt.columns[1].stuck == "stays at 412.5 in rows 61 to 110"
    assert cells(table)["x"] == values
    assert column([888.8] * 5).receipt.columns[1].stuck == "is always 888.8"
    assert column([1] * 60 + [2] * 60).receipt.columns[1].stuck is None


@pytest.mark.parametrize(
    ("written", "kind"),
    [
        (["Good", "Bad", "None", "Bad"], "category"),
        (["1", "2", "3A", "3B"] * 5, "category"),
        (["1", "2", "Special", "Trial"] * 5, "category"),
        (["1A", "2A", "1A", "3A"], "category"),
        (["+", "-", "+", "-"], "category"),
        (["TRUE", "FALSE", "TRUE"], "category"),
        ([f"B-{number}" for number in range(30)], "text"),
        ([f"2024-{number:02}" for number in range(1, 40)], "text"),
        (["12345678901234567", "12345678901234568"], "text"),
    ],
)
def test_labels_stay_labels(written, kind):
    table = column(written)
    assert (table.receipt.columns[1].kind, cells(table)["x"]) == (kind, written)


def test_a_level_typed_in_several_ways_is_one_level():
    assert cells(column(["Pass", "pass ", "Pass", "FAIL", "#N/A"]))["x"] == [
        "Pass",
        "Pass",
        "Pass",
        "FAIL",
        None,
    ]


def test_the_user_can_set_a_columns_type():
    table = read(
        "Grade,Lot,x\n1,007,a\n2,010,1.5\n", kinds={"grade": "category", "Lot": "text", "x": "number"}
    )
    assert cells(table) == {"Grade": ["1", "2"], "Lot": ["007", "010"], "x": [None, 1.5]}
    with pytest.raises(InputError, match="no column “Grad”"):
        read("Grade,x\n1,2\n", kinds={"Grad": "text"})


def test_several_overflow_codes_in_one_column():
    codes = [3.4028235e38, -3.4028235e38, 1e30, 9.9e37]
    assert cells(column([*READINGS, *codes]))["x"] == [*READINGS, *[None] * 4]


def test_a_repeated_code_beyond_a_wide_range_is_missing():
    wide = list(range(-7000, 8000, 500))
    assert cells(column([*wide, -9999, -9999, -9999]))["x"] == [*wide, None, None, None]


def test_a_level_is_the_same_however_its_letters_are_stored():
    assert set(cells(column(["Süd", "Süd", "Su\u0308d", "Süd\0", "Ost"]))["x"]) == {"Süd", "Ost"}
