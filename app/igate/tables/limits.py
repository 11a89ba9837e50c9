"""How much the reader takes. Each limit is checked before the memory for it is spent."""

from igate.errors import InputError

MAX_BYTES = 1_000_000_000
"""For a file as it is given, and again when it is unpacked."""
MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 300_000_000
MAX_SHEET_CELLS = 25_000_000
"""Lower, because a sheet is held whole at about 100 bytes a cell."""
MAX_LINE_BYTES = 8_000_000


# A live preview runs in the web process, so it takes far less.
PREVIEW_LINES = 1000
PREVIEW_BYTES = 25_000_000
PREVIEW_CELLS = 600_000


class TooLargeToPreview(InputError):
    def __init__(self) -> None:
        super().__init__(
            "This file is too large for a live preview. Apply the corrections to see the result."
        )


def check_bytes(size: int, what: str = "The file", preview: bool = False) -> None:
    if preview and size > PREVIEW_BYTES:
        raise TooLargeToPreview
    if size > MAX_BYTES:
        raise InputError(
            f"{what} is larger than the limit of {MAX_BYTES // 10**6:,} MB. "
            "Export a shorter period or fewer columns."
        )


def check_shape(rows: int, columns: int, what: str = "The table") -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{what} has more than the limit of {MAX_ROWS:,} rows. Export a shorter period.")
    if columns > MAX_COLUMNS:
        raise InputError(f"{what} has more than the limit of {MAX_COLUMNS:,} columns. Export fewer of them.")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{what} has {rows:,} rows of {columns:,} columns, more than the limit of {MAX_CELLS:,} cells. "
            "Export a shorter period or fewer columns."
        )


def check_sheet(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"The sheet spans at least {rows:,} rows and {columns:,} columns, more than the limit of "
            f"{MAX_SHEET_CELLS:,} cells. Delete any stray cells far from the table, or save it as CSV."
        )
