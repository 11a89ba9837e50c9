"""Simulated networks whose true parameters are known, to try the models on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from igate.networks.building import Graph
from igate.networks.covariates import Covariates
from igate.networks.network import Network
from igate.networks.results import Parameters
from igate.networks.simulation import simulate
from igate.networks.study import Choices


@dataclass(frozen=True)
class NetworkExample:
    title: str
    blurb: str
    graph: Callable[[], Graph]
    choices: Choices
    gamma: dict[str, float]
    """The true effects, in log-odds."""
    hubs: tuple[str, ...]

    def files(self, key: str) -> dict[str, tuple[str, bytes]]:
        """The name and CSV of each of its tables: edges, nodes and perhaps pairs."""
        graph = self.graph()
        tables = {"edges": graph.edges, "nodes": graph.nodes, "pairs": graph.pairs}
        return {
            role: (f"{key}-{role}.csv", table.to_csv(index=False).encode())
            for role, table in tables.items()
            if table is not None
        }


_FIRM = {"same:site": 1.6, "same:team": 1.0, "diff:years": -0.06}
_ADVICE = {"same:shift": 1.5, "same:role": 0.0}
_DEPOTS = {"same:carrier": 0.9, "pair:distance_km": -0.006}


def _ids(prefix: str, n: int) -> list[str]:
    return [f"{prefix}-{number:03}" for number in range(1, n + 1)]


def _leading(n: int, values: list[float], start: int = 0) -> np.ndarray:
    return np.pad(values, (start, n - start - len(values)))


def _links(network: Network, nodes: pd.DataFrame) -> pd.DataFrame:
    ids = nodes["id"].to_numpy()
    return pd.DataFrame({"source": ids[network.sources], "target": ids[network.targets]})


def _same(nodes: pd.DataFrame, *names: str) -> dict[str, np.ndarray]:
    return {name: pd.factorize(nodes[name])[0] for name in names}


def _firm() -> Graph:
    random, n = np.random.default_rng(1), 240
    nodes = pd.DataFrame(
        {
            "id": _ids("E", n),
            "site": random.choice(["North", "Harbour", "Valley"], n),
            "team": random.choice(["Design", "Process", "Quality", "Maintenance"], n),
            "years": random.integers(0, 31, n),
        }
    )
    covariates = Covariates(_same(nodes, "site", "team"), {"years": nodes["years"].to_numpy(float)})
    truth = Parameters(_leading(n, [2.6, 2.4, 2.2, 2.2, 2.0, 2.0]), -5.1, tuple(_FIRM.values()))
    return Graph(_links(simulate(truth, covariates, random), nodes), nodes)


def _advice() -> Graph:
    random, n = np.random.default_rng(2), 120
    nodes = pd.DataFrame(
        {
            "id": _ids("W", n),
            "shift": random.choice(["Early", "Late", "Night"], n),
            "role": random.choice(["Operator", "Technician"], n),
        }
    )
    truth = Parameters(
        _leading(n, [2.8, 2.5, 2.2, 2.2]), -4.2, tuple(_ADVICE.values()), _leading(n, [2.3, 2.0], 4)
    )
    network = simulate(truth, Covariates(_same(nodes, "shift", "role")), random)
    return Graph(_links(network, nodes), nodes, directed=True)


def _depots() -> Graph:
    random, n = np.random.default_rng(3), 150
    nodes = pd.DataFrame({"id": _ids("D", n), "carrier": random.choice(["Rail", "Road"], n)})
    east, north = random.uniform(0, 900, (2, n))
    distance = np.hypot(east[:, None] - east, north[:, None] - north).round()
    covariates = Covariates(_same(nodes, "carrier"), pair={"distance_km": distance})
    truth = Parameters(_leading(n, [3.0, 2.6, 2.4, 2.2]), -1.8, tuple(_DEPOTS.values()))
    rows, columns = np.triu_indices(n, 1)
    pairs = _links(Network(n, rows, columns), nodes).assign(distance_km=distance[rows, columns])
    return Graph(_links(simulate(truth, covariates, random), nodes), nodes, pairs)


EXAMPLES = {
    "firm": NetworkExample(
        "Who works with whom (simulated)",
        "240 engineers at three sites. Sharing a site or a team brings them together, and six are hubs.",
        _firm,
        Choices("undirected", same=("site", "team"), diff=("years",)),
        _FIRM,
        tuple(_ids("E", 6)),
    ),
    "advice": NetworkExample(
        "Who asks whom for advice (simulated)",
        "120 shift workers, with directed links. The shift matters and the role doesn't. "
        "Four are asked a lot, and two ask a lot.",
        _advice,
        Choices("directed", same=("shift", "role")),
        _ADVICE,
        tuple(_ids("W", 6)),
    ),
    "depots": NetworkExample(
        "Freight between depots (simulated)",
        "150 depots, with a pair table of distances. Routes thin out with distance, and four are hubs.",
        _depots,
        Choices("undirected", same=("carrier",), pair=("distance_km",)),
        _DEPOTS,
        tuple(_ids("D", 4)),
    ),
}
