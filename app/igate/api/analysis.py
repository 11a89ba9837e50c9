"""What `igate.screen` returns."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from igate.screening import window
from igate.screening.advice import Advice, advise, unreviewed
from igate.screening.course import target_course
from igate.screening.profile import profile
from igate.screening.results import Screening
from igate.screening.rows import Rows
from igate.screening.run import single_runs
from igate.screening.study import Study
from igate.screening.validation import Worth
from igate.tables import Table
from igate.words.suspects import headline

if TYPE_CHECKING:
    from igate.reports.analysis import AnalysisReport


@dataclass(frozen=True)
class WindowSettings:
    max_limits: int
    min_coverage: float
    worth: Worth | None

    def __post_init__(self) -> None:
        window.check_settings(self.max_limits, self.min_coverage)


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A screening. The window is found and validated when it is first asked for."""

    table: Table
    study: Study
    screening: Screening
    settings: WindowSettings
    second_table: Table | None = None
    second_rows: Rows | None = None

    def __repr__(self) -> str:
        return f"<Analysis: {headline(self.screening)}>"

    @cached_property
    def ssvs(self) -> pd.DataFrame:
        """Every SSV, the strongest evidence first, with the keys of the JSON output as columns."""
        return pd.DataFrame([suspect.to_dict() for suspect in self.screening.ssvs])

    @cached_property
    def runs(self) -> pd.DataFrame:
        """The single runs behind the medians of a categorical target, one row for each SSV and run."""
        return single_runs(self.study, self.screening.ssvs)

    @cached_property
    def advice(self) -> Advice:
        return advise(
            self.study,
            unreviewed(self.screening.ssvs),
            max_limits=self.settings.max_limits,
            min_coverage=self.settings.min_coverage,
            unseen=self.second_rows,
        )

    @property
    def window(self) -> dict[str, Any] | None:
        return self.advice.window_dict()

    @property
    def notes(self) -> list[str]:
        return list(self.screening.notes)

    @property
    def validated_on(self) -> str:
        if self.second_table is None:
            return "the held-out rows"
        return f"the unseen rows of {self.second_table.receipt.source.name or 'the second table'}"

    def to_dict(self) -> dict[str, Any]:
        """The object that `igate screen --json` prints."""
        question, split = self.screening.question, self.screening.split
        rows = {
            "screened": split.screened,
            "held_out": split.held_out,
            "left_out": self.screening.left_out.total,
        }
        return {
            "target": question.target,
            "time": question.time,
            "rows": rows | {"split": split.kind},
            "count_by_chance": self.screening.chance,
            "ssvs": [suspect.to_dict() for suspect in self.screening.ssvs],
            "window": self.window,
            "notes": self.notes,
        }

    def report(self) -> bytes:
        """The PDF."""
        from igate.reports.analysis import render

        return render(self.contents)

    def workbook(self) -> bytes:
        """All results as an Excel file."""
        from igate.reports.workbook import workbook

        return workbook(self.contents)

    def runs_csv(self) -> bytes:
        from igate.reports.runs import runs_csv

        return runs_csv(self.runs)

    @cached_property
    def contents(self) -> "AnalysisReport":
        from igate.reports.analysis import AnalysisReport, to_plot
        from igate.reports.handover import Handover

        table, question, worth = self.table, self.screening.question, self.settings.worth
        return AnalysisReport(
            title=f"What drives “{question.target}”",
            created=datetime.now(UTC),
            receipt=table.receipt,
            sha256=table.sha256,
            units=table.units,
            screening=self.screening,
            profiles={suspect.name: profile(self.study, suspect) for suspect in to_plot(self.screening, {})},
            course=target_course(self.study),
            handover=Handover(self.advice, question, table.units, worth, source=self.validated_on),
        )
