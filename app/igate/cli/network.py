"""`igate network`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from igate.cli.output import JsonFlag, print_json, print_line, print_note, print_table, show_progress
from igate.cli.reading import naming_flags, reading_flags

if TYPE_CHECKING:
    from igate.networks.study import NetworkFit
    from igate.tables import ReadOptions, Table

app = typer.Typer()

_HUBS_PRINTED = 15
Columns = list[str] | None


@app.command()
@reading_flags("pairs_reading", "pairs-")
@reading_flags("nodes_reading", "nodes-")
@reading_flags()
def network(
    edges: Annotated[
        Path, typer.Argument(help="An edge list, adjacency matrix, GraphML, GML or Pajek file.")
    ],
    nodes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A row for every node, its id first.")
    ] = None,
    node_count: Annotated[
        int | None, typer.Option(metavar="N", help="How many nodes there are, isolated ones too.")
    ] = None,
    pairs: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A row for every pair, its two nodes first.")
    ] = None,
    directed: Annotated[
        bool, typer.Option("--directed", help="Links run from the first node to the second.")
    ] = False,
    undirected: Annotated[bool, typer.Option("--undirected", help="Links have no direction.")] = False,
    mutual: Annotated[bool, typer.Option("--mutual", help="Keep only the links listed both ways.")] = False,
    same: Annotated[
        Columns, typer.Option(metavar="COL", help="Covariate: two nodes have the same value.")
    ] = None,
    diff: Annotated[
        Columns, typer.Option(metavar="COL", help="Covariate: how far apart their values are.")
    ] = None,
    pair: Annotated[
        Columns, typer.Option(metavar="COL", help="Covariate: a column of the pair table.")
    ] = None,
    model: Annotated[
        Literal["sparse-beta", "erdos-renyi", "signed-beta"],
        typer.Option(help="With a few hubs, with none, or with β of either sign."),
    ] = "sparse-beta",
    penalty: Annotated[
        str, typer.Option(metavar="bic|theory|NUMBER", help="How readily a node counts as a hub.")
    ] = "bic",
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.pdf", help="Also write a PDF, with checks of the fit.")
    ] = None,
    as_json: JsonFlag = False,
    *,
    reading: "ReadOptions",
    nodes_reading: "ReadOptions",
    pairs_reading: "ReadOptions",
) -> None:
    """Fit a network model: what goes with links, and which nodes are hubs."""
    from igate.api.networks import fit_network
    from igate.api.outputs import check_outputs
    from igate.tables.graphs import read_graph

    check_outputs([report], [edges, nodes, pairs], pdf=report is not None)
    with naming_flags():
        graph = read_graph(edges, reading, progress=show_progress)
    fit = fit_network(
        graph,
        _side_table(nodes, 1, nodes_reading, "nodes-"),
        node_count=node_count,
        pairs=_side_table(pairs, 2, pairs_reading, "pairs-"),
        directed=directed or None,
        undirected=undirected,
        mutual=mutual,
        same=same,
        diff=diff,
        pair=pair,
        model=model,
        penalty=penalty,
        report=report,
        progress=show_progress,
    )
    for note in fit.notes:
        print_note(note)
    if as_json:
        print_json(fit.to_dict())
    else:
        _print_fit(fit)


def _side_table(path: Path | None, ids: int, options: "ReadOptions", prefix: str) -> "Table | None":
    from igate.tables.graphs import read_side_table

    with naming_flags(prefix):
        return read_side_table(path, ids, options, progress=show_progress) if path else None


def _print_fit(fit: "NetworkFit") -> None:
    from igate.words import networks as words
    from igate.words.numbers import figure

    print_line(f"{words.model_name(fit)}: {words.size(fit.receipt)}.")
    print_line(words.penalty_summary(fit))
    if fit.terms:
        print_line()
        columns = ("estimate", "se", "low", "high", "penalised", "penalised_se")
        print_table(
            ["", *columns],
            ([term.name, *(figure(getattr(term, name)) for name in columns)] for term in fit.terms),
        )
    print_line()
    for effect in words.effects(fit):
        print_line(f"{effect.sentence} Odds ratio {figure(effect.odds, 3)} ({effect.interval}).")
    print_line(words.hubs_summary(fit))
    if hubs := fit.ranked(_HUBS_PRINTED + 1):
        print_line()
        rows = (
            [str(hub["node"]), hub["role"], figure(hub["value"]), f"{hub['degree']:,}"]
            for hub in hubs[:_HUBS_PRINTED]
        )
        print_table(["node", "role", "value", "links"], rows)
        if len(hubs) > _HUBS_PRINTED:
            print_line("--json lists them all.")
