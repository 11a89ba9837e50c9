"""The HTTP API of a real server, from the request until its job is done. Memory includes the workers."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import psutil

from benchmarks.interfaces.inputs import MAX_LAG, Inputs
from benchmarks.interfaces.meter import Meter
from benchmarks.serving import Server, add_user
from igate.settings import Settings


@contextmanager
def idle_site() -> Iterator[tuple[httpx2.Client, Meter]]:
    """A new site whose workers have started, and a client that is signed in to it."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None)
        with closing(Server(settings)) as server:
            processes = [psutil.Process(server.process.pid)]
            while sum(process.cpu_percent(0.5) for process in processes + server.workers()) > 10:
                pass
            headers = add_user(settings, "owner")
            with httpx2.Client(
                base_url=server.address, headers=headers, timeout=600, trust_env=False
            ) as client:
                yield client, Meter(lambda: processes + server.workers())


def api(inputs: Inputs) -> dict[str, str]:
    with idle_site() as (client, timed):

        def post(path: str, body: dict | None = None, **files: str) -> dict:
            opened = {field: (inputs / name).open("rb") for field, name in files.items()}
            return client.post(f"/api/v1{path}", json=body, files=opened or None).raise_for_status().json()

        def finish(job: dict) -> None:
            while job["state"] in ("queued", "running"):
                time.sleep(0.02)
                job = client.get(f"/api/v1/items/{job['item_id']}/jobs/{job['id']}").json()
            assert job["state"] == "done", job["message"]

        with timed("Read"):
            made = post("/analyses", file="plant.csv")
            finish(made["dataset"]["job"])
        base, question = f"/analyses/{made['id']}", {"target": "y", "good": "high"}
        for feature, path, body in (
            ("Lag search", "screening", {"question": question | {"max_lag": MAX_LAG}}),
            ("Screen", "screening", {"question": question}),
        ):
            with timed(feature):
                finish(post(f"{base}/{path}", body))
        strongest = client.get(f"/api/v1{base}/ssvs", params={"limit": 4}).json()["items"]
        post(f"{base}/verdicts", {"names": [ssv["name"] for ssv in strongest], "decision": "keep"})
        for feature, path, body in (
            ("Window", "window", None),
            ("Validate", "looks", None),
            ("PDF", "reports", None),
            ("Workbook", "reports", {"kind": "workbook"}),
        ):
            with timed(feature):
                finish(post(f"{base}/{path}", body))
        with timed("Join"):
            finish(post(f"{base}/lab", file="lab.csv")["job"])
            finish(post(f"{base}/join", {}))
        with timed("Network fit"):
            network = post("/networks", edges="edges.csv", nodes="nodes.csv")
            finish(post(f"/networks/{network['item']['id']}/fits", {"same": ["site"]}))
        return timed.costs
