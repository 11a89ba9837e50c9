"""The Question step."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response

from igate.charts import target
from igate.errors import InputError
from igate.screening.course import target_course
from igate.web.dependencies import Editing, Viewing
from igate.web.question_form import QuestionForm
from igate.web.rendering import page, redirect, status_of
from igate.words import question as words
from igate.workflow import datasets, questions
from igate.workflow.access import Access

router = APIRouter(prefix="/analyses/{item_id}/question")
Typed = Annotated[QuestionForm, Form()]


@router.get("")
def show_question(request: Request, access: Viewing, by: str = "") -> Response:
    if datasets.current(access.db, access.item.id, "data") is None:
        return page(request, "analysis/no_data.html")
    form = QuestionForm.of(questions.standing(access))
    form.by, form.shown_target = by or form.by, form.target
    return page(request, "analysis/question.html", **_context(access, form))


@router.post("/preview")
def preview_question(request: Request, access: Editing, form: Typed) -> Response:
    context = _context(access, form)
    with suppress(InputError):  # The preview names the mistake, and the draft stays as it was.
        questions.save_draft(access, form.question())
    return page(request, "analysis/question_changes.html", **context)


@router.post("")
def ask_question(request: Request, access: Editing, form: Typed) -> Response:
    try:
        if missing := form.missing():
            raise InputError(missing)
        questions.ask(access, form.question(), form.seen_job)
    except InputError as error:
        form.shown_target = form.target
        return page(request, "analysis/question.html", status_of(error), **_context(access, form, error))
    return redirect(f"{access.item.url}/suspects")


def _context(access: Access, form: QuestionForm, refusal: InputError | None = None) -> dict[str, Any]:
    dataset, job = questions.require_data(access), questions.latest_job(access)
    columns = {column.name: column for column in datasets.receipt_of(dataset).columns}
    form.fit_to(columns)
    return {
        "form": form,
        "columns": columns,
        "levels": questions.levels(access, dataset, {form.target, *form.filter_column} & set(columns)),
        "tests": words.TEST_NAMES,
        "seen_job": job.id if job else 0,
        "refusal": refusal,
    } | _preview(access, form, {name: column.unit for name, column in columns.items() if column.unit})


def _preview(access: Access, form: QuestionForm, units: dict[str, str]) -> dict[str, Any]:
    shown: dict[str, Any] = {"study": None, "problem": None}
    # A numeric target's box plot helps to say which end is good, so it doesn't wait for the answer.
    asked = form.model_copy(update={"good": "high"}) if form.missing() and form.good != "category" else form
    if asked.missing():
        return shown
    try:
        study = questions.preview(access, asked.question())
    except InputError as error:
        return shown | {"problem": error}
    course = target_course(study)
    return shown | {
        "study": study,
        "box": target.distribution(study.target, study.question, units),
        "course": course and target.course(course, study.question, units),
    }
