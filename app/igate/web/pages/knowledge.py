"""Search, and a variable's page."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from igate.web.dependencies import Db, SignedIn
from igate.web.pages.paging import PAGE_SIZE, Offset
from igate.web.rendering import page
from igate.workflow import knowledge
from igate.workflow.paging import page_of

router = APIRouter()

_GLANCE = 8


@router.get("/search")
def search(
    request: Request,
    db: Db,
    user: SignedIn,
    q: str = "",
    only: knowledge.Kind | Literal[""] = "",
    offset: Offset = 0,
) -> Response:
    queries = knowledge.searches(user, q) if q.strip() else {}
    limit = PAGE_SIZE if only else _GLANCE
    found = {kind: page_of(db, query, limit, offset) for kind, query in queries.items() if only in ("", kind)}
    return page(request, "knowledge/search.html", q=q, only=only, found=found)


@router.get("/variable")
def show_variable(request: Request, db: Db, user: SignedIn, name: str = "", offset: Offset = 0) -> Response:
    return page(
        request,
        "knowledge/variable.html",
        name=name,
        verdicts=page_of(db, knowledge.verdicts_on(user, name), PAGE_SIZE, offset),
        findings=page_of(db, knowledge.findings_on(user, name), PAGE_SIZE, 0),
        comments=page_of(db, knowledge.comments_on(user, name), PAGE_SIZE, 0),
    )
