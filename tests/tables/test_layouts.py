"""The same table, as people and programs save it."""

import pytest

from igate import InputError
from tests.tables.reading import cells, notes, read

CLEAN = "Batch,Temp,Flow\nA1,410.5,12\nA2,398.25,14\nA3,402,11\nA4,405.75,13\n"
EXPECTED = {"Batch": ["A1", "A2", "A3", "A4"], "Temp": [410.5, 398.25, 402, 405.75], "Flow": [12, 14, 11, 13]}
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")

FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned with spaces": "  " + CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "decimal commas": GERMAN,
    "quoted decimal commas": '"' + GERMAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces before quotes": '"' + CLEAN.strip().replace(",", '", "').replace("\n", '"\n"') + '"',
    "sep line": "sep=;\n" + GERMAN,
    "sep line with an odd separator": "sep=~\n" + CLEAN.replace(",", "~"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "no last line break": CLEAN.strip(),
    "end-of-file mark": CLEAN + "\x1a",
    "title rows": "Furnace 2, daily report\n\nExported,2024-03-01\n" + CLEAN,
    "padded title rows": "Furnace 2,,\nPlant,North,\n,,\n" + CLEAN,
    "a long preamble": "".join(f"Tag {number},{number}\n" for number in range(1, 4)) + "\n" + CLEAN,
    "comments": "# made by the logger\n# it's 5\" wide, or so\n" + CLEAN.replace("A3", "# restarted\nA3"),
    "commented header": "# " + CLEAN,
    "further down and right": ",,,,\n,,,,\n" + "".join(f",,{line}\n" for line in CLEAN.splitlines()),
    "padded names": CLEAN.replace("Temp", " Temp\u00a0"),
    "empty rows": CLEAN.replace("\n", "\n\n").replace("A3", ",,\nA3") + ",,\n",
    "an empty column": CLEAN.replace(",", ",,"),
    "a trailing separator": CLEAN.replace("\n", ",\n"),
    "a trailing separator in the data": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "a trailing separator in the header": HEADER + ",\n" + BODY,
    "a trailing separator in one row": CLEAN.replace("14\n", "14,,\n"),
    "a totals row": CLEAN + "Total,1616.5,50\n",
    "summary rows": CLEAN + "\nAverage,404.125,12.5\nMax,410.5,14\n",
    "an unlabelled totals row": CLEAN + ",1616.5,50\n",
    "a footer": CLEAN + "\n(4 rows affected)\n",
    "a repeated header": CLEAN.replace("A3", HEADER + "\nA3"),
    "a units row": f"{HEADER}\n,°C,m³/h\n{BODY}",
    "a title wider than the table": "Plant,North,Line,Three\n" + CLEAN,
    "a title with dates": "From,2024-03-01,To 2024-03-31\n" + CLEAN,
    "limits under the names": f"{HEADER}\nLSL,390,10\nUSL,420,15\n{BODY}",
    "a subtotal": CLEAN.replace("A3", "Subtotal,808.75,26\nA3"),
    "statistics after a total": CLEAN + "Total,1616.5,50\nCpk,1.3,1.1\nN,4,4\n",
    "a footer with commas": CLEAN + "Exported by Smith, J., on 17 March, 2024\n",
    "a rule under the header": f"{HEADER}\n-----,----,----\n{BODY}",
    "descriptions under the names": f"{HEADER}\nBatch number,Top temperature,Feed flow\n{BODY}",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(form):
    assert cells(read(FORMS[form])) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings_need_no_setting(encoding):
    table = read("Charge;Wärme [°C]\nÖfen;1,5\nGießerei;2,5\n".encode(encoding))
    assert cells(table) == {"Charge": ["Öfen", "Gießerei"], "Wärme [°C]": [1.5, 2.5]}
    assert table.units == {"Wärme [°C]": "°C"}


def test_the_user_can_name_another_encoding():
    assert list(read("温度,流量\n1,2\n".encode("shift_jis"), encoding="shift_jis").frame) == ["温度", "流量"]
    with pytest.raises(InputError, match="isn't text in the encoding “utf-8”"):
        read("Wärme,b\n1,2\n".encode("cp1252"), encoding="utf-8")


def test_units_are_kept_and_the_skipped_rows_are_named():
    table = read(f"Furnace 2\n{HEADER}\n-,[°C],m³/h\n,Avg,Avg\n{BODY}Total,1616.5,50\n")
    assert table.units == {"Temp": "°C", "Flow": "m³/h"}
    assert table.receipt.notes == (
        "Above the data, rows 1 and 4 were skipped (“Furnace 2” and more).",
        "Row 3 holds the units.",
        "As a total or summary, row 9 was skipped (“Total 1616.5 50”).",
    )


def test_with_no_header_the_first_row_is_data():
    assert list(cells(read(BODY)).items()) == [(f"Column {n}", v) for n, v in enumerate(EXPECTED.values(), 1)]


@pytest.mark.parametrize(
    "header",
    ["x,y,z", "T,K,m", "Error,Failed,Bad", "%C,%Si,%Mn", "# of defects,a,b", "id,400,410", "Total,Min,Max"],
)
def test_names_that_look_like_something_else(header):
    table = read(f"{header}\n1,2.5,3.5\n2,4.5,1.5\n3,5.5,6.5\n")
    assert list(table.frame) == header.split(",")
    assert len(table.frame) == 3


def test_the_user_can_name_the_header_row():
    assert list(read("a,b\nc,d\n1,2\n", header_row=1).frame) == ["a", "b"]
    assert cells(read("1,2\n3,4\n", header_row=1)) == {"1": [3], "2": [4]}
    assert cells(read("a,b\nc,d\n", header_row=0)) == {"Column 1": ["a", "c"], "Column 2": ["b", "d"]}


def test_repeated_and_absent_names_become_unique():
    assert list(read("T,T,,T (2),u\n1,2,3,4,5\n").frame) == ["T", "T (3)", "Column 3", "T (2)", "u"]


def test_merged_group_cells_complete_repeated_names():
    table = read(",Zone 1,,Zone 2,\nBatch,Temp,Flow,Temp,Flow\nA,1,2,3,4\nB,5,6,7,8\n")
    assert list(table.frame) == ["Batch", "Zone 1 Temp", "Zone 1 Flow", "Zone 2 Temp", "Zone 2 Flow"]


def test_rows_that_end_early_keep_their_place():
    table = read("a,b,c\n1,2,3\n4,5\n6,7,8\n9,10\n")
    assert cells(table) == {"a": [1, 4, 6, 9], "b": [2, 5, 7, 10], "c": [3, None, 8, None]}
    assert "rows 3 and 5 were filled up" in notes(table)


def test_quoted_cells_may_hold_separators_quotes_and_line_breaks():
    table = read('a,"b\nc"\n1,"x, ""y""\nz"\n2,w\n')
    assert cells(table) == {"a": [1, 2], "b c": ['x, "y"\nz', "w"]}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("rating,x\nGood,1\nAverage,2\nPoor,3\nAverage,4\n", ["Good", "Average", "Poor", "Average"]),
        ("batch,x\n#A1,1\n#A2,2\n#A3,3\n", ["#A1", "#A2", "#A3"]),
        ("batch,x\nA 1,1\nA 2,2\nA 3,\n", ["A 1", "A 2", "A 3"]),
        ("x,y\nBad Input,Bad Input\n1,2\n3,4\n", [None, 1, 3]),
        ("x,y,z\n1,Shut,Shut\n2,2.5,3\n3,4.5,5\n4,1.5,6\n", [1, 2, 3, 4]),
        ("x,y,z\n1,,\n2,2.5,3\n3,4.5,5\n", [1, 2, 3]),
        ("id,y,z\nS1,<0.5,retest\nS2,2.5,3\nS3,4.5,5\nS4,1,2\n", ["S1", "S2", "S3", "S4"]),
        ("line,x\nNorth,Off\n" + "North,1.5\n" * 8, ["North"] * 9),
        ("x\n1,5\n2,25\n3\n", [1.5, 2.25, 3]),
    ],
)
def test_real_rows_are_never_taken_for_clutter(content, expected):
    assert next(iter(cells(read(content)).values())) == expected


def test_a_space_may_cut_a_time_off_its_date():
    table = read("time a\n2024-01-05 10:00 1.5\n2024-01-05 11:00 2.5\n")
    assert cells(table) == {"time": ["2024-01-05 10:00:00", "2024-01-05 11:00:00"], "a": [1.5, 2.5]}


@pytest.mark.parametrize(
    "content",
    [
        "# Nodes: 3 Edges: 3\n# a graph with three nodes\n007 NA\nNA Total\n# mid\nTotal 007\n",
        "% sym unweighted\n% 3 3 3\n007 NA\nNA Total\nTotal 007\n",
        "007\tNA\nNA\tTotal\nTotal\t007\n",
        "from,to\n007,NA\nNA,Total\nTotal,007\n",
    ],
)
def test_ids_stay_as_they_are_written(content):
    assert list(cells(read(content, id_columns=2)).values()) == [
        ["007", "NA", "Total"],
        ["NA", "Total", "007"],
    ]


@pytest.mark.parametrize(
    ("first", "kept"),
    [("10", 10), ("0", 0), ("9999", 9999), ("010", "010"), ("1" * 16, "1" * 16), ("1.0", "1.0")],
)
def test_ids_become_numbers_only_where_that_loses_nothing(first, kept):
    assert cells(read(f"from,to\n{first},2\n3,4\n", id_columns=2))["from"][0] == kept


def test_a_blank_corner_above_row_numbers_is_a_header():
    assert list(read(",a,b\n0,Ann,Bo\n1,Bo,Cy\n").frame) == ["Column 1", "a", "b"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("\n \n,,\n", "empty"),
        ("a,b,c\n", "header but no rows"),
        (b"%PDF-1.7\n1 0 obj", "a PDF document"),
        (b"\x89PNG\r\n", "a PNG image"),
        ("<!DOCTYPE html><html><body>Sign in</body></html>", "a web page"),
        ('[{"a": 1}]', "JSON"),
        (bytes(range(256)) * 20, "isn't a spreadsheet, or text|binary"),
        (CLEAN + "A5,1,2,3\n" + BODY, "Row 6 has 4 cells where the table has 3"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "2 names, but the rows below have 4 cells"),
        (CLEAN.replace("A2", '"A2'), "never closed"),
        (CLEAN.replace(",14", ',"14'), "never closed"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", "Spaces can't show which is missing"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


DATED = "Time,Temp,Flow\n" + "".join(f"2024-03-{day},{400 + day},{day % 4}\n" for day in range(10, 30))


@pytest.mark.parametrize(
    "content",
    [
        "Plant North, Line 3, March\n" + DATED,
        "2024-04-01 10:00,Export,by JS\n\n" + DATED,
        DATED + "Mittelwert,419.5,1.5\nStreuung,5.9,1.1\nAnzahl,20,20\n",
        DATED + "\nStatistics\nName,Min,Max\nTemp,410,429\n",
        DATED + ",419.5,1.5\n",
    ],
)
def test_clutter_as_wide_as_a_table_with_times(content):
    assert cells(read(content)) == cells(read(DATED))


def test_units_that_the_vocabulary_lacks():
    assert read(DATED.replace("Flow\n", "Flow\n,°Bé,lux\n")).units == {"Temp": "°Bé", "Flow": "lux"}


def test_a_name_with_a_space_above_aligned_columns():
    table = read(
        "Time              Temp 1  Flow\n2024-03-13 10:00  410.5   12\n2024-03-13 11:00  411.5   13\n"
    )
    assert list(table.frame) == ["Time", "Temp 1", "Flow"]


def test_a_line_break_in_the_first_row_of_a_long_table():
    table = read("Time,Note,x\n" + '2024-03-13 10:00,"a\nb",1\n' + "2024-03-13 11:00,c,2\n" * 30)
    assert cells(table)["Note"] == ["a\nb", *["c"] * 30]


@pytest.mark.parametrize(
    ("encoding", "text"), [("utf-8", "°;µ;−"), ("cp1252", "°;µ;‰"), ("utf-8", "−3;−4;é")]
)
def test_symbols_never_change_the_encoding(encoding, text):
    table = read(f"{text}\n1;2;3\n".encode(encoding), header_row=1)
    assert list(table.frame) == text.split(";")
