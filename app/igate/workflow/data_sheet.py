"""What the Data page shows of a table: one page of its columns, and the columns with the most gaps."""

from dataclasses import dataclass
from itertools import groupby

from igate.store.datasets import Dataset
from igate.tables import Column, Receipt, Table
from igate.tables.glance import Glance, glance
from igate.workflow import datasets
from igate.workflow.paging import Page

_PAGE = 25
_MAPPED = 15


@dataclass(frozen=True)
class Shown:
    column: Column
    glance: Glance

    @property
    def gaps(self) -> list[tuple[int, int, str]]:
        """The stretches with missing cells: where each starts, its length, and its digit of `Glance.gaps`."""
        runs, start = [], 0
        for grade, run in groupby(self.glance.gaps):
            runs.append((start, length := len(list(run)), grade))
            start += length
        return [run for run in runs if run[2] != "0"]


@dataclass(frozen=True)
class DataSheet:
    receipt: Receipt
    columns: Page[Shown]
    gappiest: list[Shown]
    with_gaps: int
    missing_share: float


def of_dataset(dataset: Dataset, find: str, offset: int) -> DataSheet:
    receipt = datasets.receipt_of(dataset)
    columns = receipt.columns

    def shown(places: list[int]) -> list[Shown]:
        return list(map(Shown, (columns[at] for at in places), datasets.glance_of(dataset, places)))

    found = _named(receipt, find)
    gappy = sorted(
        (at for at, column in enumerate(columns) if column.missing), key=lambda at: -columns[at].missing
    )
    share = sum(column.missing for column in columns) / (receipt.rows * len(columns))
    paged = Page(shown(found[offset : offset + _PAGE]), len(found), _PAGE, offset)
    return DataSheet(receipt, paged, shown(gappy[:_MAPPED]), len(gappy), share)


def of_preview(table: Table, find: str) -> Page[Shown]:
    found = _named(table.receipt, find)
    columns = [table.receipt.columns[at] for at in found[:_PAGE]]
    return Page(list(map(Shown, columns, glance(table.frame.iloc[:, found[:_PAGE]]))), len(found), _PAGE, 0)


def _named(receipt: Receipt, find: str) -> list[int]:
    wanted = find.strip().casefold()
    return [at for at, column in enumerate(receipt.columns) if wanted in column.name.casefold()]
