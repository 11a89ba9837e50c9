"""Seeing one job through: the same on the server and on a cluster's machines."""

import time

from igate.store.database import Database
from igate.workflow.jobs import machine, states
from igate.workflow.jobs.pool import Pool, Worker
from igate.workflow.jobs.running import OUT_OF_MEMORY
from igate.workflow.jobs.states import Attempt

_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_BETWEEN_REPORTS = 0.3
_DEFAULT_MEMORY_SHARE = 0.75
_IDLE_MEMORY = 1024**3


class Supervisor:
    def __init__(self, database_url: str, memory_mb: int | None) -> None:
        self._url = database_url
        self._database = Database(database_url)
        self._memory = memory_mb * 1024**2 if memory_mb else _DEFAULT_MEMORY_SHARE * machine.memory()
        self._pool = Pool(idle_memory=min(_IDLE_MEMORY, self._memory / 2))

    def run(self, job_id: int) -> None:
        """Run the job, unless it has been taken or cancelled. Any number of threads may call this."""
        with self._database.session() as db:
            attempt = states.claim(db, job_id)
        if attempt is None:
            return
        kills_before = machine.kills_for_memory()
        with self._pool.lend() as worker:
            worker.start(self._url, attempt)
            self._watch(worker, attempt)
            killed_for_memory = worker.dead and machine.kills_for_memory() > kills_before
        # These do nothing to a job that has ended.
        with self._database.session() as db:
            if self._pool.closed:
                states.release(db, attempt)
            elif killed_for_memory:
                states.fail(db, attempt, OUT_OF_MEMORY)
            else:
                states.crash(db, attempt, worker.crashed)

    def stop(self) -> None:
        """Kill the workers. Their jobs go back to the queue."""
        self._pool.close()

    def close(self) -> None:
        self._database.close()

    def _watch(self, worker: Worker, attempt: Attempt) -> None:
        reported = time.monotonic()
        while not worker.idle.wait(_SECONDS_BETWEEN_LOOKS) and not self._pool.closed:
            if worker.memory() > self._memory:
                worker.kill()
                with self._database.session() as db:
                    states.fail(db, attempt, OUT_OF_MEMORY)
            elif time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                with self._database.session() as db:
                    wanted = states.renew(db, attempt, *worker.progress) or states.has_finished(db, attempt)
                if not wanted:
                    worker.kill()
                reported = time.monotonic()
                # This job is not a quick one, so the next should not have to wait for its worker.
                self._pool.keep_one_ready()
