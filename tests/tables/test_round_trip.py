"""Random tables, written in random dialects, read back to the very same values."""

import contextlib
import csv
import datetime
import gzip
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from igate import InputError
from igate.tables import AmbiguousFile
from tests.tables.reading import cells, read

VALUES = {
    # Never a whole number of nines or the like, which would be a code.
    "number": st.integers(-(10**9), 10**9).map(lambda n: (10 * n + 3) / 10 ** (n % 5)),
    "time": st.datetimes(datetime.datetime(1990, 1, 1), datetime.datetime(2040, 1, 1)).map(
        lambda time: time.replace(microsecond=0)
    ),
    "label": st.sampled_from(["Line A", "Gießerei", "a;b", "north, upper", 'the "new" one', "two\nlines"]),
}
DATES = {
    "%Y-%m-%dT%H:%M:%S": None,
    "%d %b %Y %H:%M:%S": None,
    "%d.%m.%Y %H:%M:%S": "day-first",
    "%d/%m/%Y %H:%M:%S": "day-first",
    "%m/%d/%Y %I:%M:%S %p": "month-first",
}
DIALECTS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "marks": st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("'", ".")]),
        "dates": st.sampled_from(list(DATES)),
        "missing": st.sampled_from(["", "NA", "Bad Input", "#N/A"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "ending": st.sampled_from(["\n", "\r\n"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "extras": st.sets(st.sampled_from(["title", "units", "margin", "trailing", "gap", "total", "gzip"])),
    }
)


@st.composite
def tables(draw):
    rows = draw(st.integers(3, 12))
    kinds = ["number", *draw(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=5))]
    table = {}
    for place, kind in enumerate(kinds):
        values = draw(st.lists(VALUES[kind], min_size=rows, max_size=rows))
        gaps = draw(st.sets(st.integers(0, rows - 1), max_size=rows - 2)) if place else ()
        table[f"{kind} {place}"] = [None if row in gaps else value for row, value in enumerate(values)]
    return table


def spelled(value, dialect):
    if isinstance(value, float):
        return f"{value:,}".removesuffix(".0").translate(dict(zip(b",.", dialect["marks"], strict=True)))
    if isinstance(value, datetime.datetime):
        return value.strftime(dialect["dates"])
    return dialect["missing"] if value is None else value


def written(table, dialect):
    extras = dialect["extras"]
    rows = [[spelled(value, dialect) for value in row] for row in zip(*table.values(), strict=True)]
    rows[2:2] = [[]] * ("gap" in extras)
    rows += [["Total", *[""] * (len(table) - 1)]] * ("total" in extras)
    units = [["kg/h" if name.startswith("number") else "" for name in table]] * ("units" in extras)
    rows = [["Daily report"], []] * ("title" in extras) + [list(table), *units, *rows]
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=dialect["separator"], quoting=dialect["quoting"], lineterminator=dialect["ending"]
    )
    writer.writerows([""] * ("margin" in extras) + row + [""] * ("trailing" in extras) for row in rows)
    data = text.getvalue().encode(dialect["encoding"])
    return gzip.compress(data) if "gzip" in extras else data


@settings(max_examples=200)
@given(tables(), DIALECTS)
def test_a_table_is_read_back_exactly_or_after_a_question(table, dialect):
    answers = {"decimal": dialect["marks"][1], "dates": DATES[dialect["dates"]]}
    content, options = written(table, dialect), {}
    while True:
        try:
            found = read(content, **options)
            break
        except AmbiguousFile as asked:
            assert asked.option not in options
            options[asked.option] = answers[asked.option]
    assert cells(found) == {
        name: [str(value) if isinstance(value, datetime.datetime) else value for value in values]
        for name, values in table.items()
    }


PIECES = [
    *',,,;\t \n\n\n\r"#%-.:/',
    "1",
    "20",
    "1,5",
    "a",
    "é",
    "NA",
    "Total",
    "tag",
    "value",
    "1/2/2024",
    "10:00",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_a_table_or_a_message(text):
    with contextlib.suppress(InputError):
        table = read(text)
        assert table.frame.shape == (table.receipt.rows, len(table.receipt.columns))
        assert table.frame.isna().sum().tolist() == [column.missing for column in table.receipt.columns]
