"""Real worker processes on this machine."""

import itertools

import psutil
import pytest
from sqlalchemy import delete

from igate.store.items import Item
from igate.workflow.jobs import machine, states
from igate.workflow.jobs.dispatcher import dispatching
from tests.fixtures.jobs import eventually, has_ended
from tests.jobs import tasks


def test_failures_get_a_message_and_the_worker_goes_on(jobs, settings, database, capfd):
    with dispatching(settings.model_copy(update={"workers": 1}), database):
        failing = [jobs.add(tasks.fail, how=how) for how in ("input", "memory", "bug")]
        assert jobs.ended(jobs.add(tasks.say, text="after")).state == "done"
    bad_input, memory, bug = (jobs.get(job_id).message for job_id in failing)
    assert bad_input == "The target is constant."
    assert "ran out of memory" in memory
    assert "fault in iGATE" in bug and "secret" not in bug
    assert "KeyError: 'secret'" in capfd.readouterr().err
    assert jobs.saved() == ["after"]


def test_a_long_computation_blocks_no_other_job_and_can_be_cancelled(jobs, settings, database):
    with dispatching(settings, database):
        endless = jobs.add(tasks.spin)
        worker = jobs.process(endless)
        assert worker.nice() > psutil.Process().nice() or worker.nice() == 19
        assert jobs.ended(jobs.add(tasks.say, text="small")).state == "done"
        assert jobs.get(endless).share == 0.5
        jobs.cancel(endless)
        eventually(lambda: has_ended(worker))
    assert (jobs.get(endless).state, jobs.saved()) == ("cancelled", ["small"])


def test_purging_an_item_stops_its_job(jobs, settings, database):
    with dispatching(settings, database):
        worker = jobs.process(jobs.add(tasks.spin))
        with database.session() as db:
            db.execute(delete(Item))
        assert eventually(lambda: has_ended(worker))


def test_a_job_survives_the_death_of_its_worker(jobs, settings, database, tmp_path):
    with dispatching(settings, database):
        job_id = jobs.add(tasks.wait_for_file, path=str(tmp_path / "go"))
        worker = jobs.process(job_id)
        worker.kill()
        eventually(lambda: has_ended(worker))
        (tmp_path / "go").touch()
        job = jobs.ended(job_id)
    assert (job.state, job.attempt, jobs.saved()) == ("done", 2, ["waited"])


def test_a_job_survives_a_break_in_the_database_s_connection(jobs, settings, database, tmp_path):
    with dispatching(settings, database):
        job = jobs.ended(jobs.add(tasks.lose_the_database_once, path=str(tmp_path / "broken")))
    assert (job.state, job.attempt, jobs.saved()) == ("done", 2, ["recovered"])


@pytest.mark.parametrize(("task", "starts"), [(tasks.crash, 2), (tasks.die, 3)])
def test_a_job_that_crashes_is_given_up_sooner_than_one_that_is_killed(
    jobs, settings, database, monkeypatch, task, starts
):
    monkeypatch.setattr(states, "MAX_CRASHES", 2)
    monkeypatch.setattr(states, "MAX_CUTS", 3)
    with dispatching(settings, database):
        job = jobs.ended(jobs.add(task))
    assert (job.state, job.attempt) == ("failed", starts)
    assert "cut off" in job.message


def test_a_job_that_runs_out_of_memory_fails_alone(jobs, settings, database, tmp_path):
    with dispatching(settings.model_copy(update={"job_memory_mb": 600}), database):
        bystander = jobs.add(tasks.wait_for_file, path=str(tmp_path / "go"))
        greedy = jobs.ended(jobs.add(tasks.hoard, megabytes=700))
        (tmp_path / "go").touch()
        assert jobs.ended(bystander).attempt == 1
    assert (greedy.state, greedy.attempt, jobs.saved()) == ("failed", 1, ["waited"])
    assert "ran out of memory" in greedy.message


def test_a_job_that_the_kernel_kills_for_memory_is_not_tried_again(jobs, settings, database, monkeypatch):
    monkeypatch.setattr(machine, "kills_for_memory", itertools.count().__next__)
    with dispatching(settings, database):
        job = jobs.ended(jobs.add(tasks.die))
    assert (job.state, job.attempt) == ("failed", 1)
    assert "ran out of memory" in job.message


def test_stopping_puts_jobs_back_and_leaves_no_worker(jobs, settings, database):
    before = set(psutil.Process().children())
    with dispatching(settings.model_copy(update={"workers": 1}), database):
        running, waiting = jobs.add(tasks.spin), jobs.add(tasks.spin)
        jobs.process(running)
    assert [(job.state, job.crashes) for job in map(jobs.get, (running, waiting))] == [("queued", 0)] * 2
    assert set(psutil.Process().children()) <= before
