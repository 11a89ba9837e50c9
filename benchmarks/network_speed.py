"""Time network fits beside their peers: python -m benchmarks.network_speed

The comparison with glmnet needs R and Debian's r-cran-glmnet.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import igate
from benchmarks import network_cases as cases
from benchmarks.measure import SHARED, Meter, print_table, seconds

_REPEATS = 5
RACES: dict[str, Callable[[np.random.Generator], cases.Case]] = {
    "Two pair covariates, n = 1,000": partial(cases.undirected, 2, 1000),
    "Two pair covariates, n = 2,000": partial(cases.undirected, 2, 2000),
    "Two pair covariates, directed, n = 1,000": partial(cases.directed, 1000),
    "Two pair covariates, directed, n = 2,000": partial(cases.directed, 2000),
    "Three categorical attributes, n = 2,000": partial(cases.categorical, 2000),
}


class PairTable:
    """A row for each pair: what glmnet is given, and what both answers are judged on."""

    def __init__(self, case: cases.Case) -> None:
        network, n = case.network, case.network.n
        self.senders, receivers = cases.all_pairs(network)
        linked = np.zeros((n, n))
        linked[network.sources, network.targets] = 1
        self.links = linked[self.senders, receivers]
        self.covariates = np.array(case.covariates.between(self.senders, receivers))
        self.receivers = receivers + n * network.directed
        self.nodes = n * (1 + network.directed)

    def objective(self, penalty: float, mu: float, nodes: np.ndarray, gamma: np.ndarray) -> float:
        log_odds = mu + nodes[self.senders] + nodes[self.receivers] + gamma @ self.covariates
        return np.mean(np.logaddexp(0, log_odds) - self.links * log_odds) + penalty * nodes.sum()

    def glmnet(self, folder: Path) -> tuple[np.ndarray, np.ndarray]:
        """glmnet's clock and CPU seconds, without building its design matrix, and a row for each penalty."""
        np.vstack([self.senders, self.receivers, self.links, self.covariates]).tofile(folder / "pairs")
        words = [Path(__file__).with_name("network_glmnet.R"), folder / "pairs", folder / "path"]
        subprocess.run(["Rscript", *words, str(len(self.links)), str(self.nodes)], check=True)
        answer = np.fromfile(folder / "path")
        return answer[:2], answer[2:].reshape(-1, 2 + self.nodes + len(self.covariates))


def race(name: str, seed: int, folder: Path) -> list[str]:
    case = RACES[name](np.random.default_rng(seed))
    work = partial(igate.fit_network, **case.arguments())
    fit, start = work(), time.process_time()
    ours = seconds(work, _REPEATS)
    our_cpu = (time.process_time() - start) / _REPEATS
    table = PairTable(case)
    (theirs, their_cpu), path = table.glmnet(folder)
    nearest = path[np.abs(path[:, 0] - fit.penalty).argmin()]
    found = fit.parameters(penalised=True)
    objective = partial(table.objective, fit.penalty)
    excess = objective(nearest[1], *np.split(nearest[2:], [table.nodes]))
    excess -= objective(found.mu, found.of_nodes, np.array(found.gamma))
    clock = [f"{ours:.2f} s", f"{theirs:.1f} s", f"{theirs / ours:.0f}×"]
    return [
        name,
        *clock,
        f"{our_cpu:.2f} s",
        f"{their_cpu:.1f} s",
        f"{their_cpu / our_cpu:.0f}×",
        f"{excess:+.0e}",
    ]


def commands(seed: int, folder: Path) -> Iterator[list[str]]:
    """Whole commands, from start-up to JSON, beside the time that pandas takes to read the edge list."""
    random, data = np.random.default_rng(seed), SHARED / "data" / "networks"
    for name, is_directed in (("undirected", False), ("directed", True)):
        edges = folder / "edges.csv"
        cases.heavy_tailed(10**6, 5 * 10**6, random, is_directed).arguments()["edges"].to_csv(
            edges, index=False
        )
        yield _command(f"A million nodes, {name}", edges, "--node-count", 10**6, f"--{name}", compare=True)
    for n in (2500, 5000, 10_000):
        tables = cases.continuous(n, random).arguments()
        for table in ("edges", "nodes"):
            tables[table].to_csv(folder / f"{table}.csv", index=False)
        yield _command(
            f"A continuous attribute, n = {n:,}", edges, "--nodes", folder / "nodes.csv", "--diff", "x"
        )
    if data.exists():
        pages = [data / "pages-edges.csv", "--nodes", data / "pages-nodes.csv", "--same", "page_type"]
        yield _command("Facebook pages, same type, n = 22,470", *pages)
        lawyers = [data / "lawyers-edges.csv", "--nodes", data / "lawyers-nodes.csv", "--mutual"]
        lawyers += [f"--same={name}" for name in ("status", "gender", "office", "practice", "law_school")]
        yield _command("Lawyers, seven attributes, n = 71", *lawyers, "--diff=years", "--diff=age")


def _command(name: str, edges: Path, *options: object, compare: bool = False) -> list[str]:
    command = [sys.executable, "-m", "igate", "network", edges, *map(str, options), "--json"]
    work = partial(subprocess.run, command, capture_output=True, check=True)
    meter = Meter(psutil.Process().children)
    with meter(name):
        work()
    ratio = f"{seconds(work) / seconds(partial(pd.read_csv, edges)):.1f}×" if compare else ""
    return [name, meter.costs[name], ratio]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["glmnet", "commands"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.only != "glmnet":
            print_table(
                "Commands",
                ["Network", "Time, peak memory", "Against pandas' read"],
                commands(options.seed, folder),
            )
        if options.only != "commands":
            header = [
                "Network",
                "`fit_network`",
                "glmnet",
                "Ratio",
                "Our CPU",
                "glmnet's CPU",
                "CPU ratio",
                "glmnet's objective less ours",
            ]
            print_table(
                "The BIC fit beside glmnet", header, (race(name, options.seed, folder) for name in RACES)
            )


if __name__ == "__main__":
    main()
