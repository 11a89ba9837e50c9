"""The server's thread that hands waiting jobs to an executor, and takes back those that were cut off."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from igate.settings import Settings
from igate.store import blobs
from igate.store.database import Database
from igate.workflow.jobs import states
from igate.workflow.jobs.executors import Executor, Future, executor_for
from igate.workflow.jobs.queue import doorbell

_log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_AFTER_TROUBLE = 2
_SECONDS_BETWEEN_SWEEPS = 3600


@contextmanager
def dispatching(settings: Settings, database: Database) -> Iterator[None]:
    """Run the site's jobs for as long as the block lasts."""
    with closing(executor_for(settings)) as executor:
        dispatcher = _Dispatcher(database, executor)
        dispatcher.start()
        try:
            yield
        finally:
            dispatcher.stop()


class _Dispatcher(threading.Thread):
    def __init__(self, database: Database, executor: Executor) -> None:
        super().__init__(name="dispatcher", daemon=True)
        self._database, self._executor = database, executor
        self._submitted: dict[int, Future] = {}
        self._stopping = threading.Event()
        self._next_sweep = 0.0

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._look()
            except Exception as error:
                # The database or the scheduler may be away for a while. The jobs wait in their table.
                _log.warning("Jobs cannot be run at the moment: %s: %s", type(error).__name__, error)
                self._stopping.wait(_SECONDS_AFTER_TROUBLE)
            doorbell.wait(_SECONDS_BETWEEN_LOOKS)
            doorbell.clear()

    def stop(self) -> None:
        self._stopping.set()
        doorbell.set()
        self.join()

    def _look(self) -> None:
        ended = [
            self._submitted.pop(job_id) for job_id, future in list(self._submitted.items()) if future.done()
        ]
        with self._database.session() as db:
            states.recover(db, watched=self._submitted)
            waiting = states.waiting(db)
        for job_id in waiting:
            if job_id not in self._submitted:
                self._submitted[job_id] = self._executor.submit(job_id)
                self._submitted[job_id].add_done_callback(lambda _future: doorbell.set())
        for future in ended:
            if not future.cancelled() and (error := future.exception()):
                raise error
        self._sweep()

    def _sweep(self) -> None:
        if time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + _SECONDS_BETWEEN_SWEEPS
            with self._database.session() as db:
                blobs.remove_abandoned(db)
