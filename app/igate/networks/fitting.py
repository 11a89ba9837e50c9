"""Fitting any of the models to a network."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from typing import cast, get_args

import numpy as np
from threadpoolctl import ThreadpoolController

from igate.errors import InputError
from igate.names import match_name
from igate.networks.classes import Classes
from igate.networks.covariates import NO_COVARIATES, Covariates
from igate.networks.design import Design
from igate.networks.inference import Refit, refit
from igate.networks.likelihood import Likelihood
from igate.networks.limits import check_size
from igate.networks.network import Floats, Network
from igate.networks.newton import Problem, minimise
from igate.networks.notes import notes_on
from igate.networks.null_model import check_links, fit_null
from igate.networks.path import Path, Stop, largest_weight
from igate.networks.penalties import check_weight, divisor, read_penalty, theory_penalty
from igate.networks.results import Fit, Model, NodeEffects, PathPoint, Role
from igate.networks.sweep import Sweeper
from igate.progress import Progress, part, silent

_MANY_PROFILES = 400


def fit(
    network: Network,
    covariates: Covariates = NO_COVARIATES,
    model: str = "sparse-beta",
    penalty: str | float = "bic",
    progress: Progress = silent,
    *,
    stop_early: bool = True,
) -> Fit:
    """Fit a model, or raise an InputError that says why it can't be done.

    `stop_early=False` follows the BIC path to its end, although its minimum has been passed.
    """
    kind = read_model(model, network.directed, bool(covariates.names))
    rule, value = read_penalty(penalty)
    check_size(network.n, len(covariates.pair))
    check_links(network)
    signed, progress = kind == "signed-beta", _Repeatable(progress)
    with _likelihood(network, covariates, progress) as likelihood:
        design, scale = likelihood.design, divisor(network, signed)
        # The error left is the square of this. Where sweeps are cheap, one more is worth its digits.
        tolerance = 2e-3 if design.profiles > _MANY_PROFILES else 1e-5
        progress(0, "Fitting the covariates")
        solution = null = fit_null(likelihood, network, signed, tolerance)
        path = Path(likelihood, network.pairs, signed, tolerance)
        stops: list[Stop] = []
        top = largest_weight(null, signed) / scale
        if kind == "erdos-renyi":
            value = None
        elif rule == "bic":
            stops, chosen, solution = path.choose(null, part(progress, 0.05, 0.9), stop_early)
            value = stops[chosen].weight / scale
        else:
            value = value or theory_penalty(network, signed, design.width - 1, design.largest)
            check_weight(value, scale)
            progress(0.2, "Fitting the hubs")
            if value < top:
                solution = minimise(likelihood, Problem(value * scale, signed), null, tolerance)
        progress(0.9, "Working out the intervals")
        refitted = Refit((), solution.beta * np.nan) if signed else refit(likelihood, solution, tolerance)
    result = Fit(
        model=kind,
        directed=network.directed,
        nodes=network.n,
        edges=network.edges,
        rule=None if value is None else rule,
        penalty=value,
        bic=path.bic(solution),
        terms=refitted.terms,
        effects=tuple(_effects(network, likelihood.classes, solution.beta, refitted.beta)),
        path=tuple(PathPoint(stop.weight / scale, stop.active, stop.bic) for stop in stops),
    )
    return replace(result, notes=notes_on(result, top))


def read_model(model: str, directed: bool, has_covariates: bool) -> Model:
    kind = cast(Model, match_name(model, get_args(Model), "model"))
    if kind == "signed-beta" and directed:
        raise InputError(
            "The signed β-model is for undirected networks. Use the sparse one for a directed network."
        )
    if kind == "signed-beta" and has_covariates:
        raise InputError("The signed β-model has no covariates. Leave them out, or use the sparse one.")
    return kind


class _Repeatable:
    """Progress that can say again where it stands, so that a long sweep can be cancelled midway."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._latest = progress, (0.0, "")

    def __call__(self, share: float, message: str) -> None:
        self._latest = share, message
        self.again()

    def again(self) -> None:
        self._progress(*self._latest)


@contextmanager
def _likelihood(network: Network, covariates: Covariates, progress: _Repeatable) -> Iterator[Likelihood]:
    design = Design(network, covariates)
    classes = Classes.of(network, design)
    # The tiles are too small for BLAS's own threads, which would only fight ours.
    with _blas().limit(limits=1), closing(Sweeper(design, classes.sides, progress.again)) as sweeper:
        yield Likelihood(design, classes, sweeper)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _effects(
    network: Network, classes: Classes, penalised: Floats, refitted: Floats
) -> Iterator[NodeEffects]:
    roles: tuple[Role, ...] = ("sender", "receiver") if network.directed else ("hub",)
    known = refitted.astype(object)
    known[np.isnan(refitted)] = None
    for role, entry_of in zip(roles, classes.entry_of, strict=True):
        nodes = np.flatnonzero(penalised[entry_of])
        nodes = nodes[np.argsort(-penalised[entry_of[nodes]], kind="stable")]
        entries = entry_of[nodes]
        yield NodeEffects(
            role=role,
            positions=tuple(nodes.tolist()),
            labels=tuple(network.named(nodes)),
            degrees=tuple(classes.degree[entries].astype(int).tolist()),
            penalised=tuple(penalised[entries].tolist()),
            refitted=tuple(known[entries].tolist()),
        )
