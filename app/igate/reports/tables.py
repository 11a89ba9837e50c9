"""A typed table as a file that iGATE and spreadsheets read back."""

import io
from itertools import chain

from igate.reports.spreadsheet import csv_bytes
from igate.tables import Table
from igate.tables.storage import write_parquet
from igate.tables.values.clocks import held_offset, offset_name


def table_csv(table: Table) -> bytes:
    """The units, if there are any, are the second row."""
    cells = []
    for column in table.receipt.columns:
        values = table.frame[column.name]
        if column.kind == "time":
            zone = offset_name(held_offset(column.clock)) if column.clock else ""
            values = (
                values.dt.strftime("%Y-%m-%d %H:%M:%S")
                if zone and (values.dt.microsecond == 0).all()
                else values.astype("str")
            ) + zone
        cells.append(values.tolist())
    names = list(table.frame.columns)
    units = (
        [[f"[{table.units[name]}]" if name in table.units else None for name in names]] if table.units else []
    )
    return csv_bytes(names, chain(units, zip(*cells, strict=True)))


def table_parquet(table: Table) -> bytes:
    file = io.BytesIO()
    write_parquet(table.frame, file)
    return file.getvalue()
