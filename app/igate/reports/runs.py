"""The single runs of a categorical target, as a file."""

import pandas as pd

from igate.reports.spreadsheet import csv_bytes


def runs_csv(runs: pd.DataFrame) -> bytes:
    return csv_bytes(list(runs.columns), runs.itertuples(index=False, name=None))
