"""Where jobs run: on this machine, or on a Dask cluster."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

from igate.settings import Settings
from igate.workflow.jobs.cluster import Cluster
from igate.workflow.jobs.supervisor import Supervisor


class Future(Protocol):
    """What the futures of the standard library and of Dask share."""

    def done(self) -> bool: ...
    def cancelled(self) -> bool: ...
    def exception(self) -> BaseException | None: ...
    def add_done_callback(self, callback: Callable[[Any], object], /) -> None: ...


class Executor(Protocol):
    def submit(self, job_id: int) -> Future: ...
    def close(self) -> None: ...


class Local:
    def __init__(self, settings: Settings) -> None:
        self._supervisor = Supervisor(settings.database, settings.job_memory_mb)
        self._threads = ThreadPoolExecutor(settings.workers, thread_name_prefix="supervisor")

    def submit(self, job_id: int) -> Future:
        return self._threads.submit(self._supervisor.run, job_id)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._supervisor.stop()
        self._threads.shutdown()
        self._supervisor.close()


def executor_for(settings: Settings) -> Executor:
    return Cluster(settings) if settings.scheduler else Local(settings)
