"""Rows with too few or too many cells, which Arrow's parser hands over one by one."""

import csv
from typing import Any

import numpy as np
import pyarrow as pa

from igate.errors import InputError
from igate.tables.layout.header import cell_kind, filled, is_comment
from igate.tables.phrases import rows_named, shortened
from igate.tables.values.vocabulary import FOOTER

_BATCH_CELLS = 100_000


def open_quote(number: int) -> InputError:
    return InputError(
        f"A quotation mark in row {number:,} is never closed, so the rows after it run together."
    )


class UnevenRows:
    """Brings each to the table's width, or refuses the file where cells could land in the wrong column."""

    def __init__(self, first_row: int, width: int, separator: str, ids: bool) -> None:
        self.first_row, self.width, self.separator, self.ids = first_row, width, separator, ids
        self.refusal: InputError | None = None
        self._places: list[int] = []
        self._short: list[int] = []
        self._rows: list[list[str]] = []
        self._batches: list[list[pa.Array]] = []

    def take(self, found: Any) -> str:
        """The parser's callback. An exception would not get through it, so a refusal is kept for later."""
        try:
            row = self._mended(found.text, self.first_row + found.number - 1)
        except InputError as refusal:
            self.refusal = refusal
            return "error"
        self._rows.append(row[: self.width] + [""] * (self.width - len(row)))
        self._places.append(found.number - 1)
        if len(self._rows) * self.width > _BATCH_CELLS:
            self._close_batch()
        return "skip"

    def merged_with(self, even: pa.Table) -> pa.Table:
        """All the rows, in the file's order."""
        self._close_batch()
        batches = [pa.record_batch(batch, schema=even.schema) for batch in self._batches]
        mended = np.zeros(len(even) + len(self._places), bool)
        mended[np.array(self._places, int)] = True
        order = np.where(mended, len(even) + np.cumsum(mended), np.cumsum(~mended)) - 1
        return pa.concat_tables([even, pa.Table.from_batches(batches, even.schema)]).take(order)

    def notes(self) -> list[str]:
        if not self._short:
            return []
        return [f"With too few cells, {rows_named(self._short)} filled up with missing values."]

    def _close_batch(self) -> None:
        if self._rows:
            self._batches.append([pa.array(cells, pa.string()) for cells in zip(*self._rows, strict=True)])
        self._rows = []

    def _mended(self, text: str, number: int) -> list[str]:
        row = self._cells(text, number)
        if self._is_remark(row):
            return [text]
        if any(map(str.strip, row[self.width :])):
            fix = "Put quotes around a cell that holds the separator."
        elif self.separator == " " and 1 < len(row) < self.width:
            fix = "Spaces can't show which is missing."
        else:
            if len(row) < self.width and filled(row) > 1:
                self._short.append(number)
            return row
        raise InputError(
            f"Row {number:,} has {len(row):,} cells where the table has {self.width:,} columns: "
            f"“{shortened(text)}”. {fix}"
        )

    def _cells(self, text: str, number: int) -> list[str]:
        if '"' not in text:
            return text.split(self.separator)
        if text.count('"') % 2 and "\n" in text.strip():
            raise open_quote(number)
        try:
            return next(csv.reader([text], delimiter=self.separator))
        except csv.Error:
            raise open_quote(number) from None

    def _is_remark(self, row: list[str]) -> bool:
        """A comment, a footer with commas or, between spaces, a line of words such as "End of report"."""
        if self.separator != " ":
            return is_comment(row) or (len(row) > self.width and " " in row[0] and bool(FOOTER.match(row[0])))
        return is_comment(row[:1]) or (not self.ids and all(cell_kind(cell) == "word" for cell in row))
