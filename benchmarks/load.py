"""Simulated experts review one analysis, first with no job running and then during a large screening.

    python -m benchmarks.load [--users 50] [--seconds 40] [--pause 3]
    scripts/with-postgres python -m benchmarks.load

It starts its own server on loopback. It exits with 1 on any error, or if the 95th percentile of page time
during the screening is more than three times that without it.
"""

import argparse
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field

import httpx2
import numpy as np

from benchmarks.measure import print_table
from benchmarks.serving import DATABASE, Server, Visitor, scratch_site, simulated_table
from igate.examples.plants import EXAMPLES

LARGE = (100_000, 500)
LIMIT = 3


@dataclass
class Phase:
    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def milliseconds(self, percentile: int) -> float:
        return 1000 * float(np.percentile(self.seconds, percentile))


@dataclass
class Review:
    item_id: int
    names: list[str]
    experts: list[Visitor]
    pause: float

    def run(self, seconds: float) -> Phase:
        phase, end = Phase(), time.monotonic() + seconds
        with ThreadPoolExecutor(len(self.experts)) as threads:
            list(threads.map(lambda seed: self._work(seed, end, phase), range(len(self.experts))))
        return phase

    def _work(self, seed: int, end: float, phase: Phase) -> None:
        chance = random.Random(seed)
        time.sleep(chance.uniform(0, self.pause))
        while (start := time.monotonic()) < end:
            try:
                self._act(self.experts[seed].http, chance)
            except (RuntimeError, httpx2.TransportError) as error:
                phase.errors.append(repr(error))
            phase.seconds.append(time.monotonic() - start)
            time.sleep(chance.uniform(0, 2 * self.pause))

    def _act(self, http: httpx2.Client, chance: random.Random) -> None:
        """One page. A form's time includes that of the page it leads to."""
        base, name = f"/analyses/{self.item_id}", chance.choice(self.names)
        match chance.choices(["suspect", "verdict", "comment", "review", "suspects"], [4, 3, 1, 1, 1])[0]:
            case "suspect":
                http.get(f"{base}/suspect", params={"name": name})
            case "verdict":
                http.post(
                    f"{base}/suspect/verdict", params={"name": name}, data={"names": name, "action": "keep"}
                )
            case "comment":
                http.post(
                    f"/items/{self.item_id}/comments", data={"subject": name, "text": "Seen this before."}
                )
            case page:
                http.get(f"{base}/{page}")


def screened_furnace(owner: Visitor) -> tuple[int, list[str]]:
    """An analysis that everyone may review, and its 40 strongest suspects."""
    example = EXAMPLES["furnace"]
    item = owner.upload("furnace.csv", example.frame().to_csv(index=False).encode())
    owner.finish(item["dataset"]["job"])
    owner.finish(owner.screen(item["id"], target=example.question.target, good=example.question.good))
    owner.api("PUT", f"/items/{item['id']}/shares/everyone", json={"role": "reviewer"})
    return item["id"], [
        ssv["name"] for ssv in owner.api("GET", f"/analyses/{item['id']}/ssvs?limit=40")["items"]
    ]


def during_screening(owner: Visitor, large_id: int, review: Review, seconds: float) -> Phase:
    """The screening starts again whenever it ends, so that one is always running."""
    with ThreadPoolExecutor(1) as thread:
        phase, job = thread.submit(review.run, seconds), None
        while not phase.done():
            if job is None or (job := owner.job(job))["state"] == "done":
                job = owner.screen(large_id, target="quality", good="high", max_lag=10)
            elif job["state"] == "failed":
                raise RuntimeError(job["message"])
            time.sleep(0.25)
    return phase.result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=40, help="of each phase")
    parser.add_argument("--pause", type=float, default=3, help="mean seconds between a user's pages")
    options = parser.parse_args()
    with scratch_site() as (settings, database), closing(Server(settings)) as server:
        owner = Visitor(database, server, "owner")
        large = owner.upload("large.parquet", simulated_table(*LARGE, seed=0).to_parquet())
        owner.finish(large["dataset"]["job"])
        experts = [Visitor(database, server, f"reviewer{number}") for number in range(options.users)]
        # Each phase has an analysis of its own, so that each begins with no verdicts.
        warm_up, first, second = (Review(*screened_furnace(owner), experts, options.pause) for _ in range(3))
        # Templates are compiled, and spare workers started, outside the phases that count.
        warm_up.run(8)
        idle = first.run(options.seconds)
        busy = during_screening(owner, large["id"], second, options.seconds)
    print_table(
        f"{options.users} users on {DATABASE}",
        ["Job", "Pages", "Errors", "Median, ms", "95th percentile, ms"],
        (
            [
                job,
                len(phase.seconds),
                len(phase.errors),
                round(phase.milliseconds(50)),
                round(phase.milliseconds(95)),
            ]
            for job, phase in (("None", idle), (f"Screening {LARGE[0]:,} × {LARGE[1]}", busy))
        ),
    )
    ratio, errors = busy.milliseconds(95) / idle.milliseconds(95), idle.errors + busy.errors
    print(f"\nRatio of the 95th percentiles: {ratio:.1f}", *errors[:5], sep="\n")
    raise SystemExit(bool(errors) or ratio > LIMIT)


if __name__ == "__main__":
    main()
