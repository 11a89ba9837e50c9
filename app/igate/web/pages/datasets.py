"""What can be done with an uploaded file of any role: answer its question, correct it, and download it."""

import re
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from starlette.datastructures import FormData

from igate.errors import InputError
from igate.reports.templating import environment
from igate.store.datasets import Dataset
from igate.tables import ReadOptions
from igate.tables.limits import MAX_BYTES
from igate.tables.preview import Preview
from igate.web import forms
from igate.web.addresses import local_path
from igate.web.dependencies import EditingEvenSignedOff, Viewing
from igate.web.downloads import download
from igate.web.forms import Field
from igate.web.rendering import page, redirect, status_of
from igate.words import tables as words
from igate.workflow import corrections, data_sheet, datasets
from igate.workflow.access import Access

router = APIRouter(prefix="/items/{item_id}/datasets/{dataset_id}")
environment.globals.update(
    table_words=words,
    receipt_of=datasets.receipt_of,
    may_change=corrections.may_change,
    largest_upload=MAX_BYTES,
)

_TEXT_FIELDS = ("member", "sheet", "encoding", "separator", "decimal", "dates", "layout")
_KIND = "kind:"


async def _form(request: Request) -> FormData:
    """The form has a field for each column's type, so its names aren't known beforehand."""
    return await request.form()


Posted = Annotated[FormData, Depends(_form)]


@router.get("/original")
def original(access: Viewing, dataset_id: int) -> Response:
    return download(*datasets.original(access.db, access.child(Dataset, dataset_id)))


@router.post("/answer")
def answer(access: EditingEvenSignedOff, dataset_id: int, choice: Field = "", next: Field = "") -> Response:
    corrections.answer(access, access.child(Dataset, dataset_id), choice)
    return redirect(next)


@router.post("/codes")
def codes(access: EditingEvenSignedOff, dataset_id: int, keep: Field = "", next: Field = "") -> Response:
    dataset = access.child(Dataset, dataset_id)
    corrections.correct(access, dataset, replace(datasets.options_of(dataset), keep_codes=bool(keep)))
    return redirect(next)


@router.get("/corrections")
def form(request: Request, access: EditingEvenSignedOff, dataset_id: int, next: str = "") -> Response:
    dataset = access.child(Dataset, dataset_id)
    typed = _fields(datasets.options_of(dataset)) | {"next": local_path(next or access.item.url)}
    return _show(request, access, dataset, typed, "data/corrections.html")


@router.post("/preview")
def preview(request: Request, access: EditingEvenSignedOff, dataset_id: int, posted: Posted) -> Response:
    return _show(request, access, access.child(Dataset, dataset_id), _typed(posted), "data/preview.html")


@router.post("/corrections")
def apply(request: Request, access: EditingEvenSignedOff, dataset_id: int, posted: Posted) -> Response:
    dataset, typed = access.child(Dataset, dataset_id), _typed(posted)
    try:
        corrections.correct(access, dataset, _options(typed))
    except InputError as error:
        return _show(request, access, dataset, typed, "data/corrections.html", error)
    return redirect(typed["next"])


def _show(
    request: Request,
    access: Access,
    dataset: Dataset,
    typed: dict[str, Any],
    template: str,
    problem: InputError | None = None,
) -> Response:
    try:
        tried = corrections.try_out(access, dataset, _options(typed))
    except InputError as error:
        tried = Preview(problem=error)
    columns = tried.table and data_sheet.of_preview(tried.table, typed["find"])
    context = {"dataset": dataset, "typed": typed, "tried": tried, "columns": columns, "problem": problem}
    return page(request, template, status_of(problem), **context)


def _fields(options: ReadOptions) -> dict[str, Any]:
    return {name: getattr(options, name) or "" for name in _TEXT_FIELDS} | {
        "header_row": forms.typed(options.header_row),
        "missing": "; ".join(options.missing),
        "keep_codes": options.keep_codes,
        "kinds": dict(options.kinds),
        "find": "",
    }


def _typed(posted: FormData) -> dict[str, Any]:
    names = (*_TEXT_FIELDS, "header_row", "missing", "keep_codes", "find")
    kinds = {
        name.removeprefix(_KIND): str(kind)
        for name, kind in posted.items()
        if name.startswith(_KIND) and kind
    }
    typed = {name: str(posted.get(name, "")) for name in names}
    return typed | {"kinds": kinds, "next": local_path(str(posted.get("next", "")))}


def _options(typed: dict[str, Any]) -> ReadOptions:
    texts: dict[str, Any] = {name: typed[name].strip() or None for name in _TEXT_FIELDS}
    return ReadOptions(
        **texts,
        header_row=forms.whole(typed["header_row"], "The header row")
        if typed["header_row"].strip()
        else None,
        missing=tuple(filter(None, map(str.strip, re.split(r";|, ", typed["missing"])))),
        keep_codes=bool(typed["keep_codes"]),
        kinds=typed["kinds"],
    )
