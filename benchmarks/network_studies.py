"""Rerun the published simulation studies of the network models: python -m benchmarks.network_studies

The published figures are from S. Stein, High-dimensional sparse random networks with covariates, PhD
thesis, University of Warwick, 2021.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np

from benchmarks import network_cases as cases
from benchmarks.measure import print_table
from igate.errors import InputError
from igate.networks.covariates import NO_COVARIATES, Covariates
from igate.networks.fitting import fit
from igate.networks.giant import among, components
from igate.networks.network import Network
from igate.networks.results import Fit, Parameters
from igate.networks.simulation import simulate

# The median length of the 95% interval for γ1, by n.
UNDIRECTED = {
    1: {300: 0.182, 500: 0.110, 800: 0.069, 1000: 0.056},
    2: {300: 0.252, 500: 0.158, 800: 0.103, 1000: 0.083},
    3: {300: 0.335, 500: 0.226, 800: 0.159, 1000: 0.134},
}
ERDOS_RENYI = {0.3: {300: 0.193, 1000: 0.061}, 1: {300: 0.711, 1000: 0.379}, 1.5: {300: 2.892, 1000: 2.107}}
DIRECTED = {150: 0.344, 400: 0.141, 800: 0.075}
# The factor by which the giant component overstates the density of a two-block model, by a + b.
TWO_BLOCKS = {4: 1.51, 6: 1.13, 8: 1.04}

INTERVALS = [
    "Setting",
    "Runs",
    "Published length",
    "Penalised length",
    "Refit length",
    "Penalised covers",
    "Refit covers",
    "Refit covers μ",
]
SUPPORT = ["False hubs, BIC", "Missed, BIC", "Exact hubs, theory"]
Row = list[object]


class Studies:
    def __init__(self, runs: int, seed: int) -> None:
        self._runs, self._seed = runs, seed

    def undirected(self) -> Iterator[Row]:
        for model, lengths in UNDIRECTED.items():
            for n, length in lengths.items():
                yield self._row(f"Model {model}, n = {n:,}", n, length, partial(cases.undirected, model, n))

    def directed(self) -> Iterator[Row]:
        for n, length in DIRECTED.items():
            yield self._row(f"n = {n:,}", n, length, partial(cases.directed, n))

    def erdos_renyi(self) -> Iterator[Row]:
        for sparsity, lengths in ERDOS_RENYI.items():
            for n, length in lengths.items():
                draw = partial(cases.erdos_renyi, sparsity, n)
                yield self._row(f"ξ = {sparsity}, n = {n:,}", n, length, draw, "erdos-renyi")

    def shared_attribute(self) -> Iterator[Row]:
        fits = [
            fit(case.network, case.covariates)
            for case in map(cases.hubs_in_one_group, self._randoms("group"))
        ]
        terms = [result.terms[1] for result in fits]
        for name, figures in (
            ("Penalised", [(term.penalised, term.penalised_se) for term in terms]),
            ("Refit", [(term.estimate, term.se) for term in terms]),
        ):
            estimates, errors = np.transpose(figures)
            yield [
                name,
                len(terms),
                f"{estimates.mean():.2f}",
                f"{np.mean(abs(estimates - 1) < 1.96 * errors):.1%}",
            ]

    def signed(self) -> Iterator[Row]:
        values = {"1.5": lambda n: 1.5, "√log n": lambda n: np.log(n) ** 0.5, "log n": np.log}
        counts = {"2": lambda n: 2, "√n": lambda n: int(n**0.5), "2√n": lambda n: int(2 * n**0.5)}
        for value, count in product(values, counts):
            errors = []
            for n in (100, 200, 400):
                drawn = [
                    cases.signed(values[value](n), counts[count](n), n, r) for r in self._randoms(value, 16)
                ]
                found = [
                    fit(case.network, model="signed-beta", penalty="theory").parameters() for case in drawn
                ]
                gaps = np.array([parameters.beta for parameters in found]) - drawn[0].truth.beta
                errors.append([abs(gaps).sum(axis=1).mean(), (gaps**2).sum(axis=1).mean()])
            yield [
                value,
                count,
                len(drawn),
                *(", ".join(f"{e:.3g}" for e in row) for row in np.transpose(errors)),
            ]

    def giant_component(self, n: int = 20_000) -> Iterator[Row]:
        for degree in (1.5, 2, 3, 4):
            outside = 0.0
            for _ in range(1000):
                outside = np.exp(degree * (outside - 1))
            truth = Parameters(np.zeros(n), np.log(degree / n))
            yield self._bias(
                f"Erdős–Rényi, mean degree {degree}", (1 + outside) / (1 - outside), truth, NO_COVARIATES
            )
        for total, published in TWO_BLOCKS.items():
            within, between = 0.75 * total, 0.25 * total
            truth = Parameters(np.zeros(n), np.log(between / n), (np.log(within / between),))
            yield self._bias(
                f"Two blocks, a + b = {total}", published, truth, Covariates(same={"block": np.arange(n) % 2})
            )

    def _bias(self, name: str, published: float, truth: Parameters, covariates: Covariates) -> Row:
        def overstatement(network: Network, nodes: np.ndarray) -> float:
            result = fit(among(network, nodes), covariates.among(nodes), "erdos-renyi").parameters()
            return np.exp(result.mu - truth.mu)

        factors = []
        for random in self._randoms(name, 16):
            parts = components(network := simulate(truth, covariates, random))
            giant = np.flatnonzero(parts == np.bincount(parts).argmax())
            factors.append([overstatement(network, giant), overstatement(network, np.arange(network.n))])
        return [name, len(factors), f"{published:.2f}", *(f"{mean:.2f}" for mean in np.mean(factors, axis=0))]

    def _row(self, name: str, n: int, published: float, draw: Callable, model: str = "sparse-beta") -> Row:
        figures = []
        for case in map(draw, self._randoms(name, 1 if n <= 300 else 4)):
            try:
                figures.append(_judge(case, fit(case.network, case.covariates, model)))
            except InputError:
                # The sparsest settings sometimes draw links that the covariates separate.
                continue
        lengths, means = np.median(figures, axis=0)[:2], np.mean(figures, axis=0)
        row = [name, len(figures), f"{published:.3f}", *(f"{length:.3f}" for length in lengths)]
        row += [f"{share:.1%}" for share in means[2:5]]
        return (
            row if model == "erdos-renyi" else [*row, f"{means[5]:.2f}", f"{means[6]:.2f}", f"{means[7]:.0%}"]
        )

    def _randoms(self, name: str, fewer: int = 1) -> list[np.random.Generator]:
        """A generator for each run, so that a study's figures don't depend on which others are run."""
        return np.random.default_rng([self._seed, *name.encode()]).spawn(max(1, self._runs // fewer))


def _judge(case: cases.Case, result: Fit) -> list[float]:
    term, true_value = result.terms[1], case.truth.gamma[0]
    lengths = [2 * 1.96 * term.penalised_se, term.high - term.low]
    covered = [abs(term.penalised - true_value) < lengths[0] / 2, term.low < true_value < term.high]
    covered.append(result.terms[0].low < case.truth.mu < result.terms[0].high)
    if result.model == "erdos-renyi":
        return [*lengths, *covered]
    cautious = fit(case.network, case.covariates, penalty="theory")
    true, by_bic, by_theory = (
        p.of_nodes != 0 for p in (case.truth, result.parameters(), cautious.parameters())
    )
    return [*lengths, *covered, np.sum(by_bic & ~true), np.sum(true & ~by_bic), np.all(by_theory == true)]


TABLES = {
    "shared_attribute": ("Hubs that share an attribute", ["Estimate", "Runs", "Mean (true: 1)", "Covers"]),
    "undirected": ("Sparse β-model with covariates", INTERVALS + SUPPORT),
    "directed": ("Directed model", INTERVALS + SUPPORT),
    "erdos_renyi": ("Erdős–Rényi model with 20 covariates", INTERVALS),
    "signed": (
        "Signed β-model at n = 100, 200, 400",
        ["β", "On nodes", "Runs", "ℓ1 error", "Squared ℓ2 error"],
    ),
    "giant_component": (
        "Fitted density over the true one",
        ["Setting", "Runs", "Published", "Giant component", "All nodes"],
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=TABLES, action="append")
    parser.add_argument("--runs", type=int, default=400, help="for each small setting; large ones get fewer")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    studies = Studies(options.runs, options.seed)
    for name in options.only or TABLES:
        print_table(*TABLES[name], getattr(studies, name)())


if __name__ == "__main__":
    main()
