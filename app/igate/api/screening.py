"""`igate.screen`: a table and a question in, suspects and an operating window out."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from igate.api.analysis import Analysis, WindowSettings
from igate.api.outputs import check_outputs
from igate.names import as_names
from igate.progress import Progress, silent
from igate.screening.question import Question, Test, read_good
from igate.screening.rules import read_filters, read_periods
from igate.screening.run import run
from igate.screening.study import prepare
from igate.screening.validation import Worth
from igate.screening.window import MAX_LIMITS, MIN_COVERAGE
from igate.tables import ReadOptions, Table, as_table

Data: TypeAlias = pd.DataFrame | Table | str | PathLike[str]
File = str | PathLike[str]


def screen(
    data: Data,
    target: str,
    good: str | float | None = None,
    *,
    best: object = None,
    worst: object = None,
    time: str | None = None,
    file_order: bool = False,
    by: str | None = None,
    max_lag: int = 0,
    exclude: str | Iterable[str] | None = (),
    outcome: str | Iterable[str] | None = (),
    only: str | Iterable[str] | Mapping[str, Any] | None = (),
    skip: str | Iterable[str | tuple[Any, Any]] | None = (),
    holdout: float = Question.holdout,
    seed: int = Question.seed,
    group_size: int = Question.group_size,
    test: Test = Question.test,
    min_count: int = Question.min_count,
    runs: int = Question.runs,
    keep_target_outliers: bool = False,
    drop_ssv_outliers: bool = False,
    validate: Data | None = None,
    max_limits: int = MAX_LIMITS,
    min_coverage: float = MIN_COVERAGE,
    value_per_unit: float | None = None,
    currency: str = "",
    report: File | None = None,
    workbook: File | None = None,
    single_runs: File | None = None,
    reading: ReadOptions | None = None,
    progress: Progress = silent,
) -> Analysis:
    """Find which columns drive `target`, and the ranges to hold them in.

    `good` is "high", "low" or a number to aim at. For a categorical target, name the `best` level instead.
    The keywords are the flags of `igate screen`, described in docs/screening.md. Bad input raises InputError.
    """
    question = Question(
        target=str(target),
        good=read_good(good),
        best=None if best is None else str(best),
        worst=None if worst is None else str(worst),
        time=None if time is None else str(time),
        file_order=file_order,
        by=None if by is None else str(by),
        max_lag=max_lag,
        exclude=as_names(exclude),
        outcomes=as_names(outcome),
        filters=read_filters(only),
        periods=read_periods(skip),
        holdout=holdout,
        seed=seed,
        group_size=group_size,
        test=test,
        min_count=min_count,
        drop_target_outliers=not keep_target_outliers,
        drop_ssv_outliers=drop_ssv_outliers,
        runs=runs,
    )
    worth = None if value_per_unit is None else Worth(value_per_unit, currency)
    settings = WindowSettings(max_limits, min_coverage, worth)
    check_outputs([report, workbook, single_runs], [data, validate], pdf=report is not None)
    table = as_table(data, reading or ReadOptions(), progress=progress)
    study = prepare(table.frame, question)
    second = None if validate is None else as_table(validate, reading or ReadOptions())
    unseen = None if second is None else study.unseen_rows_of(second.frame)
    analysis = Analysis(table, study, run(study, progress), settings, second, unseen)
    for path, write in (
        (report, analysis.report),
        (workbook, analysis.workbook),
        (single_runs, analysis.runs_csv),
    ):
        if path is not None:
            Path(path).write_bytes(write())
    return analysis
