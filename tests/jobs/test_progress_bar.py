"""The progress bar in Chromium. The test plays the worker's part."""

import pytest
from fastapi.responses import HTMLResponse
from playwright.sync_api import expect

from igate.reports.templating import environment
from igate.workflow.jobs import states
from tests.fixtures.browser import serving
from tests.jobs import tasks

PAGE = """{% extends "base.html" %}{% from "jobs/progress.html" import progress %}
{% block content %}<h1>Working</h1>{{ progress(job, "/healthz") }}{% endblock %}"""


@pytest.fixture
def server(site, jobs):
    """Unlike the usual server, it runs no jobs."""

    @site.app.get("/progress/{job_id}")
    def show(job_id: int):
        return HTMLResponse(environment.from_string(PAGE).render(job=jobs.get(job_id), user=None, flash=None))

    with serving(site.app) as address:
        yield address


@pytest.fixture
def attempt(jobs, database):
    job_id = jobs.add(tasks.say, text="done")
    with database.session() as db:
        return states.claim(db, job_id)


def test_the_bar_follows_a_job_and_moves_on_when_it_is_done(page, attempt, jobs, database, assert_accessible):
    page.goto(f"/progress/{attempt.job_id}")
    with database.session() as db:
        states.renew(db, attempt, 0.4, "Weighing <b>Blast temp</b>")
    page.get_by_text("Weighing <b>Blast temp</b>").wait_for()
    expect(page.get_by_role("progressbar")).to_have_attribute("value", "0.4")
    assert_accessible(page)
    with database.session() as db:
        states.finish(db, attempt, jobs.item.id)
    page.wait_for_url("**/healthz")


def test_a_failure_is_shown(page, attempt, database):
    page.goto(f"/progress/{attempt.job_id}")
    with database.session() as db:
        states.fail(db, attempt, "The target is constant.")
    assert page.locator("main [role=alert]").inner_text() == "The target is constant."


def test_an_editor_can_cancel_and_a_viewer_cannot(open_page, attempt, jobs):
    viewer, editor = open_page("viewer"), open_page("editor")
    viewer.goto(f"/progress/{attempt.job_id}")
    viewer.get_by_role("button", name="Cancel").wait_for(state="hidden")
    editor.goto(f"/progress/{attempt.job_id}")
    editor.get_by_role("button", name="Cancel").click()
    viewer.get_by_text("Cancelled.").wait_for()
    assert jobs.get(attempt.job_id).state == "cancelled"
