"""The job that makes an analysis's PDF report, operator sheet or workbook."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Literal

from sqlalchemy.orm import Session

from igate.reports import analysis as printed
from igate.reports.analysis import AnalysisReport, Remark
from igate.reports.operator_sheet import operator_sheet
from igate.reports.workbook import workbook
from igate.screening.course import target_course
from igate.store.analyses import Run
from igate.store.base import now
from igate.words.times import when
from igate.words.verdicts import both_ranges, decided
from igate.workflow import comments, datasets, jobs, reports, review, runs, validation
from igate.workflow.access import Access
from igate.workflow.jobs import Context, Save, task
from igate.workflow.review import Case, Review

Kind = Literal["report", "operator sheet", "workbook"]

_JOB = "analysis-report"
_MAKERS: dict[Kind, tuple[Callable[[AnalysisReport], bytes], str]] = {
    "report": (printed.render, "pdf"),
    "operator sheet": (operator_sheet, "pdf"),
    "workbook": (workbook, "xlsx"),
}


def start(access: Access, kind: Kind) -> jobs.Job:
    runs.require_current(access)
    return jobs.enqueue(access, make, kind=kind)


def latest_job(access: Access) -> jobs.Job | None:
    return jobs.latest(access.db, access.item.id, _JOB)


@task(_JOB)
def make(context: Context, *, kind: Kind) -> Save:
    maker, ending = _MAKERS[kind]
    context.progress(0.05, "Gathering the results")
    with context.session() as db:
        report = gather(context.access(db))
    context.progress(0.3, f"Laying out the {kind}")
    content = maker(report)
    filename = f"{report.title} {kind} {report.created:%Y-%m-%d %H%M}.{ending}"

    def save(db: Session) -> None:
        reports.store(context.access(db), kind, filename, content)

    return save


def gather(access: Access) -> AnalysisReport:
    db, run = access.db, runs.require_current(access)
    state = review.of_run(db, run)
    threads = defaultdict(list)
    for comment in comments.thread(db, run.item_id):
        subject = comment.subject if comment.subject in state.cases else ""
        about = f"on {comment.subject}" if comment.subject != subject else ""
        threads[subject].append(Remark(comment.author.name, comment.created_at, about, comment.text))
    reviews = {name: _review(state, case, threads[name]) for name, case in state.cases.items()}
    return AnalysisReport(
        title=access.item.title,
        created=now(),
        receipt=datasets.receipt_of(run.dataset),
        sha256=run.dataset.sha256,
        units=run.units,
        screening=state.screening,
        profiles=runs.profiles(db, run, printed.to_plot(state.screening, reviews)),
        course=target_course(runs.load_study(db, run)),
        handover=validation.handover(access),
        people=tuple(_people(access, state)),
        reviews={name: said for name, said in reviews.items() if said.remarks},
        comments=tuple(threads[""]),
        cautions=tuple(cautions(access, run)),
    )


def cautions(access: Access, run: Run) -> Iterator[str]:
    if run.rescreened:
        held_out = runs.screening_of(run).split.held_out
        yield (
            f"An earlier run had already screened {run.rescreened:,} of the {held_out:,} held-out rows, "
            "so they are not an independent check. New data would be one."
        )
    if runs.outdated(access.db, run):
        yield "The data was changed after this screening. The results are those of the earlier data."


def _review(state: Review, case: Case, thread: list[Remark]) -> printed.Review:
    remarks = list(thread)
    for verdict in (*case.earlier_verdicts, *case.verdicts):
        action = decided(verdict.decision, verdict.reason, "it") + _basis_note(state, verdict.run)
        remarks.append(Remark(verdict.author.name, verdict.created_at, action, verdict.note))
    for edit in (*case.earlier_edits, *case.edits):
        to = both_ranges(case.as_edited(edit), state.run.units)
        action = (f"moved the bands to {to}" if edit.bands else "reset the bands") + _basis_note(
            state, edit.run
        )
        remarks.append(Remark(edit.author.name, edit.created_at, action))
    return printed.Review(
        state="to reconfirm" if case.to_reconfirm else case.status,
        reason=case.deciding.reason if case.deciding else "",
        remarks=tuple(sorted(remarks, key=lambda remark: remark.time)),
        moved=case.suspect if case.moved else None,
    )


def _basis_note(state: Review, run: Run) -> str:
    if run.basis == state.run.basis:
        return ""
    return " (with earlier data)" if run.goal == state.run.goal else f" (for an earlier goal: {run.goal})"


def _people(access: Access, state: Review) -> Iterator[tuple[str, str]]:
    item, run = access.item, state.run
    yield "Owner", item.owner.name
    yield "Screened by", f"{run.author.name}, {when(run.created_at)}, with iGATE {run.version}"
    if reviewers := {verdict.author.name for case in state.cases.values() for verdict in case.verdicts}:
        yield "Reviewed by", ", ".join(sorted(reviewers))
    if item.signed_off_by:
        yield "Signed off by", f"{item.signed_off_by.name}, {when(item.signed_off_at)}"
