"""Kills a server and its workers again and again while people upload, comment and screen.

    python -m benchmarks.faults [--kills 50] [--seed 0]
    scripts/with-postgres python -m benchmarks.faults

It starts its own server on loopback and kills no other process. It exits with 1 if an acknowledged write
is lost, a job is stuck, fails or finishes twice, a request gets an error, or a worker outlives its server.
"""

import argparse
import hashlib
import itertools
import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import httpx2
import psutil
from sqlalchemy import select

from benchmarks.measure import print_table
from benchmarks.serving import DATABASE, Server, Visitor, scratch_site, simulated_table
from igate.settings import Settings
from igate.store.analyses import Run
from igate.store.database import Database
from igate.store.items import Comment
from igate.store.jobs import ACTIVE, DONE, FAILED, Job
from igate.workflow.screening import KIND
from tests.fixtures.jobs import has_ended

SECONDS_TO_SETTLE = 180


class Trial:
    def __init__(self, settings: Settings, database: Database, seed: int) -> None:
        self.settings, self.database, self.chance = settings, database, random.Random(seed)
        self.server = Server(settings)
        self.owner = Visitor(database, self.server, "owner")
        self.stopping = threading.Event()
        # What the server has acknowledged.
        self.uploads: list[tuple[dict[str, Any], str]] = []
        self.comments: list[str] = []
        self.jobs: list[int] = []
        self.errors: list[str] = []
        self.orphans: list[psutil.Process] = []
        # The larger is stored in several transactions, so a kill can fall between them.
        self.files = [simulated_table(rows, 60, seed).to_csv(index=False).encode() for rows in (1500, 25_000)]
        self.discussed = self.owner.upload("first.csv", self.files[0])["id"]

    def upload_and_screen(self) -> None:
        content = self.chance.choice(self.files)
        dataset = self.owner.upload("plant.csv", content)["dataset"]
        self.uploads.append((dataset, hashlib.sha256(content).hexdigest()))
        if self._await(dataset["job"]):
            self._await(self.owner.screen(dataset["item_id"], target="quality", good="high"))

    def comment(self) -> None:
        text = f"Remark {self.chance.getrandbits(64)}"
        self.owner.api("POST", f"/items/{self.discussed}/comments", json={"text": text})
        self.comments.append(text)
        time.sleep(0.1)

    def repeat(self, action: Callable[[], None]) -> None:
        while not self.stopping.is_set():
            try:
                action()
            except httpx2.TransportError:
                time.sleep(0.1)
            except RuntimeError as error:
                self.errors.append(str(error))
                time.sleep(0.1)

    def kill(self, victims: str) -> None:
        time.sleep(self.chance.uniform(0.2, 4))
        workers = self.server.workers()
        if "workers" in victims:
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
        if "server" in victims:
            self.server.process.kill()
            self.server.close()
            self.orphans += workers
            self.server = Server(self.settings, self.server.port)

    def stored_jobs(self) -> list[Job]:
        with self.database.session() as db:
            return list(db.scalars(select(Job)))

    def settle(self) -> None:
        deadline = time.monotonic() + SECONDS_TO_SETTLE
        while any(job.active for job in self.stored_jobs()) and time.monotonic() < deadline:
            time.sleep(0.5)

    def faults(self) -> dict[str, int]:
        jobs = self.stored_jobs()
        with self.database.session() as db:
            comments, runs = (
                Counter(db.scalars(select(Comment.text))),
                Counter(db.scalars(select(Run.item_id))),
            )
        screened = Counter(job.item_id for job in jobs if job.kind == KIND and job.state == DONE)
        return {
            "Uploads lost or changed": sum(not self._intact(*upload) for upload in self.uploads),
            "Comments lost or doubled": sum(comments[text] != 1 for text in self.comments),
            "Jobs lost": len(set(self.jobs) - {job.id for job in jobs}),
            "Jobs stuck": sum(job.state in ACTIVE for job in jobs),
            "Jobs failed": sum(job.state == FAILED for job in jobs),
            "Results missing or saved twice": (runs - screened).total() + (screened - runs).total(),
            "Error answers": len(self.errors),
            "Workers left behind": sum(not has_ended(worker) for worker in self.orphans),
        }

    def _await(self, job: dict[str, Any]) -> bool:
        """Whether the job was done soon. People don't wait for ever, and new uploads must keep coming."""
        self.jobs.append(job["id"])
        deadline = time.monotonic() + 15
        while job["state"] in ACTIVE and time.monotonic() < deadline and not self.stopping.wait(0.1):
            with suppress(httpx2.TransportError):
                job = self.owner.job(job)
        return job["state"] == DONE

    def _intact(self, dataset: dict[str, Any], sha256: str) -> bool:
        path = f"/items/{dataset['item_id']}/datasets/{dataset['id']}"
        try:
            original = self.owner.http.get(f"/api/v1{path}/original").content
            return (
                hashlib.sha256(original).hexdigest() == sha256
                and self.owner.api("GET", path)["state"] == "ready"
            )
        except RuntimeError:
            return False


def run(trial: Trial, kills: int) -> dict[str, int]:
    """What was done."""
    actions = [trial.upload_and_screen] * 3 + [trial.comment] * 2
    with ThreadPoolExecutor(len(actions)) as threads:
        people = [threads.submit(trial.repeat, action) for action in actions]
        try:
            for victims in itertools.islice(
                itertools.cycle(["server", "workers", "server and workers"]), kills
            ):
                trial.kill(victims)
        finally:
            trial.stopping.set()
    for person in people:
        person.result()
    trial.settle()
    jobs = trial.stored_jobs()
    return {
        "Kills": kills,
        "Uploads acknowledged": len(trial.uploads),
        "Comments acknowledged": len(trial.comments),
        "Jobs": len(jobs),
        "Times a job was cut off": sum(job.crashes for job in jobs),
        "Most times for one job": max(job.crashes for job in jobs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with scratch_site() as (settings, database):
        trial = Trial(settings, database, options.seed)
        try:
            done, faults = run(trial, options.kills), trial.faults()
        finally:
            trial.server.close()
    print_table(f"Faults on {DATABASE}", ["", "Count"], (done | faults).items())
    print(*trial.errors[:5], sep="\n")
    raise SystemExit(any(faults.values()))


if __name__ == "__main__":
    main()
