"""Fit checks: the real network's figures beside those of networks simulated from the fit."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit, stdtrit

from igate.networks.covariates import Covariates
from igate.networks.figures import Figure, degree_shares, figures
from igate.networks.network import Floats, Network
from igate.networks.results import Parameters
from igate.networks.simulation import simulate
from igate.progress import Progress, silent

Verdict = Literal["fits", "close", "more", "fewer"]

_MOST_RUNS, _FEWEST_RUNS = 100, 5
# Simulated links, in all runs together and in any one.
_BUDGET, _TOO_MANY = 1_000_000, 30_000_000
# A network has up to seven checks, so each one's range holds 99% of the simulations.
_LEVEL = 0.99
# In a large network any difference is beyond chance. One below this share does not matter.
_CLOSE = 0.1
_CURVE_POINTS = 40
# Wedges looked at for triangles. The error in the simulated networks shows in their range.
_OBSERVED_WEDGES, _SIMULATED_WEDGES = 3_000_000, 100_000


@dataclass(frozen=True)
class Check:
    figure: Figure
    observed: float
    expected: float
    low: float
    high: float
    verdict: Verdict


@dataclass(frozen=True)
class DegreeCurve:
    """The share of nodes with at least each of `degrees` links: observed, and its simulated range."""

    counting: Literal["links", "links sent", "links received"]
    degrees: tuple[int, ...]
    observed: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]


@dataclass(frozen=True)
class FitChecks:
    runs: int
    checks: tuple[Check, ...]
    curves: tuple[DegreeCurve, ...]


def check_fit(
    network: Network,
    covariates: Covariates,
    parameters: Parameters,
    seed: int = 0,
    progress: Progress = silent,
) -> FitChecks | None:
    """None if the fit's networks have too many links to simulate."""
    random = np.random.default_rng(seed)
    links = max(network.edges, _expected_links(network, covariates, parameters, random))
    if links > _TOO_MANY:
        return None
    cost = links + network.n + (network.pairs / 20 if covariates.pair else 0)
    runs = int(np.clip(_BUDGET / cost, _FEWEST_RUNS, _MOST_RUNS))
    degrees = network.degrees()
    steps = np.unique(np.geomspace(1, degrees.max(), _CURVE_POINTS).round().astype(int))
    simulated, shares = [], []
    for run in range(runs):
        progress(run / runs, "Simulating networks from the fit")
        drawn = simulate(parameters, covariates, random)
        simulated.append(figures(drawn, _SIMULATED_WEDGES, random))
        shares.append(degree_shares(drawn.degrees(), steps))
    checks = (
        _check(name, value, np.array([run[name] for run in simulated]))
        for name, value in figures(network, _OBSERVED_WEDGES, random).items()
    )
    return FitChecks(runs, tuple(checks), _curves(steps, degree_shares(degrees, steps), np.array(shares)))


def _expected_links(
    network: Network, covariates: Covariates, parameters: Parameters, random: np.random.Generator
) -> float:
    """Roughly, from a sample of pairs. A heavily penalised signed β-model links half of all pairs."""
    sources, targets = random.integers(network.n, size=(2, 20_000))
    sources, targets = sources[sources != targets], targets[sources != targets]
    senders = parameters.beta if parameters.alpha is None else parameters.alpha
    log_odds = senders[sources] + parameters.beta[targets] + parameters.mu
    for gamma, values in zip(parameters.gamma, covariates.between(sources, targets), strict=True):
        log_odds += gamma * values
    return float(expit(log_odds).mean()) * network.pairs


def _check(figure: Figure, observed: float, simulated: Floats) -> Check:
    """The range is a t prediction interval, which holds even with the few runs of a large network."""
    runs, expected = len(simulated), float(simulated.mean())
    reach = float(stdtrit(runs - 1, (1 + _LEVEL) / 2) * simulated.std(ddof=1) * np.sqrt(1 + 1 / runs))
    # Small counts are skewed and move in whole steps.
    reach += 0 if figure.startswith("spread") else 1
    verdict: Verdict = "more" if observed > expected else "fewer"
    if abs(observed - expected) <= reach:
        verdict = "fits"
    elif abs(observed - expected) <= _CLOSE * observed:
        verdict = "close"
    return Check(figure, float(observed), expected, max(0.0, expected - reach), expected + reach, verdict)


def _curves(steps: np.ndarray, observed: Floats, simulated: Floats) -> tuple[DegreeCurve, ...]:
    low, high = np.quantile(simulated, [(1 - _LEVEL) / 2, (1 + _LEVEL) / 2], axis=0)
    rows = [
        [tuple(line.tolist()) for line in (steps, *lines)] for lines in zip(observed, low, high, strict=True)
    ]
    if len(rows) == 1:
        return (DegreeCurve("links", *rows[0]),)
    return DegreeCurve("links sent", *rows[0]), DegreeCurve("links received", *rows[1])
