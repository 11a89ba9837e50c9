"""An analysis's own address, and what all of its pages' templates can call."""

from urllib.parse import urlencode

from fastapi import APIRouter, Response

from igate.reports.templating import environment
from igate.web.dependencies import Viewing
from igate.web.rendering import redirect
from igate.words import question, suspects, verdicts
from igate.workflow import runs, steps

router = APIRouter()


@router.get("/analyses/{item_id}")
def open_analysis(access: Viewing) -> Response:
    return redirect(steps.landing(access))


def suspect_url(item_id: int, name: str, action: str = "") -> str:
    """The name is in the query, since a tag may hold a slash or be all dots."""
    return f"/analyses/{item_id}/suspect{action}?{urlencode({'name': name})}"


environment.globals.update(
    steps_of=steps.steps,
    suspect_url=suspect_url,
    tag_of=runs.tag_of,
    question_words=question,
    suspect_words=suspects,
    verdict_words=verdicts,
)
