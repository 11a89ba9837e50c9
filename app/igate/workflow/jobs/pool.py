"""Warm worker processes, each of which can be killed alone.

The standard library's process pool can't stop one job, and breaks as a whole when one process dies.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict

import psutil

from igate.workflow.jobs.states import Attempt


class Worker:
    def __init__(self) -> None:
        # One core is left for the pages.
        threads = str(max(1, (os.cpu_count() or 1) - 1))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OMP_NUM_THREADS": threads, **os.environ},
            # Ctrl-C is for the server, which stops its workers itself.
            process_group=0,
        )
        self.progress = (0.0, "Starting")
        self.dead = False
        # Set when the job has ended or the process has.
        self.idle = threading.Event()
        threading.Thread(target=self._listen, daemon=True).start()

    def start(self, database_url: str, attempt: Attempt) -> None:
        assert self._process.stdin
        self.progress = (0.0, "Starting")
        self.idle.clear()
        order = json.dumps({"database": database_url, "attempt": asdict(attempt)})
        with suppress(OSError):
            self._process.stdin.write(f"{order}\n".encode())
            self._process.stdin.flush()
        if self.dead:
            self.idle.set()

    @property
    def crashed(self) -> bool:
        """Whether it ended by a fault of its own, and was not killed."""
        return self._process.returncode not in (None, -signal.SIGKILL, -signal.SIGTERM)

    def memory(self) -> int:
        try:
            return psutil.Process(self._process.pid).memory_info().rss
        except psutil.Error:
            return 0

    def kill(self) -> None:
        self.dead = True
        self._process.kill()
        self._process.wait()

    def discard(self) -> None:
        assert self._process.stdin
        self.kill()
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as answers, suppress(json.JSONDecodeError):
            for line in answers:
                if report := json.loads(line):
                    self.progress = tuple(report)
                else:
                    self.idle.set()
        self.kill()
        self.idle.set()


class Pool:
    """Grows with the number of jobs that run at once, and keeps a worker ready for the next."""

    def __init__(self, idle_memory: float) -> None:
        # What a large job freed is often not returned to the system, so a worker above this is replaced.
        self._idle_memory = idle_memory
        self._lock = threading.Lock()
        self._ready = [Worker()]
        self._lent: set[Worker] = set()
        self.closed = False

    @contextmanager
    def lend(self) -> Iterator[Worker]:
        with self._lock:
            self._restock()
            worker = self._ready.pop()
            self._lent.add(worker)
        try:
            yield worker
        finally:
            with self._lock:
                self._lent.remove(worker)
                if self.closed or not worker.idle.is_set() or worker.memory() > self._idle_memory:
                    worker.discard()
                else:
                    self._ready.append(worker)
            self.keep_one_ready()

    def keep_one_ready(self) -> None:
        with self._lock:
            if not self.closed:
                self._restock()

    def close(self) -> None:
        with self._lock:
            self.closed = True
            while self._ready:
                self._ready.pop().discard()
            for worker in self._lent:
                worker.kill()

    def _restock(self) -> None:
        for worker in [worker for worker in self._ready if worker.dead]:
            worker.discard()
            self._ready.remove(worker)
        if not self._ready:
            self._ready.append(Worker())
