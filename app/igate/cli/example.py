"""`igate example`: a simulated plant or network as files, to try the other commands on."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from igate.cli.output import print_line
from igate.errors import InputError
from igate.names import match_name

if TYPE_CHECKING:
    from igate.examples.networks import NetworkExample

app = typer.Typer()


@app.command()
def example(
    name: Annotated[
        str, typer.Argument(help="A plant (furnace, moulding) or a network (firm, advice, depots).")
    ],
) -> None:
    """Write a simulated plant or network as CSV files, in this folder."""
    from igate.examples import networks, plants

    key = match_name(name, [*plants.EXAMPLES, *networks.EXAMPLES], "example")
    if plant := plants.EXAMPLES.get(key):
        question, about = plant.question, f"{plant.title}: {plant.blurb}"
        goal = ["--best", question.best] if question.best else ["--good", str(question.good)]
        files = {f"{key}.csv": plant.csv()}
        command = ["screen", *files, "--target", question.target, *goal]
    else:
        network = networks.EXAMPLES[key]
        tables, about = network.files(key), f"{network.title}: {network.blurb}"
        files = dict(tables.values())
        command = _network_command(network, {role: name for role, (name, _) in tables.items()})
    _write(files)
    print_line(f"Wrote {', '.join(files)}. {about}")
    print_line(f"Try: {shlex.join(['igate', *command])}")


def _network_command(network: "NetworkExample", names: dict[str, str]) -> list[str]:
    choices = network.choices
    flags = [(role, name) for role, name in names.items() if role != "edges"]
    flags += [(kind, column) for kind in ("same", "diff", "pair") for column in getattr(choices, kind)]
    words = [word for flag, value in flags for word in (f"--{flag}", value)]
    return ["network", names["edges"], *words, f"--{choices.direction}"]


def _write(files: dict[str, bytes]) -> None:
    if taken := [name for name in files if Path(name).exists()]:
        raise InputError(f"“{taken[0]}” is already here, so nothing was written.")
    for name, content in files.items():
        try:
            with Path(name).open("xb") as file:
                file.write(content)
        except OSError as error:
            raise InputError(f"“{name}” was not written: {error.strerror}.") from None
