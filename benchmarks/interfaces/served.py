"""The HTTP API of a real server, from the request until its job is done. Memory includes the workers."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import psutil

from benchmarks.interfaces.inputs import MAX_LAG, Inputs
from benchmarks.measure import Meter
from benchmarks.serving import Server, Visitor, scratch_site


@contextmanager
def idle_site() -> Iterator[tuple[Visitor, Meter]]:
    """A new site whose workers have started, and someone who is signed in to it."""
    with scratch_site() as (settings, database), closing(Server(settings)) as server:
        processes = [psutil.Process(server.process.pid)]
        while sum(process.cpu_percent(0.5) for process in processes + server.workers()) > 10:
            pass
        yield Visitor(database, server, "owner"), Meter(lambda: processes + server.workers())


def api(inputs: Inputs) -> dict[str, str]:
    with idle_site() as (owner, timed):

        def post(path: str, body: dict | None = None, **files: str) -> dict:
            opened = {field: (inputs / name).open("rb") for field, name in files.items()}
            return owner.api("POST", path, json=body, files=opened or None)

        with timed("Read"):
            made = post("/analyses", file="plant.csv")
            owner.finish(made["dataset"]["job"])
        base, question = f"/analyses/{made['id']}", {"target": "y", "good": "high"}
        for feature, path, body in (
            ("Lag search", "screening", {"question": question | {"max_lag": MAX_LAG}}),
            ("Screen", "screening", {"question": question}),
        ):
            with timed(feature):
                owner.finish(post(f"{base}/{path}", body))
        strongest = owner.api("GET", f"{base}/ssvs", params={"limit": 4})["items"]
        post(f"{base}/verdicts", {"names": [ssv["name"] for ssv in strongest], "decision": "keep"})
        for feature, path, body in (
            ("Window", "window", None),
            ("Validate", "looks", None),
            ("PDF", "reports", None),
            ("Workbook", "reports", {"kind": "workbook"}),
        ):
            with timed(feature):
                owner.finish(post(f"{base}/{path}", body))
        with timed("Join"):
            owner.finish(post(f"{base}/lab", file="lab.csv")["job"])
            owner.finish(post(f"{base}/join", {}))
        with timed("Network upload"):
            network = post("/networks", edges="edges.csv", nodes="nodes.csv")
        with timed("Network fit"):
            owner.finish(post(f"/networks/{network['item']['id']}/fits", {"same": ["site"]}))
        return timed.costs
