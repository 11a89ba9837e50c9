from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from igate.progress import silent
from igate.workflow.jobs import enqueue, latest, states
from igate.workflow.jobs.running import run
from tests.jobs import tasks


def claim(database, job_id):
    with database.session() as db:
        return states.claim(db, job_id)


def recover(database, watched=()):
    with database.session() as db:
        states.recover(db, watched)


def test_of_many_rivals_one_claims_a_job(jobs, database):
    job_id = jobs.add(tasks.say, text="once")
    with ThreadPoolExecutor(8) as threads:
        claims = list(threads.map(lambda _: claim(database, job_id), range(8)))
    assert [attempt for attempt in claims if attempt] == [states.Attempt(job_id, 1)]


def test_a_worker_given_up_for_dead_cannot_finish(jobs, database, monkeypatch):
    monkeypatch.setattr(states, "LEASE", timedelta(seconds=-1))
    job_id = jobs.add(tasks.say, text="once")
    first = claim(database, job_id)
    recover(database)
    second = claim(database, job_id)
    run(database, first, silent)
    assert (jobs.get(job_id).state, jobs.saved()) == ("running", [])
    run(database, second, silent)
    run(database, second, silent)
    assert (jobs.get(job_id).state, jobs.saved()) == ("done", ["once"])


def test_a_job_with_a_live_lease_or_supervisor_is_left_alone(jobs, database, monkeypatch):
    leased, watched = jobs.add(tasks.say, text="a"), jobs.add(tasks.say, text="b")
    claim(database, leased)
    monkeypatch.setattr(states, "LEASE", timedelta(seconds=-1))
    claim(database, watched)
    recover(database, [watched])
    assert [jobs.get(job_id).state for job_id in (leased, watched)] == ["running", "running"]


def test_a_job_cancelled_while_it_computes_saves_nothing(jobs, database):
    job_id = jobs.add(tasks.say, text="late")
    attempt = claim(database, job_id)
    assert jobs.cancel(job_id)["state"] == "cancelled"
    run(database, attempt, silent)
    assert (jobs.get(job_id).state, jobs.saved()) == ("cancelled", [])


def test_cancelling_a_finished_job_changes_nothing(jobs, site):
    job_id = jobs.add(tasks.say, text="kept")
    site.run_jobs()
    assert (jobs.cancel(job_id)["state"], jobs.saved()) == ("done", ["kept"])


def test_a_save_that_fails_leaves_nothing_behind(jobs, site):
    job_id = jobs.add(tasks.fail_while_saving)
    site.run_jobs()
    job = jobs.get(job_id)
    assert (job.state, job.message, jobs.saved()) == ("failed", "The data has changed.", [])


def test_a_request_that_fails_queues_nothing(jobs, site, db):
    with pytest.raises(ZeroDivisionError), site.access(jobs.item.id) as access:
        enqueue(access, tasks.say, text="never")
        raise ZeroDivisionError
    assert latest(db, jobs.item.id) is None


def test_the_latest_job_is_found_by_kind(jobs, db):
    said, died = jobs.add(tasks.say, text="a"), jobs.add(tasks.die)
    assert (latest(db, jobs.item.id).id, latest(db, jobs.item.id, "test-say").id) == (died, said)


def test_an_item_s_jobs_are_listed_newest_first(jobs, site):
    added = [jobs.add(tasks.say, text=text) for text in "ab"]
    assert [job["id"] for job in site.api().get(f"/items/{jobs.item.id}/jobs").json()["items"]] == added[::-1]
    assert site.api().get(f"/items/{site.item().id}/jobs").json()["total"] == 0


def test_a_job_is_not_reached_through_another_item(jobs, site):
    job_id, other = jobs.add(tasks.say, text="a"), site.item()
    assert site.api().get(f"/items/{jobs.item.id}/jobs/{job_id}").json()["state"] == "queued"
    assert site.api().get(f"/items/{other.id}/jobs/{job_id}").status_code == 404
    assert site.api().post(f"/items/{other.id}/jobs/{job_id}/cancel").status_code == 404
