"""Files and frames to typed tables, each with a receipt."""

from igate.tables.options import AmbiguousFile, ReadOptions
from igate.tables.reader import as_table, from_frame, read_table
from igate.tables.table import Column, Receipt, Table

__all__ = [
    "AmbiguousFile",
    "Column",
    "ReadOptions",
    "Receipt",
    "Table",
    "as_table",
    "from_frame",
    "read_table",
]
