import json

from tests.support import run_igate

AMBIGUOUS = "Day,Temp,Grade\n01/02/2024,410.5,A\n03/02/2024,Bad Input,A\n"


def test_an_ambiguous_file_names_the_flag_that_settles_it(tmp_path):
    (path := tmp_path / "plant.csv").write_text(AMBIGUOUS)
    refused = run_igate("inspect", path, "--json")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "--dates day-first (1 February 2024) or --dates month-first (2 January 2024)" in refused.stderr

    found = json.loads(run_igate("inspect", path, "--json", "--dates", "day-first").stdout)
    assert found["rows"] == 2
    assert [
        [column[key] for key in ("name", "kind", "missing", "min", "max")] for column in found["columns"]
    ] == [
        ["Day", "time", 0, "2024-02-01T00:00:00", "2024-02-03T00:00:00"],
        ["Temp", "number", 1, 410.5, 410.5],
        ["Grade", "category", 0, None, None],
    ]


def test_the_readable_receipt_says_why_cells_are_missing():
    shown = run_igate("inspect", "/dev/stdin", "--dates", "day-first", input=AMBIGUOUS).stdout
    assert "2 rows and 3 columns" in shown
    assert "1 “Bad Input”" in shown
