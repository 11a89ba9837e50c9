"""The PDF report of an analysis. The pages, the command line and Python all make it here."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Literal

from igate.charts import suspects as suspect_charts
from igate.charts import target as target_charts
from igate.charts.model import Chart
from igate.reports.handover import Handover
from igate.reports.pdf import render_pdf
from igate.screening.course import Course
from igate.screening.profile import Profile
from igate.screening.results import LABELS, Screening, Suspect
from igate.tables import Receipt
from igate.words import question as question_words
from igate.words import suspects as suspect_words
from igate.words import tables as table_words

MOST_PLOTTED = 100

_MOST_IN_FULL = 15
_THUMBNAIL_POINTS = 120
_FOOTNOTES = {
    "†": "From all rows, since the end runs gave no band.",
    "‡": "Set by an expert.",
    "§": "Doubtful: see below for the band from all rows.",
}


@dataclass(frozen=True)
class Remark:
    """Something that a person did or wrote: a verdict, a move of the bands, or a comment."""

    author: str
    time: datetime
    action: str = ""
    """As it follows the author's name: "kept it", "discarded it as leakage". Empty for a comment."""
    text: str = ""


@dataclass(frozen=True)
class Review:
    """Where the review of one SSV stands."""

    state: Literal["kept", "discarded", "disputed", "to reconfirm", "open"] = "open"
    reason: str = ""
    """Why it was discarded, such as "leakage"."""
    remarks: tuple[Remark, ...] = ()
    moved: Suspect | None = None
    """The suspect with the bands or levels that an expert set."""


@dataclass(frozen=True)
class AnalysisReport:
    title: str
    created: datetime
    receipt: Receipt
    sha256: str
    units: Mapping[str, str]
    screening: Screening
    profiles: Mapping[str, Profile]
    """For the suspects that `to_plot` names."""
    course: Course | None
    handover: Handover
    people: tuple[tuple[str, str], ...] = ()
    """Each as their part and their name: ("Owner", …), ("Reviewers", …), ("Signed off by", …)."""
    reviews: Mapping[str, Review] = field(default_factory=dict)
    comments: tuple[Remark, ...] = ()
    """On the analysis as a whole."""
    cautions: tuple[str, ...] = ()
    """What weakens the validation, such as held-out rows that an earlier run screened."""

    def review(self, suspect: Suspect) -> Review:
        return self.reviews.get(suspect.name, Review())

    def as_reviewed(self, suspect: Suspect) -> Suspect:
        """With the bands that the experts set."""
        return self.review(suspect).moved or suspect


def to_plot(screening: Screening, reviews: Mapping[str, Review]) -> list[Suspect]:
    """The suspects whose plots go in the appendix: the kept ones first, then by their evidence."""
    kept = {name for name, review in reviews.items() if review.state == "kept"}
    wanted = [suspect for suspect in screening.ssvs if suspect.flagged or suspect.name in kept]
    return sorted(wanted, key=lambda suspect: suspect.name not in kept)[:MOST_PLOTTED]


def render(report: AnalysisReport) -> bytes:
    return render_pdf(
        "reports/analysis/report.html",
        report=report,
        screening=report.screening,
        question=report.screening.question,
        units=report.units,
        handover=report.handover,
        layout=_Layout(report),
        labels=LABELS,
        say=suspect_words,
        ask=question_words,
        table_words=table_words,
        target_charts=target_charts,
    )


@dataclass(frozen=True)
class _Layout:
    """Which suspects are shown where."""

    report: AnalysisReport

    @cached_property
    def main(self) -> list[Suspect]:
        """The confirmed, those with a one-off step, and any that a person has said something about."""
        reviews = self.report.reviews
        return [
            suspect
            for suspect in self.report.screening.ssvs
            if suspect.label == "confirmed"
            or suspect.evidence.change
            or reviews.get(suspect.name, Review()) != Review()
        ]

    @cached_property
    def others(self) -> list[Suspect]:
        """The rest of those that the best-and-worst comparison retained."""
        main = {suspect.name for suspect in self.main}
        return [s for s in self.report.screening.ssvs if s.retained and s.name not in main]

    @cached_property
    def plotted(self) -> list[Suspect]:
        wanted = to_plot(self.report.screening, self.report.reviews)
        return [suspect for suspect in wanted if suspect.name in self.report.profiles]

    @cached_property
    def in_full(self) -> list[Suspect]:
        """Those that get all four plots."""
        return [suspect for suspect in self.plotted if self._matters(suspect)][:_MOST_IN_FULL]

    @cached_property
    def in_brief(self) -> list[Suspect]:
        full = {suspect.name for suspect in self.in_full}
        return [suspect for suspect in self.plotted if suspect.name not in full]

    def charts(self, suspect: Suspect) -> list[Chart]:
        profile, units = self.report.profiles[suspect.name], self.report.units
        charts = [
            suspect_charts.relation(profile, self.report.as_reviewed(suspect), units),
            suspect_charts.means(profile, suspect, units),
            suspect_charts.end_runs(suspect, units),
            suspect_charts.over_time(profile, suspect, units),
        ]
        return [chart for chart in charts if chart]

    def thumbnail(self, suspect: Suspect) -> Chart:
        """The first plot, without the titles and the legend that the page gives once for all."""
        profile, units = self.report.profiles[suspect.name], self.report.units
        if profile.y:  # The points that matter come first, and the rest in random order.
            profile = replace(profile, x=profile.x[:_THUMBNAIL_POINTS], y=profile.y[:_THUMBNAIL_POINTS])
        chart = suspect_charts.relation(profile, self.report.as_reviewed(suspect), units)
        chart = chart or self.charts(suspect)[0]
        layers = [replace(layer, name="") for layer in chart.layers]
        return replace(chart, x=replace(chart.x, title=""), y=replace(chart.y, title=""), layers=layers)

    def footnotes(self, suspects: list[Suspect]) -> str:
        marks = {self.mark(suspect) for suspect in suspects}
        return " ".join(f"{mark} {meaning}" for mark, meaning in _FOOTNOTES.items() if mark in marks)

    def mark(self, suspect: Suspect) -> str:
        """The footnote that says where its bands come from, unless they are ordinary end runs."""
        if self.report.review(suspect).moved:
            return "‡"
        return "§" if suspect.bands_doubtful else "†" if suspect.bands_from == "all-rows" else ""

    @property
    def review_summary(self) -> str:
        states = Counter(review.state for review in self.report.reviews.values() if review.state != "open")
        said = ", ".join(f"{count:,} {state}" for state, count in sorted(states.items()))
        return said or "None yet: no expert has kept or discarded a suspect."

    def _matters(self, suspect: Suspect) -> bool:
        state = self.report.review(suspect).state
        return state == "kept" or (
            state != "discarded" and (suspect.label == "confirmed" or bool(suspect.evidence.change))
        )
