"""The one page that hangs in the control room."""

from igate.errors import InputError
from igate.reports.analysis import AnalysisReport
from igate.reports.pdf import render_pdf
from igate.screening.window import Window
from igate.words.question import condition, goal


def check_issuable(window: Window | None) -> None:
    """Operators act on the sheet, so it holds only variables that an expert has kept."""
    if window is None:
        raise InputError("There is no operating window, so there is no operator sheet.")
    if window.draft:
        raise InputError(
            "The window is a draft, so it gets no operator sheet. "
            "Each of its variables must first be kept in the review."
        )


def operator_sheet(report: AnalysisReport) -> bytes:
    handover = report.handover
    check_issuable(handover.advice.window)
    return render_pdf(
        "reports/operator_sheet.html",
        title=report.title,
        issued=report.created,
        cautions=[*report.handover.cautions, *report.cautions],
        handover=handover,
        goal=goal(handover.question, report.units),
        conditions=[condition(rule, report.units) for rule in handover.question.filters],
    )
