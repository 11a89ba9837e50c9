"""The worker process. It reads jobs from standard input and answers on standard output, a JSON line each."""

import json
import logging
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import configure_mappers

from igate.progress import Progress
from igate.store.database import Database
from igate.workflow.jobs.running import record_failure, run
from igate.workflow.jobs.states import Attempt
from igate.workflow.jobs.tasks import load_tasks

_log = logging.getLogger(__name__)

_NICENESS = 5
_SECONDS_BETWEEN_REPORTS = 0.05
# Tasks import these when they first need them, which would keep a user waiting.
_SLOW_IMPORTS = ("pandas", "pyarrow.parquet", "scipy.special", "weasyprint")


def main() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    # Whatever a library prints must not be taken for an answer.
    os.dup2(2, 1)
    orders: SimpleQueue[dict[str, Any]] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders,), daemon=True).start()
    steps: list[Callable[[], object]] = [configure_mappers, load_tasks]
    steps += [partial(import_module, name) for name in _SLOW_IMPORTS]
    _warm_up(steps, orders)
    _give_way()
    connect = cache(Database)
    while order := orders.get():
        database, attempt = connect(order["database"]), Attempt(**order["attempt"])
        try:
            run(database, attempt, _reporter(answers))
        except OperationalError as error:
            # The database restarted or was full. The job is left running, so it will be started again.
            _log.warning("Job %d was cut off by the database: %s", attempt.job_id, error.orig)
        except Exception as error:
            record_failure(database, attempt, error)
        answers.write("null\n")
        _warm_up(steps, orders)


def _listen(orders: SimpleQueue[dict[str, Any]]) -> None:
    for line in sys.stdin:
        orders.put(json.loads(line))
    # The pipe closes however the supervisor's process ends, so no worker is left behind.
    os._exit(0)


def _warm_up(steps: list[Callable[[], object]], orders: SimpleQueue[dict[str, Any]]) -> None:
    """Load what jobs need, until one arrives."""
    while steps and orders.empty():
        # A missing system library is for the job that needs it to report.
        with suppress(OSError):
            steps.pop(0)()


def _give_way() -> None:
    """Pages come first when the processor is short, and the server is spared when memory is."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def _reporter(answers: TextIO) -> Progress:
    last_time, last_message = 0.0, ""

    def report(share: float, message: str) -> None:
        nonlocal last_time, last_message
        if message != last_message or time.monotonic() - last_time > _SECONDS_BETWEEN_REPORTS:
            last_time, last_message = time.monotonic(), message
            answers.write(json.dumps([min(1.0, max(0.0, float(share))), message]) + "\n")

    return report


if __name__ == "__main__":
    main()
