"""A real `igate serve` process on loopback, for the fault and load scripts and the server's tests."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import Any

import httpx2
import numpy as np
import pandas as pd
import psutil

from igate.settings import PREFIX, Settings
from igate.store.base import now
from igate.store.database import Database
from igate.store.people import User
from igate.workflow import credentials
from tests.fixtures.database import POSTGRES, postgres_database

DATABASE = "Postgres" if POSTGRES else "SQLite"


class Server:
    def __init__(self, settings: Settings, port: int = 0) -> None:
        # Whatever site the shell's own settings name is never touched.
        environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
        environment |= {"IGATE_DATA_DIR": str(settings.data_dir), "IGATE_DATABASE_URL": settings.database}
        command = [sys.executable, "-m", "igate", "serve", "--port", str(port)]
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        self.address = self.printed(r"running at (\S+)")
        self.port = httpx2.URL(self.address).port
        httpx2.get(f"{self.address}/healthz", timeout=60, trust_env=False).raise_for_status()

    def printed(self, pattern: str) -> str:
        """The pattern's group, from the next line of output that has it."""
        for line in self.process.stdout:
            if found := re.search(pattern, line):
                return found[1]
        raise RuntimeError("The server has ended.")

    def workers(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children()

    def close(self) -> None:
        with self.process:
            self.process.terminate()


@contextmanager
def scratch_site() -> Iterator[tuple[Settings, Database]]:
    """An empty site: on Postgres under scripts/with-postgres, and otherwise on SQLite."""
    with tempfile.TemporaryDirectory() as folder, postgres_database() if POSTGRES else nullcontext() as url:
        settings = Settings(data_dir=folder, database_url=url)
        with closing(Database(settings.database)) as database:
            database.migrate()
            yield settings, database


class Visitor:
    """A new account, signed in as a browser is. An answer of 400 or more raises."""

    def __init__(self, database: Database, server: Server, name: str) -> None:
        with database.session() as db:
            user = User(email=f"{name}@example.com", name=name.title(), joined_at=now())
            db.add(user)
            db.flush()
            secret = credentials.issue(db, "session", user, credentials.SESSION_LIFE, "benchmark")
        self.http = httpx2.Client(
            base_url=server.address,
            cookies={"igate_session": secret},
            follow_redirects=True,
            timeout=600,
            trust_env=False,
            verify=False,  # Plain HTTP needs no certificates, and they are slow to load.
            event_hooks={"response": [_raise_on_error]},
        )

    def api(self, method: str, path: str, **options: Any) -> Any:
        return self.http.request(method, f"/api/v1{path}", **options).json()

    def job(self, job: dict[str, Any]) -> dict[str, Any]:
        return self.api("GET", f"/items/{job['item_id']}/jobs/{job['id']}")

    def finish(self, job: dict[str, Any], seconds: float = 600) -> None:
        deadline = time.monotonic() + seconds
        while (job := self.job(job))["state"] in ("queued", "running") and time.monotonic() < deadline:
            time.sleep(0.02)
        if job["state"] != "done":
            raise RuntimeError(f"The job did not finish: {job}")

    def upload(self, filename: str, content: bytes) -> dict[str, Any]:
        """A new analysis. Its file is still being read."""
        return self.api("POST", "/analyses", files={"file": (filename, content)})

    def screen(self, item_id: int, **question: Any) -> dict[str, Any]:
        return self.api("POST", f"/analyses/{item_id}/screening", json={"question": question})


def _raise_on_error(response: httpx2.Response) -> None:
    if response.is_error:
        raise RuntimeError(f"{response.status_code} from {response.url}: {response.read()[:300]}")


def simulated_table(rows: int, columns: int, seed: int) -> pd.DataFrame:
    """Noise, and a column "quality" that depends on the first three others."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, columns)).round(3)).add_prefix("sensor ")
    return frame.assign(quality=(frame.iloc[:, :3].sum(axis=1) + rng.normal(size=rows)).round(3))
