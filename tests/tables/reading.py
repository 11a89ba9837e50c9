"""Reading a few lines written out in a test."""

import io

from igate.tables import ReadOptions, read_table


def read(content, **options):
    return read_table(
        io.BytesIO(content.encode() if isinstance(content, str) else content), ReadOptions(**options)
    )


def cells(table):
    """Each column as a list, with None for missing and times as text."""
    frame = table.frame
    shown = frame.assign(
        **{name: frame[name].map(str, na_action="ignore") for name in frame.select_dtypes("datetime")}
    )
    return {
        name: column.astype(object).where(column.notna(), None).tolist() for name, column in shown.items()
    }


def column(values, separator=";", **options):
    """The table of one column "x", beside a row number."""
    rows = (f'{number}{separator}"{value}"' for number, value in enumerate(values, 1))
    return read("\n".join([f"n{separator}x", *rows]), **options)


def notes(table):
    return " ".join(table.receipt.notes)
