"""A real `igate serve` process on loopback, for the fault and load scripts and the server's tests."""

import os
import re
import subprocess
import sys
from contextlib import closing

import httpx
import psutil

from igate.settings import PREFIX, Settings
from igate.store.base import now
from igate.store.database import Database
from igate.store.people import User
from igate.workflow import credentials


class Server:
    def __init__(self, settings: Settings, port: int = 0) -> None:
        # Whatever site the shell's own settings name is never touched.
        environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
        environment |= {"IGATE_DATA_DIR": str(settings.data_dir), "IGATE_DATABASE_URL": settings.database}
        command = [sys.executable, "-m", "igate", "serve", "--port", str(port)]
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        self.address = self.printed(r"running at (\S+)")
        self.port = httpx.URL(self.address).port
        httpx.get(f"{self.address}/healthz", timeout=60, trust_env=False).raise_for_status()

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


def add_user(settings: Settings, name: str) -> dict[str, str]:
    """Make an account, and return the headers of its browser. They also open the API."""
    with closing(Database(settings.database)) as database, database.session() as db:
        user = User(email=f"{name}@example.com", name=name.title(), joined_at=now())
        db.add(user)
        db.flush()
        secret = credentials.issue(db, "session", user, credentials.SESSION_LIFE, "benchmark")
    return {"cookie": f"igate_session={secret}", "sec-fetch-site": "same-origin"}
